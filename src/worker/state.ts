import type { WorkerId } from '../protocol/ids.js';
import type { Resources } from '../protocol/task.js';
import type { WorkerOutput } from '../protocol/worker-io.js';
import type { WorkerCache, WorkerContext } from '../seams/worker.js';
import type { SchedulerSettings } from '../settings.js';
import type { Outbox } from '../support/outbox.js';

export interface WorkerSetup {
  readonly settings: SchedulerSettings;
  readonly worker: WorkerId;
  readonly incarnation: number;
  readonly capacity: Resources;
  readonly features: readonly string[];
  /** How long a process takes to start here. It does not count against the task's time limit. */
  readonly startupUs: number;
  /** How long it takes to write each output, which does not count either. */
  readonly outputWriteUs?: number;
}

/** What a worker's downloads and uploads share. */
export interface WorkerState extends Pick<WorkerSetup, 'settings' | 'worker' | 'incarnation'> {
  readonly outbox: Outbox<WorkerOutput>;
  readonly context: WorkerContext;
  readonly cache: WorkerCache;
}
