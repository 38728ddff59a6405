import { NONE, type TaskId } from '../../src/protocol/ids.js';
import type { HeldSize } from '../../src/protocol/machine.js';
import type { Reason } from '../../src/protocol/reasons.js';
import type { TaskSpec } from '../../src/protocol/task.js';
import type { TaskState } from '../../src/protocol/task-state.js';
import { isFinal } from '../../src/protocol/task-state.js';
import { ByteColumn } from '../../src/support/columns.js';
import { RecordKind, reasonCode } from '../trace/record.js';
import type { ClientPlan, Workload } from '../workload/workload.js';
import { ComputationsDriver } from './batch/computations-driver.js';
import { BatchesDriver } from './batches-driver.js';
import { LoopsDriver } from './loops-driver.js';
import type { PlanDriver } from './plan-driver.js';
import type { World } from './world.js';

/** Keeps one submit's outputs small, whatever the size of a bag. */
const MAX_TASKS_PER_SUBMIT = 1024;

enum Progress {
  Unsubmitted,
  Submitted,
  Ended,
}

/** The tasks that have a submit time, by time and then as listed. */
function submissionOrder(workload: Workload): Int32Array {
  const order = new Int32Array(workload.taskCount);
  let count = 0;
  let latestUs = 0;
  let isSorted = true;
  for (let task = 0; task < workload.taskCount; task++) {
    const atUs = workload.submitUs(task);
    if (atUs !== NONE) {
      order[count++] = task;
      isSorted &&= atUs >= latestUs;
      latestUs = atUs;
    }
  }
  const timed = order.subarray(0, count);
  return isSorted ? timed : timed.sort((a, b) => workload.submitUs(a) - workload.submitUs(b) || a - b);
}

function driverFor(world: World, plan: ClientPlan): PlanDriver {
  switch (plan.kind) {
    case 'batches':
      return new BatchesDriver(world, plan);
    case 'loops':
      return new LoopsDriver(world, plan);
    case 'computations':
      return new ComputationsDriver(world, plan);
  }
}

/** The user's side: submits the workload to the manager, from the manager's own host. */
export class Client {
  private readonly workload: Workload;
  private readonly order: Int32Array;
  private submittedInOrder: number = 0;
  private drivers: readonly PlanDriver[] = [];
  private readonly progress: ByteColumn;
  private readonly cancelledEarly: Set<TaskId> = new Set();

  constructor(private readonly world: World) {
    this.workload = world.scenario.workload;
    this.progress = new ByteColumn(Progress.Unsubmitted, this.workload.taskCount);
    this.order = submissionOrder(this.workload);
  }

  start(): void {
    this.awaitNextSubmission();
    this.drivers = this.workload.plans.map((plan) => driverFor(this.world, plan));
    for (const driver of this.drivers) {
      driver.start();
    }
    for (const { task, atUs } of this.workload.cancels) {
      this.world.promise(atUs, () => this.cancel(task));
    }
  }

  taskEnded(task: TaskId, state: TaskState, reason: Reason): void {
    this.progress.set(task, Progress.Ended);
    this.driverOf(task)?.taskEnded(task, state, reason);
  }

  /** A task that is not submitted yet is cancelled as soon as it is. */
  cancel(task: TaskId): void {
    this.world.trace.add(RecordKind.CancelRequested, { task });
    if (this.driverOf(task)?.cancel?.(task)) {
      return;
    }
    if (this.progress.get(task) !== Progress.Unsubmitted) {
      this.world.manager.receive({ kind: 'cancel', task });
    } else {
      this.cancelledEarly.add(task);
    }
  }

  hasEnded(task: TaskId): boolean {
    return this.progress.get(task) === Progress.Ended;
  }

  shutDown(): void {
    for (const driver of this.drivers) {
      driver.shutDown?.();
    }
  }

  /** Records the move of a task that the manager has not been told of. */
  move(task: TaskId, from: TaskState, to: TaskState, reason: Reason): void {
    this.world.trace.add(RecordKind.Move, { task, detail: from, code: to, reason: reasonCode(reason) });
    if (isFinal(to)) {
      this.world.taskEnded(task, to, reason);
    }
  }

  sizes(): HeldSize[] {
    return this.drivers.flatMap((driver) => driver.sizes?.() ?? []);
  }

  private driverOf(task: TaskId): PlanDriver | undefined {
    const plans = this.workload.plans;
    for (let index = 0; index < plans.length; index++) {
      const { first, taskCount } = plans[index] as ClientPlan;
      if (task >= first && task < first + taskCount) {
        return this.drivers[index];
      }
    }
    return undefined;
  }

  private awaitNextSubmission(): void {
    const next = this.order[this.submittedInOrder];
    if (next !== undefined) {
      this.world.promise(this.workload.submitUs(next), this.submitDue);
    }
  }

  private readonly submitDue = (): void => {
    const { order, workload } = this;
    const isDue = (position: number): boolean =>
      position < order.length && workload.submitUs(order[position] as TaskId) <= this.world.engine.nowUs;
    while (isDue(this.submittedInOrder)) {
      const start = this.submittedInOrder;
      const first = order[start] as TaskId;
      let count = 1;
      while (order[start + count] === first + count && isDue(start + count)) {
        count += 1;
      }
      this.submittedInOrder += count;
      this.submit(first, count);
    }
    this.awaitNextSubmission();
  };

  /** Sends consecutive tasks, with one message for each run of like ones. */
  submit(from: TaskId, total: number, changes?: Partial<TaskSpec>): void {
    const { manager } = this.world;
    const end = from + total;
    for (let first = from; first < end; ) {
      const spec = this.workload.spec(first);
      const count = this.workload.countAlike(first, Math.min(end - first, MAX_TASKS_PER_SUBMIT));
      this.noteSubmitted(first, count, spec.cores * Math.max(1, spec.workers));
      manager.receive({ kind: 'submit', first, count, spec: changes ? { ...spec, ...changes } : spec });
      first += count;
    }
    for (let early = from; early < end && this.cancelledEarly.size > 0; early++) {
      if (this.cancelledEarly.delete(early)) {
        manager.receive({ kind: 'cancel', task: early });
      }
    }
  }

  private noteSubmitted(first: TaskId, count: number, cores: number): void {
    for (let task = first; task < first + count; task++) {
      this.progress.set(task, Progress.Submitted);
      this.world.recorder.submitted(task, cores);
    }
  }
}
