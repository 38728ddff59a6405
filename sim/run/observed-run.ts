import type { TraceNames } from '../trace/record.js';
import type { Trace } from '../trace/trace.js';
import type { TaskSummary } from '../verdict/ledger/task-summary.js';
import type { RunResult } from '../verdict/result.js';

/** A run as its writers see it. Add listeners to `trace` before the first `advance`. */
export interface ObservedRun {
  readonly trace: Trace;
  readonly names: TraceNames;
  /** The workload's tasks. Recovery tasks are numbered from here on, and appear only in the trace. */
  readonly taskCount: number;
  readonly workerCount: number;
  /** By worker, if they were declared. */
  readonly workerCores?: readonly number[];
  readonly nowUs: number;
  /** How many of the workload's tasks have reached a final state. */
  readonly endedTasks: number;
  /** Has a real system's own logs copied to this folder when the run is over. */
  keepLogsIn?(folder: string): void;
  /** Runs at most this many events. Returns false once the run is over. */
  advance(maxEvents: number): boolean;
  /** Runs what is left, and judges the run. */
  result(): RunResult;
  taskSummary(task: number): TaskSummary;
}

/** As much of a run as its charts need. A saved trace that is read back offers this too. */
export type WatchedRun = Pick<ObservedRun, 'trace' | 'names' | 'taskCount' | 'workerCount' | 'nowUs' | 'endedTasks'>;
