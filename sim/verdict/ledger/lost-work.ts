import { type AttemptId, NONE, type TaskId } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { append, takeAll } from '../../../src/support/maps.js';
import { SparseColumn } from '../../../src/support/sparse-column.js';
import { SUCCESS_CODE, type TraceRecord } from '../../trace/record.js';

/** The processes of one attempt that have ended. */
interface EndedAttempt {
  readonly attempt: AttemptId;
  coreUs: number;
  hasFailed: boolean;
}

/** The core time of every attempt but the one that got its task counted DONE. */
export class LostWork {
  private endedCoreUs: number = 0;
  /** Of an open task whose only process so far has succeeded. That is most tasks, so it takes no object. */
  private readonly soleAttempts: SparseColumn = new SparseColumn(NONE);
  private readonly soleCoreUs: SparseColumn = new SparseColumn();
  /** Of the other open tasks. */
  private readonly attempts: Map<TaskId, EndedAttempt[]> = new Map();
  /** Open tasks whose attempts have several parts to add up. */
  private readonly spanning: Set<TaskId> = new Set();

  /** The time before the end of the warm-up is left out. */
  constructor(private readonly tasks: { readonly warmUpEndUs: number }) {}

  /** The latest success of an unfinished task may still count. */
  get coreUs(): number {
    return [...this.attempts.values()].reduce((sum, attempts) => sum + lostCoreUs(attempts, NONE), this.endedCoreUs);
  }

  processEnded(record: TraceRecord, hasTaskEnded: boolean): void {
    const { task, id, detail: rank, reason, code: cores, value: ranUs, timeUs } = record;
    const coreUs = cores * Math.min(ranUs, Math.max(0, timeUs - this.tasks.warmUpEndUs));
    // The parts of an attempt on several workers have consecutive ids.
    const attempt = id - rank;
    if (rank > 0 && !hasTaskEnded) {
      this.spanning.add(task);
    }
    if (hasTaskEnded) {
      this.endedCoreUs += coreUs;
    } else if (reason === SUCCESS_CODE && this.soleAttempts.get(task) === NONE && !this.hasList(task)) {
      this.soleAttempts.set(task, attempt);
      this.soleCoreUs.set(task, coreUs);
    } else {
      this.addToList(task, { attempt, coreUs, hasFailed: reason !== SUCCESS_CODE }, this.spanning.has(task));
    }
  }

  taskEnded({ task, code: state, id: attempt }: TraceRecord): void {
    if (this.hasList(task)) {
      this.spanning.delete(task);
      const attempts = takeAll(this.attempts, task);
      this.endedCoreUs += state === TaskState.DONE ? lostCoreUs(attempts, attempt) : totalCoreUs(attempts);
    } else if (state !== TaskState.DONE) {
      this.endedCoreUs += this.soleCoreUs.get(task);
    }
    this.soleAttempts.set(task, NONE);
    this.soleCoreUs.set(task, 0);
  }

  private hasList(task: TaskId): boolean {
    return this.attempts.size > 0 && this.attempts.has(task);
  }

  private addToList(task: TaskId, part: EndedAttempt, spansWorkers: boolean): void {
    const sole = this.soleAttempts.get(task);
    if (sole !== NONE && !this.hasList(task)) {
      append(this.attempts, task, { attempt: sole, coreUs: this.soleCoreUs.get(task), hasFailed: false });
    }
    const known = spansWorkers
      ? this.attempts.get(task)?.findLast(({ attempt }) => attempt === part.attempt)
      : undefined;
    if (known === undefined) {
      append(this.attempts, task, part);
    } else {
      known.coreUs += part.coreUs;
      known.hasFailed ||= part.hasFailed;
    }
  }
}

function totalCoreUs(attempts: readonly EndedAttempt[]): number {
  return attempts.reduce((sum, { coreUs }) => sum + coreUs, 0);
}

/** All but the success that the scheduler names, or else the latest. */
function lostCoreUs(attempts: readonly EndedAttempt[], counted: AttemptId): number {
  const successes = attempts.filter(({ hasFailed }) => !hasFailed);
  const kept = successes.find(({ attempt }) => attempt === counted) ?? successes.at(-1);
  return totalCoreUs(attempts.filter((attempt) => attempt !== kept));
}
