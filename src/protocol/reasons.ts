/** How an attempt ended, as its worker reports it. */
export const OUTCOMES = [
  'success',
  'task-failed',
  'time-limit',
  'disk-full',
  // With the rest, the worker forsakes the attempt: it gives it back without having started it.
  'input-missing',
  'no-room',
  'out-of-order',
  'draining',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Why a transfer did not deliver its file. */
export const TRANSFER_FAILURES = [
  'connect-timeout',
  'transfer-timeout',
  'refused',
  'not-found',
  'peer-closed',
  'disk-full',
  'aborted',
] as const;
export type TransferFailure = (typeof TRANSFER_FAILURES)[number];

/** Why the manager moved or held a task, where no worker gave the reason. */
export const MANAGER_REASONS = [
  'worker-lost',
  'unanswered',
  'retrieval-failed',
  'dependency',
  'throttle',
  'backoff',
  'no-worker',
  'input-lost',
  'dependency-failed',
  'no-disk-space',
  'cancelled',
  'straggler',
] as const;

/** Why a Slurm site stopped a job that was running. */
export const EVICTIONS = ['preempted', 'node-down'] as const;
export type Eviction = (typeof EVICTIONS)[number];

export type Reason = 'none' | Outcome | (typeof MANAGER_REASONS)[number] | Eviction;
