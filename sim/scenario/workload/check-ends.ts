import { quote } from '../../input/quote.js';
import type { BlockWorkload } from './block-workload.js';

/** Each time is in range by now, but their sum may not be. Refuses a task that no worker could end within the clock's range. */
export function checkEnds(workload: BlockWorkload, topSpeed: number): void {
  for (const { first, count, specs, submitUs, durationUs } of workload.blocks) {
    for (let index = 0; index < count; index++) {
      const roomUs = Number.MAX_SAFE_INTEGER - submitUs(index);
      if (durationUs(index) > roomUs * topSpeed && ((specs[index] ?? specs[0])?.limitUs ?? Infinity) > roomUs) {
        const task = first + index;
        const problem = `task ${quote(workload.taskName(task))} would end after 285 years, where the clock ends`;
        const hint = 'Check the units of its "at" and "duration", and the "speed" of the workers.';
        throw workload.placeOf(task, 'duration').error(problem, hint);
      }
    }
  }
}
