import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { toSeconds } from '../../input/text/quantities.js';
import type { TraceReason } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { UseTotals } from '../ledger/use-totals.js';
import type { BatchRate, Metrics, TaskCounts } from '../result.js';
import { useMetrics } from './use.js';
import { measuredWaits } from './waits.js';

/** No cluster could have prevented these. `none` is for a log or a scheduler that gives no reason. */
const OWN_FAILURES: readonly TraceReason[] = ['task-failed', 'time-limit', 'dependency-failed', 'cancelled', 'none'];

interface TaskTally {
  readonly counts: TaskCounts;
  readonly failureReasons: Readonly<Record<string, number>>;
}

export function countTasks(tasks: TaskLedger): TaskTally {
  const failureReasons: Record<string, number> = {};
  let failed = 0;
  let cancelled = 0;
  for (let task = 0; task < tasks.count; task++) {
    const state = tasks.state(task);
    cancelled += state === TaskState.CANCELLED ? 1 : 0;
    if (state === TaskState.FAILED) {
      failed += 1;
      failureReasons[tasks.reason(task)] = (failureReasons[tasks.reason(task)] ?? 0) + 1;
    }
  }
  const done = tasks.endedCount - failed - cancelled;
  const unfinished = tasks.count - tasks.endedCount;
  return { counts: { total: tasks.count, done, failed, cancelled, unfinished }, failureReasons };
}

/** From the first submit to the last final state; or, with work left, to `endUs`. */
export function makespanUs(tasks: TaskLedger, endUs: number): number {
  if (tasks.firstSubmitUs === NONE) {
    return 0;
  }
  return (tasks.endedCount === tasks.count ? tasks.lastEndUs : endUs) - tasks.firstSubmitUs;
}

export function measure(ledger: Ledger, { counts, failureReasons }: TaskTally, totals: UseTotals): Metrics {
  const ownFailures = OWN_FAILURES.reduce((sum, reason) => sum + (failureReasons[reason] ?? 0), 0);
  const { tasks, files, samples } = ledger;
  const waits = measuredWaits(tasks);
  return {
    ...waits.metrics,
    measuredTasks: waits.count,
    ...useMetrics(ledger, counts.done, totals),
    strandedTasks: counts.failed - ownFailures,
    attempts: tasks.attemptCount,
    repeatedAttempts: tasks.repeatedCount,
    forsakenAttempts: tasks.forsakenCount,
    speculativeAttempts: tasks.speculativeCount,
    recoveryTasks: tasks.copies.size,
    transfers: files.transfersCompleted,
    failedTransfers: files.failedFetches,
    transferredBytes: files.transferredBytes,
    managerBusySeconds: toSeconds(samples.totalBusyUs),
    excludedWorkerSeconds: toSeconds(totals.excludedWorkerUs),
  };
}

function rateOf(tasks: TaskLedger, first: number, size: number): BatchRate | undefined {
  let lastEndUs = 0;
  for (let task = first; task < first + size; task++) {
    if (tasks.endUs.get(task) === NONE) {
      return undefined;
    }
    lastEndUs = Math.max(lastEndUs, tasks.endUs.get(task));
  }
  const seconds = toSeconds(lastEndUs - tasks.submitUs.get(first));
  return { tasks: size, seconds, tasksPerSecond: seconds === 0 ? 0 : size / seconds };
}

/** A batch's rate is its tasks over the time from its submission to its last end. */
export function batchRates({ tasks, facts }: Ledger): BatchRate[] {
  return facts.workload.plans
    .filter((plan) => plan.kind === 'batches')
    .flatMap(({ first, size, count }) =>
      Array.from({ length: count }, (_, batch) => rateOf(tasks, first + batch * size, size)),
    )
    .filter((rate) => rate !== undefined);
}
