import type { Outcome, Reason, TransferFailure } from '../../../src/protocol/reasons.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';

/** The version of the protocol that a user's whole scheduler speaks, as a module or as a command. */
export const PROTOCOL_VERSION = 1;

/** What a scheduler is told before its first input. Null stands for unlimited. */
export interface SchedulerSetup {
  readonly protocol: typeof PROTOCOL_VERSION;
  /** For the scheduler's own random draws. It follows from the run's seed. */
  readonly seed: number;
  /** A heartbeat that was sent this long after a request, and does not show it, proves it lost. */
  readonly requestTimeoutUs: number;
  readonly heartbeatIntervalUs: number;
  readonly heartbeatTimeoutUs: number;
}

export interface SchedulerFile {
  readonly name: string;
  readonly bytes: number;
  /** Absent for a file that starts on the manager. */
  readonly producer?: string;
  readonly readers: number;
  /** Whether it should be uploaded to the manager before its producer counts as done. */
  readonly returned: boolean;
}

/** What a task needs. A key is absent when the task does not use it, so a scheduler can refuse the keys it lacks. */
export interface SchedulerTask {
  readonly cores: number;
  /** Tasks that do the same kind of work share a stage. */
  readonly stage: number;
  readonly memoryBytes?: number;
  readonly diskBytes?: number;
  readonly gpus?: number;
  /** How many workers it needs at once, or `any` if it gathers its cores from as many as it takes. */
  readonly workers?: number | 'any';
  readonly requires?: readonly string[];
  /** The worker enforces it. */
  readonly limitUs?: number;
  /** How long it is expected to run, for planning. Nothing enforces it. */
  readonly estimateUs?: number;
  /** Includes the producers of its inputs. `failure` holds once all have ended and at least one did not succeed. */
  readonly after?: readonly { readonly on: 'success' | 'failure' | 'end'; readonly tasks: readonly string[] }[];
  readonly inputs?: readonly SchedulerFile[];
  readonly outputs?: readonly SchedulerFile[];
  /** At most `limit` tasks of the array, which is named by its first task, should be ready or running at once. */
  readonly throttle?: { readonly array: string; readonly limit: number };
  readonly priority?: number;
  readonly pool?: string;
}

interface SchedulerAttempt {
  readonly task: string;
  readonly attempt: number;
}

export interface SchedulerResult extends SchedulerAttempt {
  readonly worker: string;
  readonly outcome: Outcome;
  /** The input that was missing. */
  readonly file?: string;
}

interface SchedulerHeartbeat {
  readonly worker: string;
  readonly sentAtUs: number;
  readonly draining: boolean;
  readonly attempts: readonly SchedulerAttempt[];
  /** Its latest results again, in case one was lost. */
  readonly results: readonly SchedulerResult[];
  readonly files: readonly string[];
  readonly awaitedFiles: readonly string[];
  readonly transfers: readonly number[];
}

interface SchedulerWorker {
  readonly worker: string;
  readonly cores: number;
  readonly memoryBytes: number | null;
  readonly diskBytes: number | null;
  readonly gpus: number;
  readonly features: readonly string[];
}

interface FileTransfer {
  readonly worker: string;
  readonly transfer: number;
  readonly file: string;
}

type Of<Kind extends string, Fields = unknown> = { readonly kind: Kind } & Fields;

type UntimedInput =
  | Of<'submit', { readonly tasks: readonly string[]; readonly spec: SchedulerTask }>
  | Of<'cancel', { readonly task: string }>
  | Of<'worker-joined', SchedulerWorker>
  | Of<'worker-lost', { readonly worker: string; readonly cause: 'closed' | 'silent' }>
  | Of<'heartbeat', SchedulerHeartbeat>
  | Of<'result', SchedulerResult>
  | Of<'timer', { readonly timer: string }>
  | Of<'pass'>
  | Of<'stored', FileTransfer>
  | Of<'fetch-failed', FileTransfer & { readonly cause: TransferFailure; readonly peer?: string }>
  | Of<'upload-started', { readonly transfer: number }>
  | Of<'upload-ended', { readonly transfer: number; readonly file: string; readonly failure?: TransferFailure }>;

export type SchedulerInput = UntimedInput & { readonly nowUs: number };

export const REPORTED_STATES = ['WAITING', 'READY', 'WAITING_RETRIEVAL', 'DONE', 'FAILED', 'CANCELLED'] as const;
export const REPORTED_BELIEFS = ['draining', 'excluded', 'readmitted'] as const;

export interface SchedulerDispatch extends SchedulerAttempt {
  readonly worker: string;
  /** Whether an earlier attempt of the task is meant to go on beside this one. */
  readonly speculative?: boolean;
  /** For a task that spans workers: this one's position among them. */
  readonly rank?: number;
  /** For a task whose `workers` is `any`: this worker's part of its cores. */
  readonly cores?: number;
  /** Inputs that the worker should wait for, though their `fetch` is still to come. */
  readonly promised?: readonly string[];
}

export interface SchedulerMove {
  readonly task: string;
  readonly to: (typeof REPORTED_STATES)[number];
  readonly reason?: Reason;
  /** On a retry: how many more the task may have. */
  readonly triesLeft?: number;
}

export type SchedulerOutput =
  | Of<'dispatch', SchedulerDispatch>
  | Of<'kill', SchedulerAttempt & { readonly worker: string }>
  | Of<'move', SchedulerMove>
  | Of<'set-timer', { readonly timer: string; readonly atUs: number }>
  | Of<'cancel-timer', { readonly timer: string }>
  | Of<'ping', { readonly worker: string }>
  | Of<'fetch', FileTransfer & { readonly source?: string }>
  | Of<'upload', FileTransfer>
  | Of<'abort-upload', { readonly transfer: number }>
  | Of<'evict', { readonly worker: string; readonly file: string }>
  | Of<'recompute', { readonly file: string; readonly task: string }>
  | Of<'held', { readonly task: string; readonly reason: Reason; readonly file?: string; readonly untilUs?: number }>
  | Of<'worker-belief', { readonly worker: string; readonly belief: (typeof REPORTED_BELIEFS)[number] }>
  | Of<'replica-belief', { readonly file: string; readonly worker?: string; readonly belief: ReplicaBeliefName }>
  | Of<'work', { readonly label: string; readonly steps: number }>
  | Of<'size', { readonly label: string; readonly size: number; readonly cap?: number }>
  | Of<'gauge', { readonly label: string; readonly value: number; readonly limit?: number; readonly worker?: string }>
  | Of<'refuse', { readonly message: string }>
  | Of<'error', { readonly message: string }>;

type ReplicaBeliefName = 'pending' | 'ready' | 'gone';

/** One run's scheduler. It must be synchronous and deterministic. */
export interface Scheduler {
  /** The version that it was written for. The default is 1. */
  readonly protocol?: number;
  readonly policy?: SchedulerPolicy;
  /** Lets the results of an instant wait for its `pass`, so that a command gets them all in one line. */
  readonly batchesResults?: boolean;
  step(input: SchedulerInput): readonly SchedulerOutput[];
}

/** The default export of a scheduler's module. A class whose constructor takes the setup does as well. */
export type SchedulerFactory = (setup: SchedulerSetup) => Scheduler;
