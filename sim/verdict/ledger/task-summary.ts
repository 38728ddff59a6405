import type { TaskState } from '../../../src/protocol/task-state.js';
import type { TraceReason } from '../../trace/record.js';

/** What became of one task. A time or a worker that does not exist is `NONE`. */
export interface TaskSummary {
  readonly state: TaskState;
  /** Why it failed or was cancelled, or why it last waited. */
  readonly reason: TraceReason;
  readonly submitUs: number;
  readonly eligibleUs: number;
  /** The start, on its worker, of the attempt that got it done, or else of its last. */
  readonly startUs: number;
  /** When the manager recorded the final state. */
  readonly endUs: number;
  readonly worker: number;
  readonly cores: number;
  readonly attempts: number;
  /** How often it was run again, after it was done, to recompute lost outputs. */
  readonly recoveries: number;
}
