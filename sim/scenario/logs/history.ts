import { NONE } from '../../../src/protocol/ids.js';
import type { Resources } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { InputError, type InputLocation } from '../../input/input-error.js';
import { LIMITS } from '../../input/limits.js';
import { checkFitsInHeap } from '../../input/memory.js';
import { formatCount } from '../../input/text/quantities.js';
import type { TraceReason } from '../../trace/record.js';
import type { ImportReport } from '../readers/job-log.js';

// Times count from the start of the log, and never go back within a task. One that the log lacks is `NONE`.

/** One connection of a worker. */
export interface LoggedWorker {
  readonly name: string;
  /** Its cores are 0 until they are known. */
  capacity: Resources;
  readonly joinUs: number;
  /** `NONE` too if it stayed until the manager shut down. */
  leaveUs: number;
}

export interface LoggedAttempt {
  readonly worker: number;
  /** What the manager set aside for it. */
  share: Resources;
  readonly sentUs: number;
  /** Of its process. */
  startUs: number;
  stopUs: number;
  reportedUs: number;
  retrievedUs: number;
  /** When the task went back to the queue. */
  requeuedUs: number;
  outcome: TraceReason;
}

export interface LoggedFile {
  readonly name: string;
  bytes: number;
  producer: LoggedTask | undefined;
  isReturned: boolean;
  /** When the manager learnt of each copy on a worker. */
  readonly copies: { readonly worker: number; readonly timeUs: number }[];
}

export interface LoggedTask {
  id: string;
  readonly location: InputLocation;
  readonly submitUs: number;
  /** When nothing that the log knows of held it any more. */
  eligibleUs: number;
  /** 0 of whatever it does not name. */
  readonly request: Resources;
  readonly attempts: LoggedAttempt[];
  endUs: number;
  /** When it was counted as ended a second time. */
  endedAgainUs: number;
  outcome: TraceReason;
  inputs: readonly LoggedFile[];
  outputs: readonly LoggedFile[];
  /** For a recovery task: the task whose lost outputs it recomputes. */
  original: LoggedTask | undefined;
  user: string | undefined;
}

export interface LoggedTransfer {
  readonly file: LoggedFile;
  /** A worker, `MANAGER`, or `NONE` for a source that the log does not name. */
  readonly from: number;
  readonly to: number;
  readonly bytes: number;
  readonly startUs: number;
  readonly endUs: number;
}

/** What a real system's log says happened, whatever its format. */
export interface History {
  readonly file: string;
  /** In order of submission. */
  readonly tasks: readonly LoggedTask[];
  readonly recoveryTasks: readonly LoggedTask[];
  readonly workers: readonly LoggedWorker[];
  readonly files: readonly LoggedFile[];
  readonly transfers: readonly LoggedTransfer[];
  /** The last record, or the start of the manager's shutdown. */
  readonly endUs: number;
  /** Whether the log stops while its manager could still have been given more tasks. */
  readonly isCutOff: boolean;
  /** Whether the log says what a task asked for before it ran. */
  readonly hasRequests: boolean;
  /** Counts the log's lines. */
  readonly report: ImportReport;
  readonly notes: readonly string[];
}

export const UNKNOWN_CAPACITY: Resources = { cores: 0, memoryBytes: Infinity, diskBytes: Infinity, gpus: 0 };

const NO_FILES: readonly LoggedFile[] = [];

export function newTask(id: string, location: InputLocation, submitUs: number, request: Resources): LoggedTask {
  return {
    id,
    location,
    submitUs,
    eligibleUs: submitUs,
    request,
    attempts: [],
    endUs: NONE,
    endedAgainUs: NONE,
    outcome: 'none',
    inputs: NO_FILES,
    outputs: NO_FILES,
    original: undefined,
    user: undefined,
  };
}

export function newAttempt(worker: number, share: Resources, sentUs: number): LoggedAttempt {
  return {
    worker,
    share,
    sentUs,
    startUs: NONE,
    stopUs: NONE,
    reportedUs: NONE,
    retrievedUs: NONE,
    requeuedUs: NONE,
    outcome: 'none',
  };
}

export function checkTaskCount(count: number, location: InputLocation): void {
  if (count > LIMITS.loggedTasks) {
    const problem = `the log has more than the limit of ${formatCount(LIMITS.loggedTasks)} tasks`;
    throw new InputError(problem, 'Cut it down to the part that you want to see.', location);
  }
  checkFitsInHeap({ loggedTasks: count });
}

/** The attempt that a task is on, if it is not back in the queue. */
export function currentAttempt({ attempts }: LoggedTask): LoggedAttempt | undefined {
  const last = attempts.at(-1);
  return last?.requeuedUs === NONE ? last : undefined;
}

/** What it was last given, or else what it asked for. */
export function needOf({ attempts, request }: LoggedTask): Resources {
  return attempts.at(-1)?.share ?? request;
}

export function finalStateOf({ outcome }: LoggedTask): TaskState {
  if (outcome === 'success') {
    return TaskState.DONE;
  }
  return outcome === 'cancelled' ? TaskState.CANCELLED : TaskState.FAILED;
}
