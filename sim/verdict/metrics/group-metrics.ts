import type { TaskId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { toHours, toSeconds } from '../../input/text/quantities.js';
import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { GroupMetrics, PeriodMetrics } from '../result.js';
import { isMeasured, WaitSample } from './waits.js';

const MOST_PERIODS = 12;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const PERIODS_SECONDS: readonly number[] = [
  ...[1, 5, 15].flatMap((length) => [length, length * MINUTE]),
  30 * MINUTE,
  ...[1, 2, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365, 3650, 36_500].map((days) => days * DAY),
].sort((left, right) => left - right);

/** Some started tasks of a log. */
class Group {
  private readonly waits: WaitSample = new WaitSample();
  private coreUs: number = 0;
  private recordedCount: number = 0;
  private recordedSumUs: number = 0;

  add(tasks: TaskLedger, task: TaskId, recordedWaitUs: number): void {
    const ranUs = tasks.ranUs.get(task);
    this.waits.addTask(tasks, task);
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
      recordedTasks: recordedCount,
      recordedMeanWaitSeconds: recordedCount === 0 ? null : toSeconds(recordedSumUs / recordedCount),
    };
  }
}

function newGroup(): Group {
  return new Group();
}

/** Sorts the measured tasks into groups, but for those that have no key. */
function metricsBy<Key>(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
  keyOf: (task: TaskId, history: TaskHistory) => Key | undefined,
): [Key, GroupMetrics][] {
  const groups = new Map<Key, Group>();
  for (const history of histories) {
    const { first, recordedWaitsUs } = history;
    for (let task = first; task < first + recordedWaitsUs.length; task++) {
      const key = isMeasured(tasks, task) ? keyOf(task, history) : undefined;
      if (key !== undefined) {
        getOrCreate(groups, key, newGroup).add(tasks, task, recordedWaitsUs[task - first] as number);
      }
    }
  }
  return [...groups].map(([key, group]) => [key, group.metrics()]);
}

export function metricsByName(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
  names: 'users' | 'queues' | 'accounts',
): Record<string, GroupMetrics> {
  // Unlike assignment, this makes an ordinary key of any name, even "__proto__".
  return Object.fromEntries(metricsBy(tasks, histories, (task, history) => history[names]?.[task - history.first]));
}

export function metricsBySize(tasks: TaskLedger, histories: readonly TaskHistory[]): Record<string, GroupMetrics> {
  const nextPowerOfTwo = (task: TaskId): number => 1 << (32 - Math.clz32(Math.max(1, tasks.cores.get(task)) - 1));
  const sizes = metricsBy(tasks, histories, nextPowerOfTwo).sort(([left], [right]) => left - right);
  return Object.fromEntries(sizes.map(([most, group]) => [most <= 2 ? most : `${most / 2 + 1}-${most}`, group]));
}

export function metricsByPeriod(tasks: TaskLedger, histories: readonly TaskHistory[]): PeriodMetrics[] {
  let [firstUs, lastUs] = [Infinity, 0];
  for (const { first, recordedWaitsUs } of histories) {
    for (let task = first; task < first + recordedWaitsUs.length; task++) {
      if (isMeasured(tasks, task)) {
        firstUs = Math.min(firstUs, tasks.submitUs.get(task));
        lastUs = Math.max(lastUs, tasks.submitUs.get(task));
      }
    }
  }
  const periodAt = (timeUs: number, seconds: number): number => Math.floor(toSeconds(timeUs) / seconds);
  const length = PERIODS_SECONDS.find(
    (each) => periodAt(lastUs, each) - periodAt(firstUs, each) < MOST_PERIODS,
  ) as number;
  return metricsBy(tasks, histories, (task) => periodAt(tasks.submitUs.get(task), length))
    .sort(([left], [right]) => left - right)
    .map(([period, group]) => ({ fromSeconds: period * length, toSeconds: (period + 1) * length, ...group }));
}
