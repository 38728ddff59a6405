import { NONE } from '../../../src/protocol/ids.js';
import type { Workload } from './workload.js';

/** When the first task is submitted; 0 if there is none. */
export function firstSubmissionUs(workload: Workload): number {
  let firstUs = Infinity;
  for (const plan of workload.plans) {
    for (const { atUs } of plan.kind === 'computations' ? plan.computations : [plan]) {
      firstUs = Math.min(firstUs, atUs);
    }
  }
  for (let task = 0; task < workload.taskCount && firstUs > 0; task++) {
    const atUs = workload.submitUs(task);
    firstUs = atUs === NONE ? firstUs : Math.min(firstUs, atUs);
  }
  return firstUs === Infinity ? 0 : firstUs;
}
