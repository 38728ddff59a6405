import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { RunResult } from '../result.js';
import { metricsByName, metricsByPeriod, metricsBySize } from './group-metrics.js';
import { isMeasured, WaitSample } from './waits.js';

/** Of the measured tasks that have a recorded wait. */
function sampleOfRecorded(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
  of: 'recorded' | 'simulated',
): WaitSample {
  const sample = new WaitSample(histories.reduce((sum, { recordedWaitsUs }) => sum + recordedWaitsUs.length, 0));
  for (const { first, recordedWaitsUs } of histories) {
    for (let index = 0; index < recordedWaitsUs.length; index++) {
      const [task, waitUs] = [first + index, recordedWaitsUs[index] as number];
      if (Number.isNaN(waitUs) || !isMeasured(tasks, task)) {
        continue;
      }
      if (of === 'recorded') {
        sample.add(waitUs, tasks.ranUs.get(task));
      } else {
        sample.addTask(tasks, task);
      }
    }
  }
  return sample;
}

function countMeasured(tasks: TaskLedger): number {
  let count = 0;
  for (let task = 0; task < tasks.count; task++) {
    count += isMeasured(tasks, task) ? 1 : 0;
  }
  return count;
}

function recordedMetrics(tasks: TaskLedger, histories: readonly TaskHistory[]): RunResult['recorded'] {
  const sample = sampleOfRecorded(tasks, histories, 'recorded');
  if (sample.count === 0) {
    return null;
  }
  const recorded = { tasks: sample.count, ...sample.metrics() };
  return sample.count === countMeasured(tasks)
    ? recorded
    : { ...recorded, simulated: sampleOfRecorded(tasks, histories, 'simulated').metrics() };
}

/** The figures that need what a log says of its tasks. Like all waits, they cover the measured tasks. */
export function historyMetrics(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
): Pick<RunResult, 'recorded' | 'users' | 'queues' | 'accounts' | 'sizes' | 'periods'> {
  return {
    recorded: recordedMetrics(tasks, histories),
    users: metricsByName(tasks, histories, 'users'),
    queues: metricsByName(tasks, histories, 'queues'),
    accounts: metricsByName(tasks, histories, 'accounts'),
    sizes: metricsBySize(tasks, histories),
    periods: metricsByPeriod(tasks, histories),
  };
}
