import type { TaskId, WorkerId } from '../protocol/ids.js';
import type { Reason } from '../protocol/reasons.js';
import type { FailedTransfer, RecoveryPolicy, RetryDecision, Setback, TransferDecision } from '../seams/recovery.js';
import type { SchedulerSettings } from '../settings.js';
import { getOrCreate } from '../support/maps.js';

/** FailedAttempts that no task can cause. */
const WORKER_AT_FAULT: readonly Reason[] = ['disk-full', 'no-room', 'unanswered', 'retrieval-failed'];

/** A worker is to blame for its tasks' failures once a healthy one would have had them no more often than this. */
const CHANCE_TO_EXCLUDE = 1e-4;

/** One failed fetch may be the network's doing. After this many, the copy is as good as lost. */
const FETCH_FAILURES_PER_REPLICA = 2;

/** An input that keeps going missing on one worker may be out of that worker's reach. */
const FAILURES_BEFORE_MOVING = 2;

const MAX_DOUBLINGS = 30;

/** What speaks against a worker since its last success. */
interface Evidence {
  readonly tasks: Set<TaskId>;
  /** That these tasks would all have gone wrong on a healthy worker. */
  chance: number;
}

/** Counts every attempt against a budget, so that no task can go round for ever. */
export class BoundedRecovery implements RecoveryPolicy {
  private readonly evidence: Map<WorkerId, Evidence> = new Map();

  constructor(private readonly settings: SchedulerSettings) {}

  afterSetback(setback: Setback): RetryDecision {
    const { maxFailures, maxSetbacks } = this.settings.retry;
    const isOwnFailure = setback.reason === 'task-failed';
    const count = isOwnFailure ? setback.failures : setback.otherSetbacks;
    const triesLeft = (isOwnFailure ? maxFailures : maxSetbacks) - count;
    const blamesWorker = WORKER_AT_FAULT.includes(setback.reason);
    const keepsMissingInput = setback.reason === 'input-missing' && count > FAILURES_BEFORE_MOVING;
    return {
      retry: triesLeft >= 0 && setback.reason !== 'time-limit',
      delayUs: this.backoffUs(setback.reason, count),
      triesLeft,
      avoidWorker: isOwnFailure || blamesWorker || keepsMissingInput,
      excludeWorkerUs: this.exclusionUs(setback, blamesWorker ? 0 : (setback.failingShare ?? 1)),
      distrustInput: true,
    };
  }

  afterFailedTransfer({ cause, failures }: FailedTransfer): TransferDecision {
    const isUnfetchable = cause === 'not-found' || failures >= FETCH_FAILURES_PER_REPLICA;
    return { dropSourceReplica: isUnfetchable && cause !== 'disk-full', restSourcesUs: 0 };
  }

  afterSuccess(worker: WorkerId): void {
    if (this.evidence.size > 0) {
      this.evidence.delete(worker);
    }
  }

  private backoffUs(reason: Reason, count: number): number {
    // The task was not to blame and its worker is gone, so waiting would gain nothing.
    if (reason === 'worker-lost' || reason === 'draining') {
      return 0;
    }
    const { backoffUs, maxBackoffUs } = this.settings.retry;
    return Math.min(maxBackoffUs, backoffUs * (1 << Math.min(count - 1, MAX_DOUBLINGS)));
  }

  private exclusionUs({ task, worker }: Setback, chanceIfHealthy: number): number {
    if (chanceIfHealthy === 1) {
      return 0;
    }
    const { afterFailures, forUs } = this.settings.exclusion;
    const evidence = getOrCreate(this.evidence, worker, () => ({ tasks: new Set<TaskId>(), chance: 1 }));
    const isEnough = (): boolean => evidence.tasks.size >= afterFailures && evidence.chance <= CHANCE_TO_EXCLUDE;
    if (!isEnough() && !evidence.tasks.has(task)) {
      evidence.tasks.add(task);
      evidence.chance *= chanceIfHealthy;
    }
    return isEnough() ? forUs : 0;
  }
}
