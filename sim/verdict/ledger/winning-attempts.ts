import type { AttemptId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { append, takeAll } from '../../../src/support/maps.js';
import type { TraceRecord } from '../../trace/record.js';

interface Success {
  /** `NONE` for one that ended before the task was sent again. */
  readonly attempt: AttemptId;
  readonly worker: WorkerId;
  readonly startUs: number;
}

/** For tasks that were sent more than once: the attempt that got each done, which need not be its last. */
export class WinningAttempts {
  private readonly successes: Map<TaskId, Success[]> = new Map();
  private readonly winners: Map<TaskId, Success> = new Map();

  of(task: TaskId): Success | undefined {
    return this.winners.size === 0 ? undefined : this.winners.get(task);
  }

  succeeded(task: TaskId, success: Success): void {
    append(this.successes, task, success);
  }

  /** A success may have gone unheard, so the scheduler's word on which it took comes first. */
  countedDone({ task, id, host }: TraceRecord): void {
    const successes = this.successes.size === 0 ? [] : takeAll(this.successes, task);
    const winner =
      successes.find(({ attempt }) => attempt === id) ??
      successes.findLast(({ worker }) => worker === host) ??
      successes.at(-1);
    if (winner !== undefined) {
      this.winners.set(task, winner);
    }
  }
}
