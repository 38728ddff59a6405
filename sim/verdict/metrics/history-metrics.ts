import type { TaskId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { toHours, toSeconds } from '../../input/text/quantities.js';
import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { GroupMetrics, RunResult } from '../result.js';
import { isMeasured, WaitSample, waitUsOf } from './waits.js';

/** The started tasks of one user or one queue. */
class Group {
  private readonly waits: WaitSample = new WaitSample();
  private coreUs: number = 0;
  private recordedCount: number = 0;
  private recordedSumUs: number = 0;

  add(tasks: TaskLedger, task: TaskId, recordedWaitUs: number): void {
    const ranUs = tasks.ranUs.get(task);
    this.waits.add(waitUsOf(tasks, task), ranUs);
    this.coreUs += ranUs * tasks.cores.get(task);
    if (!Number.isNaN(recordedWaitUs)) {
      this.recordedCount += 1;
      this.recordedSumUs += recordedWaitUs;
    }
  }

  metrics(): GroupMetrics {
    const { waits, recordedCount, recordedSumUs } = this;
    return {
      tasks: waits.count,
      coreHours: toHours(this.coreUs),
      ...waits.metrics(),
      recordedMeanWaitSeconds: recordedCount === 0 ? null : toSeconds(recordedSumUs / recordedCount),
    };
  }
}

function newGroup(): Group {
  return new Group();
}

function groupMetrics(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
  key: 'users' | 'queues',
): Record<string, GroupMetrics> {
  const groups = new Map<string, Group>();
  for (const { first, recordedWaitsUs, [key]: names = [] } of histories) {
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (name !== undefined && isMeasured(tasks, first + index)) {
        getOrCreate(groups, name, newGroup).add(tasks, first + index, recordedWaitsUs[index] as number);
      }
    }
  }
  // Unlike assignment, this makes an ordinary key of any name, even "__proto__".
  return Object.fromEntries([...groups].map(([name, group]) => [name, group.metrics()]));
}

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
      if (!Number.isNaN(waitUs) && isMeasured(tasks, task)) {
        sample.add(of === 'recorded' ? waitUs : waitUsOf(tasks, task), tasks.ranUs.get(task));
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
): Pick<RunResult, 'recorded' | 'users' | 'queues'> {
  return {
    recorded: recordedMetrics(tasks, histories),
    users: groupMetrics(tasks, histories, 'users'),
    queues: groupMetrics(tasks, histories, 'queues'),
  };
}
