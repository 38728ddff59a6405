import { type AttemptId, NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import type { Sink } from '../../../src/protocol/machine.js';
import type { ManagerOutput } from '../../../src/protocol/manager-io.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import { isFinal, isLegalMove, TaskState } from '../../../src/protocol/task-state.js';
import { IntColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';

const { INITIAL, READY, RUNNING, WAITING_RETRIEVAL, RETRIEVED, DONE } = TaskState;

/** Records the moves that a scheduler reports, and those between them that it need not. */
export class TaskMoves {
  private readonly states: IntColumn = new IntColumn(INITIAL);
  private readonly attempts: IntColumn = new IntColumn(NONE);
  private readonly workers: IntColumn = new IntColumn(NONE);
  /** Where the attempts of a task with speculative copies run, until one of them succeeds. */
  private readonly rivals: Map<TaskId, Map<AttemptId, WorkerId>> = new Map();

  constructor(private readonly sink: Pick<Sink<ManagerOutput>, 'emit'>) {}

  state(task: TaskId): TaskState {
    return this.states.get(task);
  }

  dispatched(task: TaskId, attempt: AttemptId, worker: WorkerId, isSpeculative: boolean): void {
    const state = this.state(task);
    if (isSpeculative && state === RUNNING) {
      const rivals = getOrCreate(this.rivals, task, () => new Map());
      rivals.set(this.attempts.get(task), this.workers.get(task)).set(attempt, worker);
    } else if (state !== READY && !isFinal(state)) {
      this.record(task, READY);
    }
    this.attempts.set(task, attempt);
    this.workers.set(task, worker);
    this.record(task, RUNNING);
  }

  /** A move names no attempt, so the first of several to succeed is taken for the one that it means. */
  attemptEnded(task: TaskId, attempt: AttemptId, outcome: Reason): void {
    const worker = this.rivals.get(task)?.get(attempt);
    if (worker !== undefined && outcome === 'success') {
      this.attempts.set(task, attempt);
      this.workers.set(task, worker);
      this.rivals.delete(task);
    }
  }

  /**
   * Returns false for a move that makes no sense. Any task may be counted done, as when the late result of an attempt
   * that was given up is taken after all: the safety rules judge that, and any move after the end.
   */
  report(task: TaskId, to: TaskState, reason: Reason, triesLeft: number): boolean {
    const from = this.state(task);
    if (from === to && !isFinal(to)) {
      return true;
    }
    if (to !== DONE && !isFinal(from) && !isLegalMove(from, to)) {
      return false;
    }
    if (to === DONE && from === RUNNING) {
      this.record(task, WAITING_RETRIEVAL);
    }
    if (to === DONE && this.state(task) === WAITING_RETRIEVAL) {
      this.record(task, RETRIEVED);
    }
    this.record(task, to, reason, triesLeft);
    return true;
  }

  private record(task: TaskId, to: TaskState, reason: Reason = 'none', triesLeft: number = NONE): void {
    const from = this.state(task);
    const hasAttempt = to === RUNNING || from >= RUNNING;
    const attempt = hasAttempt ? this.attempts.get(task) : NONE;
    const worker = hasAttempt ? this.workers.get(task) : NONE;
    this.sink.emit({ kind: 'move', task, from, to, attempt, worker, reason, triesLeft });
    if (to !== RUNNING) {
      this.rivals.delete(task);
    }
    if (!isFinal(from)) {
      this.states.set(task, to);
    }
  }
}
