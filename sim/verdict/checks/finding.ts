import type { TaskId } from '../../../src/protocol/ids.js';
import type { StopReason } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';

const MAX_NAMED_TASKS = 100;

/** How and when the run stopped. */
export interface Ending {
  readonly stoppedBy: StopReason;
  readonly nowUs: number;
  /** Whether something was still to come from outside, such as a submission or a repair. */
  readonly expectsEvents: boolean;
}

export function nameTasks({ names }: Ledger, tasks: readonly TaskId[]): string[] {
  return tasks.slice(0, MAX_NAMED_TASKS).map((task) => names.task(task));
}
