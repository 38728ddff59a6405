import type { FileId, HostId, TaskId, WorkerId } from '../protocol/ids.js';
import type { Reason, TransferFailure } from '../protocol/reasons.js';
import type { TaskSpec } from '../protocol/task.js';
import type { WorkerView } from './placement.js';

/** An attempt that ended without success. The counts include it. */
export interface Setback {
  readonly task: TaskId;
  readonly worker: WorkerId;
  readonly reason: Reason;
  /** How often the task's own process has failed. */
  readonly failures: number;
  /** How often its attempts have ended in any other way. */
  readonly otherSetbacks: number;
  /**
   * For `task-failed`: of the workers that were given the same try of a task of this stage, the share on which the
   * latest failed. The lower it is, the more this worker stands out. It is 1 if the failed attempt allows no such comparison.
   */
  readonly failingShare?: number;
}

export interface RetryDecision {
  readonly retry: boolean;
  readonly delayUs: number;
  /** How many more retries of this kind it may have, or -1 if nothing counts them. */
  readonly triesLeft: number;
  /** Keeps the task off this worker while any other could run it. */
  readonly avoidWorker: boolean;
  /** How long the worker gets no new task; 0 for not at all. */
  readonly excludeWorkerUs: number;
  /** Drops the manager's record of the input that the worker said was missing, so that it is sent again. */
  readonly distrustInput: boolean;
}

export interface FailedTransfer {
  readonly file: FileId;
  readonly source: HostId;
  readonly cause: TransferFailure;
  /** How often in a row this copy has failed to be fetched, this time included. */
  readonly failures: number;
}

export interface TransferDecision {
  /** Gives up this copy. A file with no copy left is recomputed when a task needs it. */
  readonly dropSourceReplica: boolean;
  /** How long neither end is used as a source; 0 for not at all. */
  readonly restSourcesUs: number;
}

export interface SourceView {
  /** Whether a host that is not resting has a ready copy and a free transfer slot. */
  hasFreeSource(file: FileId): boolean;
}

/** Decides what follows when an attempt or a transfer goes wrong. */
export interface RecoveryPolicy {
  /** Set it, and the manager never asks a worker about a fetch that takes long. */
  readonly trustsPendingReplicas?: boolean;
  afterSetback(setback: Setback): RetryDecision;
  afterFailedTransfer(transfer: FailedTransfer): TransferDecision;
  afterSuccess?(worker: WorkerId): void;
  /** A further condition on sending a task that has inputs to a worker. */
  admits?(spec: TaskSpec, worker: WorkerView, sources: SourceView): boolean;
}
