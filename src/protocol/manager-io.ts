import type { AttemptId, FileId, HostId, TaskId, WorkerId } from './ids.js';
import type {
  AbortStream,
  DiskOutput,
  Machine,
  SendStream,
  Sink,
  StreamEnded,
  StreamStarted,
  TimerFired,
  TimerOutput,
} from './machine.js';
import type { FromClient, ToManager, ToWorker } from './messages.js';
import type { PendingReason } from './pending-reasons.js';
import type { Reason } from './reasons.js';
import type { TaskState } from './task-state.js';

/** What the transport notices about a worker's connection. */
export interface ConnectionEvent {
  readonly kind: 'worker-closed' | 'worker-silent' | 'worker-heard';
  readonly worker: WorkerId;
  readonly incarnation: number;
}

/** Follows other inputs, once nothing else remains at that instant. */
interface SchedulingPass {
  readonly kind: 'pass';
}

/** The first input of a manager that can crash, with the entries on its disk. No other manager gets it. */
interface Boot {
  readonly kind: 'boot';
  readonly journal: readonly unknown[];
}

export type ManagerInput =
  Boot | FromClient | ToManager | ConnectionEvent | SchedulingPass | TimerFired | StreamStarted | StreamEnded;

export interface TaskMoved {
  readonly kind: 'move';
  readonly task: TaskId;
  readonly from: TaskState;
  readonly to: TaskState;
  readonly attempt: AttemptId;
  readonly worker: WorkerId;
  readonly reason: Reason;
  /** On a retry, how many more the task may have; `NONE` when nothing counts them. */
  readonly triesLeft: number;
}

/** A ready task is kept out of the queue, or a Slurm site says why it waits. */
export interface TaskHeld {
  readonly kind: 'held';
  readonly task: TaskId;
  readonly reason: Reason | PendingReason;
  readonly file: FileId;
  /** `NONE` when no time is set for the hold to end. */
  readonly untilUs: number;
}

/** The manager has made `task`, a copy of `original`, to recompute `file`. */
export interface RecoverySubmitted {
  readonly kind: 'recovery';
  readonly task: TaskId;
  readonly original: TaskId;
  readonly file: FileId;
}

export const WORKER_BELIEFS = ['joined', 'closed', 'silent', 'draining', 'excluded', 'readmitted'] as const;

export interface WorkerBelief {
  readonly kind: 'worker-belief';
  readonly worker: WorkerId;
  readonly belief: (typeof WORKER_BELIEFS)[number];
}

export const REPLICA_BELIEFS = ['pending', 'ready', 'gone'] as const;

export interface ReplicaBelief {
  readonly kind: 'replica-belief';
  readonly file: FileId;
  readonly host: HostId;
  readonly belief: (typeof REPLICA_BELIEFS)[number];
}

/** Steps that the manager's code has just taken. Their cost delays the outputs that follow. */
interface WorkCounted {
  readonly kind: 'work';
  readonly label: string;
  readonly steps: number;
}

export type ManagerOutput =
  | ToWorker
  | TaskMoved
  | TaskHeld
  | RecoverySubmitted
  | WorkerBelief
  | ReplicaBelief
  | WorkCounted
  | TimerOutput
  | DiskOutput
  | SendStream
  | AbortStream;

/** `move` and `work` are short for emitting those outputs. There are eight for each task, too many to allocate. */
export interface ManagerSink extends Sink<ManagerOutput> {
  move(
    task: TaskId,
    from: TaskState,
    to: TaskState,
    attempt: AttemptId,
    worker: WorkerId,
    reason: Reason,
    triesLeft: number,
  ): void;
  work(label: string, steps: number): void;
}

export type ManagerMachine = Machine<ManagerInput, ManagerOutput>;
