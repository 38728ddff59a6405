import type { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import { isMeasured, waitUsOf } from '../../verdict/metrics/waits.js';
import type { Waits } from '../charts/wait-chart.js';

const MOST_POINTS = 1000;

/** Of the same waits as the result's metrics. With many tasks, it keeps every tenth of a percent, by nearest rank. */
export function waitDistribution(tasks: TaskLedger): Waits {
  const all = new Float64Array(tasks.count);
  let measured = 0;
  for (let task = 0; task < tasks.count; task++) {
    if (isMeasured(tasks, task)) {
      all[measured++] = waitUsOf(tasks, task);
    }
  }
  const sorted = all.subarray(0, measured).sort();
  const count = Math.min(measured, MOST_POINTS);
  const percents = new Map<number, number>();
  for (let point = 1; point <= count; point++) {
    percents.set(
      sorted[Math.ceil((point * measured) / count) - 1] as number,
      Number(((100 * point) / count).toPrecision(5)),
    );
  }
  const points = [...percents].map(([waitUs, percent]) => ({ waitUs, percent }));
  return { measured, unmeasured: tasks.count - measured, points };
}
