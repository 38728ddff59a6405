/** A task's state as the manager believes it. The names of the middle four are TaskVine's. */
export enum TaskState {
  /** Not submitted yet. */
  INITIAL,
  /** Held by a dependency or by its array's throttle. */
  WAITING,
  /** Eligible. It leaves when a worker takes it; a backoff or a lost input may hold it here. */
  READY,
  /** Sent to a worker. It may still be waiting there for its inputs, holding its cores. */
  RUNNING,
  /** The worker has reported an outcome. It leaves when the outputs that return have arrived, or to retry. */
  WAITING_RETRIEVAL,
  /** The manager has all that it will get from the worker. */
  RETRIEVED,
  DONE,
  FAILED,
  CANCELLED,
}

/** Indexed by state. */
export const STATE_NAMES: readonly string[] = Object.values(TaskState).filter((name) => typeof name === 'string');

const { WAITING, READY, RUNNING, WAITING_RETRIEVAL, RETRIEVED, DONE, FAILED, CANCELLED } = TaskState;

const LEGAL_MOVES: Readonly<Record<TaskState, readonly TaskState[]>> = {
  [TaskState.INITIAL]: [WAITING, READY, FAILED, CANCELLED],
  [WAITING]: [READY, FAILED, CANCELLED],
  [READY]: [RUNNING, FAILED, CANCELLED],
  // RUNNING again is for a straggler's second attempt.
  [RUNNING]: [RUNNING, WAITING_RETRIEVAL, READY, FAILED, CANCELLED],
  [WAITING_RETRIEVAL]: [RETRIEVED, READY, FAILED, CANCELLED],
  [RETRIEVED]: [DONE, FAILED],
  [DONE]: [],
  [FAILED]: [],
  [CANCELLED]: [],
};

/** The table as one bit for each legal target, since every move is checked against it. */
const LEGAL_TARGET_BITS: readonly number[] = Object.values(LEGAL_MOVES).map((targets) =>
  targets.reduce<number>((bits, target) => bits | (1 << target), 0),
);

export function isLegalMove(from: TaskState, to: TaskState): boolean {
  return ((LEGAL_TARGET_BITS[from] ?? 0) & (1 << to)) !== 0;
}

export function isFinal(state: TaskState): boolean {
  return state >= TaskState.DONE;
}
