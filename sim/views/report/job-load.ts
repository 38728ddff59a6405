import { NONE } from '../../../src/protocol/ids.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import type { TaskHistory } from '../../scenario/workload/workload.js';
import type { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import type { GroupMetrics, RunResult } from '../../verdict/result.js';
import type { GroupWait, WaitGrouping } from '../charts/group-wait-chart.js';
import { type Series, type Step, seriesOfSteps, ZOOMABLE_BINS } from '../charts/series.js';
import type { TimeWindow } from '../charts/time-axis.js';

const MOST_GROUPS = 1000;

/** What only the replay of a batch system's log has. */
export interface JobLoad {
  /** The cores that waiting jobs ask for. */
  readonly queuedCores: Series;
  readonly recordedQueuedCores: Series | undefined;
  readonly typicalWaitUs: number;
  /** Sizes from the smallest, and the others from the most core-hours. */
  readonly groups: Readonly<Record<WaitGrouping, readonly GroupWait[]>>;
}

function* simulatedWaits(tasks: TaskLedger): Generator<Step> {
  for (let task = 0; task < tasks.count; task++) {
    const startUs = tasks.eligibleUs.get(task);
    const endUs = [tasks.firstStartUs.get(task), tasks.endUs.get(task)].find((timeUs) => timeUs !== NONE) ?? Infinity;
    if (startUs !== NONE && endUs > startUs) {
      yield { startUs, endUs, value: tasks.cores.get(task) };
    }
  }
}

function* recordedWaits(tasks: TaskLedger, histories: readonly TaskHistory[]): Generator<Step> {
  for (const { first, recordedWaitsUs } of histories) {
    for (const [index, waitUs] of recordedWaitsUs.entries()) {
      const startUs = tasks.submitUs.get(first + index);
      if (waitUs > 0 && startUs !== NONE) {
        yield { startUs, endUs: startUs + waitUs, value: tasks.cores.get(first + index) };
      }
    }
  }
}

function listOf(groups: Readonly<Record<string, GroupMetrics>> = {}): GroupWait[] {
  return Object.entries(groups).map(([name, { tasks, coreHours, meanWaitSeconds, recordedMeanWaitSeconds }]) => {
    return { name, tasks, coreHours, meanWaitSeconds, recordedMeanWaitSeconds };
  });
}

/** It sets the unit of every chart and table of a run's mean waits. */
export function typicalWaitUsOf({ metrics, recorded }: RunResult): number {
  return Math.max(metrics.meanWaitSeconds, recorded?.meanWaitSeconds ?? 0) * US_PER_SECOND;
}

export function jobLoad(
  tasks: TaskLedger,
  histories: readonly TaskHistory[],
  result: RunResult,
  window: TimeWindow,
): JobLoad {
  const busiest = (groups: RunResult['users']): GroupWait[] =>
    listOf(groups)
      .sort((a, b) => b.coreHours - a.coreHours)
      .slice(0, MOST_GROUPS);
  return {
    typicalWaitUs: typicalWaitUsOf(result),
    queuedCores: seriesOfSteps(simulatedWaits(tasks), window, ZOOMABLE_BINS),
    recordedQueuedCores:
      result.recorded === null ? undefined : seriesOfSteps(recordedWaits(tasks, histories), window, ZOOMABLE_BINS),
    groups: { user: busiest(result.users), size: listOf(result.sizes), partition: busiest(result.queues) },
  };
}
