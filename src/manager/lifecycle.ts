import type { TaskId } from '../protocol/ids.js';
import type { Submit } from '../protocol/messages.js';
import type { Reason } from '../protocol/reasons.js';
import type { TaskSpec } from '../protocol/task.js';
import { TaskState } from '../protocol/task-state.js';
import type { History } from '../seams/history.js';
import { Fifo } from '../support/fifo.js';
import { Dependencies } from './dependencies.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';
import { Throttles } from './throttles.js';

/** Takes tasks from submission to READY, and deals with what follows when one reaches a final state. */
export class Lifecycle {
  private readonly dependencies: Dependencies;
  private readonly throttles: Throttles;
  /** Failure spreads down a chain of any length, so it goes through a list and not through recursion. */
  private readonly broken: Fifo<TaskId> = new Fifo();

  constructor(
    private readonly state: ManagerState,
    private readonly history: History,
    private readonly onEnded: (task: TaskId, finalState: TaskState) => void,
  ) {
    this.dependencies = new Dependencies(state.tasks, (task, status) => this.dependenciesSettled(task, status));
    this.throttles = new Throttles((task) => state.tasks.state(task) === TaskState.WAITING);
  }

  /** A client that has lost its connection sends a submission again, since it cannot tell whether that arrived. */
  submit(submission: Submit): void {
    const { tasks, context, journal } = this.state;
    const { first, count, spec } = submission;
    if (tasks.isKnown(first)) {
      return;
    }
    journal?.write(submission);
    context.countWork('submit', count);
    for (let task = first; task < first + count; task++) {
      tasks.add(task, spec);
      this.admit(task, spec);
    }
    this.failBroken();
  }

  /** After a restart, for a task that was past its throttle. */
  keepThrottleSlot(task: TaskId): void {
    const spec = this.state.tasks.spec(task);
    if (isThrottled(spec) && !this.state.tasks.isCopy(task)) {
      this.throttles.admit(task, spec.array);
    }
  }

  /** After a restart, for the tasks that were not ready yet. */
  readmit(unadmitted: readonly TaskId[]): void {
    const { tasks } = this.state;
    for (const task of unadmitted) {
      if (tasks.isCopy(task)) {
        this.makeReady(task);
      } else {
        this.admit(task, tasks.spec(task));
      }
    }
    this.failBroken();
  }

  /** Drops what is held for a task that has ended. */
  letGo(task: TaskId, finalState: TaskState, spec: TaskSpec = this.state.tasks.spec(task)): void {
    for (const input of spec.inputs) {
      this.state.replicas.recordOf(input).readersLeft -= 1;
    }
    this.onEnded(task, finalState);
  }

  /** Moves a task that has no live attempt to a final state. */
  end(task: TaskId, finalState: TaskState, reason: Reason, cause?: Attempt): void {
    this.endOne(task, finalState, reason, cause);
    this.failBroken();
  }

  private endOne(task: TaskId, finalState: TaskState, reason: Reason, cause?: Attempt): void {
    const { tasks, ready, outbox } = this.state;
    const spec = cause?.spec ?? tasks.spec(task);
    if (tasks.state(task) === TaskState.READY) {
      ready.withdraw(task);
    }
    this.history.insert(task, outbox.nowUs);
    tasks.move(task, finalState, reason, cause);
    this.letGo(task, finalState, spec);
    this.dependencies.taskEnded(task, finalState);
    const successor = isThrottled(spec) ? this.throttles.release(task, spec.array) : undefined;
    if (successor !== undefined) {
      this.makeReady(successor);
    }
  }

  private admit(task: TaskId, spec: TaskSpec): void {
    const { tasks } = this.state;
    const status = spec.after.length === 0 ? 'met' : this.dependencies.watch(task, spec);
    if (status !== 'met' && tasks.state(task) === TaskState.INITIAL) {
      tasks.move(task, TaskState.WAITING, 'dependency');
    }
    if (status !== 'waiting') {
      this.dependenciesSettled(task, status);
    }
  }

  private dependenciesSettled(task: TaskId, status: 'met' | 'broken'): void {
    const { tasks, settings } = this.state;
    const spec = tasks.spec(task);
    if (status === 'broken') {
      if (settings.brokenDependency === 'fail') {
        this.broken.push(task);
      }
    } else if (!isThrottled(spec) || this.throttles.admit(task, spec.array)) {
      this.makeReady(task);
    } else if (tasks.state(task) === TaskState.INITIAL) {
      tasks.move(task, TaskState.WAITING, 'throttle');
    }
  }

  private makeReady(task: TaskId): void {
    this.state.tasks.move(task, TaskState.READY, 'none');
    this.state.ready.enqueue(task);
  }

  private failBroken(): void {
    while (this.broken.size > 0) {
      this.endOne(this.broken.shift() as TaskId, TaskState.FAILED, 'dependency-failed');
    }
  }
}

function isThrottled(spec: TaskSpec): spec is TaskSpec & { array: NonNullable<TaskSpec['array']> } {
  return spec.array !== undefined && spec.array.throttle !== Infinity;
}
