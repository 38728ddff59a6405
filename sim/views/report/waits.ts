import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import { isMeasured, waitUsOf } from '../../verdict/metrics/waits.js';
import type { WaitPoints, Waits } from '../charts/wait-chart.js';

const MOST_POINTS = 1000;

/** With many waits, it keeps every tenth of a percent, by nearest rank. */
function pointsOf(waitsUs: Float64Array): WaitPoints {
  const sorted = waitsUs.sort();
  const count = Math.min(sorted.length, MOST_POINTS);
  const percents = new Map<number, number>();
  for (let point = 1; point <= count; point++) {
    percents.set(
      sorted[Math.ceil((point * sorted.length) / count) - 1] as number,
      Number(((100 * point) / count).toPrecision(5)),
    );
  }
  return [...percents].map(([waitUs, percent]) => ({ waitUs, percent }));
}

/** Of the same waits as the result's metrics. */
export function waitDistribution(tasks: TaskLedger, histories: readonly TaskHistory[]): Waits {
  const all = new Float64Array(tasks.count);
  let measured = 0;
  for (let task = 0; task < tasks.count; task++) {
    if (isMeasured(tasks, task)) {
      all[measured++] = waitUsOf(tasks, task);
    }
  }
  const recorded = histories.flatMap(({ first, recordedWaitsUs }) => [
    ...recordedWaitsUs.filter((waitUs, index) => !Number.isNaN(waitUs) && isMeasured(tasks, first + index)),
  ]);
  return {
    measured,
    unmeasured: tasks.count - measured,
    points: pointsOf(all.subarray(0, measured)),
    recordedPoints: pointsOf(Float64Array.from(recorded)),
  };
}
