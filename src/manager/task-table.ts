import { NONE, type TaskId } from '../protocol/ids.js';
import type { Reason } from '../protocol/reasons.js';
import type { TaskSpec } from '../protocol/task.js';
import { isLegalMove, TaskState } from '../protocol/task-state.js';
import { assert } from '../support/assert.js';
import { ByteColumn, IntColumn } from '../support/columns.js';
import type { ManagerOutbox } from './manager-outbox.js';

/** The attempt that caused a move. */
interface MoveCause {
  readonly id: number;
  readonly worker: { readonly id: number };
}

function illegalMove(task: TaskId, from: TaskState, to: TaskState): Error {
  return new Error(`task ${task} may not move from ${TaskState[from]} to ${TaskState[to]}`);
}

/** Every task that was submitted, and its state. All moves go through here. */
export class TaskTable {
  private readonly states: ByteColumn;
  private readonly orders: IntColumn;
  private readonly specIndexes: IntColumn;
  private readonly specs: TaskSpec[] = [];
  private readonly originals: Map<TaskId, TaskId> = new Map();
  private submitted: number = 0;
  private nextCopy: TaskId;

  /** Ids from `firstOwnTask` on are the manager's to give; clients stay below it. */
  constructor(
    private readonly outbox: ManagerOutbox,
    readonly firstOwnTask: TaskId,
  ) {
    this.nextCopy = firstOwnTask;
    this.states = new ByteColumn(TaskState.INITIAL, firstOwnTask);
    this.orders = new IntColumn(0, firstOwnTask);
    this.specIndexes = new IntColumn(NONE, firstOwnTask);
  }

  /** The place in the order of submission that the next task will get. */
  get nextOrder(): number {
    return this.submitted;
  }

  add(task: TaskId, spec: TaskSpec): void {
    this.register(task, spec, this.submitted++);
  }

  /** Adds a copy that recomputes a finished task's outputs. It takes the original's place in the order. */
  addCopy(original: TaskId): TaskId {
    const copy = this.nextCopy++;
    this.register(copy, this.spec(original), this.order(original));
    this.originals.set(copy, original);
    return copy;
  }

  isCopy(task: TaskId): boolean {
    return task >= this.firstOwnTask;
  }

  /** The client's task whose work this one does. */
  program(task: TaskId): TaskId {
    return this.isCopy(task) ? (this.originals.get(task) as TaskId) : task;
  }

  isKnown(task: TaskId): boolean {
    return this.specIndexes.get(task) !== NONE;
  }

  spec(task: TaskId): TaskSpec {
    return this.specs[this.specIndexes.get(task)] as TaskSpec;
  }

  order(task: TaskId): number {
    return this.orders.get(task);
  }

  state(task: TaskId): TaskState {
    return this.states.get(task);
  }

  move(task: TaskId, to: TaskState, reason: Reason, cause?: MoveCause, triesLeft: number = NONE): void {
    const from = this.states.get(task);
    if (!isLegalMove(from, to)) {
      throw illegalMove(task, from, to);
    }
    this.states.set(task, to);
    const attempt = cause === undefined ? NONE : cause.id;
    const worker = cause === undefined ? NONE : cause.worker.id;
    this.outbox.sink.move(task, from, to, attempt, worker, reason, triesLeft);
  }

  private register(task: TaskId, spec: TaskSpec, order: number): void {
    assert(!this.isKnown(task), 'a task was submitted twice');
    if (this.specs[this.specs.length - 1] !== spec) {
      this.specs.push(spec);
    }
    this.specIndexes.set(task, this.specs.length - 1);
    this.orders.set(task, order);
  }
}
