import type { BatchClientSettings } from '../../../src/batch/settings.js';
import type { LoopsShape } from '../../../src/client/parallel-loops.js';
import type { FileId, TaskId } from '../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../src/protocol/task.js';
import type { Calendar, ImportReport } from '../readers/job-log.js';

/** A plan has the `taskCount` consecutive tasks from `first`. */
interface Plan<Kind extends string> {
  readonly kind: Kind;
  readonly first: TaskId;
  readonly taskCount: number;
}

/** `count` batches of `size` tasks. Each is submitted when the last has ended. */
export interface BatchesPlan extends Plan<'batches'> {
  readonly size: number;
  readonly count: number;
  readonly atUs: number;
}

/** Parallel loops. Each starts when the last has ended. */
export interface LoopsPlan extends Plan<'loops'>, LoopsShape {
  readonly poolPrefix: string;
  readonly atUs: number;
}

/** A chain of job arrays that a batch client sees through. */
export interface Computation {
  /** Stands for the whole. Only the client moves it; the manager never hears of it. */
  readonly task: TaskId;
  readonly atUs: number;
  /** Their tasks follow `task` without a gap. Each step's specs already depend on the step before. */
  readonly steps: readonly { readonly first: TaskId; readonly count: number }[];
}

/** Computations that go through one batch client. */
export interface ComputationsPlan extends Plan<'computations'> {
  readonly computations: readonly Computation[];
  readonly client: BatchClientSettings;
  /** From sending a command to its reply. It takes effect half-way. */
  readonly commandUs: number;
  /** How long the cluster remembers a job after its end. */
  readonly purgeAfterUs: number;
}

/** Tasks whose submission depends on how the run goes. */
export type ClientPlan = BatchesPlan | LoopsPlan | ComputationsPlan;

/** What a log says of the consecutive tasks from `first`, beyond what it takes to run them. */
export interface TaskHistory {
  readonly first: TaskId;
  /** One for each task: its wait on the real system, or NaN. */
  readonly recordedWaitsUs: Float64Array;
  readonly users?: readonly (string | undefined)[];
  readonly queues?: readonly (string | undefined)[];
  readonly accounts?: readonly (string | undefined)[];
  /** For the run's time. Absent if the log has no dates, or its submit times were scaled. */
  readonly calendar?: Calendar | undefined;
}

/** All the work of one run, with its random draws made. Tasks and files are numbered densely from 0. */
export interface Workload {
  readonly taskCount: number;
  /** Indexed by `FileId`. */
  readonly files: readonly FileSpec[];
  readonly plans: readonly ClientPlan[];
  /** In any order. */
  readonly cancels: readonly { readonly task: TaskId; readonly atUs: number }[];
  /** One for each `file` source. */
  readonly imports: readonly ImportReport[];
  readonly histories: readonly TaskHistory[];
  /** Consecutive tasks that are alike share one object, which is what lets a bag be submitted and queued cheaply. */
  spec(task: TaskId): TaskSpec;
  /** How many tasks in a row, from `first` and up to `most`, share its spec. */
  countAlike(first: TaskId, most: number): number;
  /** On a worker of speed 1. Only the world sees it. */
  durationUs(task: TaskId): number;
  /** `NONE` for a task that a plan submits. */
  submitUs(task: TaskId): number;
  /** How many of its first runs exit with an error: 0 for most tasks, Infinity for one that always fails. */
  failingRuns(task: TaskId): number;
  /** Only a live run runs it. */
  command(task: TaskId): string | undefined;
  taskName(task: TaskId): string;
  findTask(name: string): TaskId | undefined;
  fileName(file: FileId): string;
}
