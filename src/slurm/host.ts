import type { TaskId, TimerId } from '../protocol/ids.js';
import type { PendingReason } from '../protocol/pending-reasons.js';
import type { Eviction } from '../protocol/reasons.js';
import type { Share } from './job.js';

export interface Clock {
  readonly nowUs: number;
  after(delayUs: number, action: () => void): TimerId;
  cancel(timer: TimerId): void;
}

/** What the manager does for a site's controller. */
export interface ControllerHost {
  readonly clock: Clock;
  random(): number;
  launch(task: TaskId, shares: readonly Share[]): void;
  /** Before it returns, the controller hears that the task has stopped, and is given it again if it is requeued. */
  evict(task: TaskId, reason: Eviction, requeues: boolean): void;
  reportReason(task: TaskId, reason: PendingReason): void;
}
