import type { TaskId } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import type { TaskState } from '../../../src/protocol/task-state.js';
import { isFinal } from '../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../src/support/columns.js';
import { mayCrashManager } from '../../scenario/faults/fault.js';
import type { ClientPlan, Workload } from '../../scenario/workload/workload.js';
import { RecordKind, reasonCode } from '../../trace/record.js';
import { recordSubmission } from '../../trace/recorders.js';
import type { Program } from '../host.js';
import type { Uses } from '../services.js';
import { ComputationsDriver } from './batch/computations-driver.js';
import { BatchesDriver } from './batches-driver.js';
import { LoopsDriver } from './loops-driver.js';
import type { RequestReceiver } from './manager-connection.js';
import { ManagerConnection } from './manager-connection.js';
import type { DriverClient, DriverSurroundings, PlanDriver } from './plan-driver.js';
import { type SubmissionOrder, submissionOrder } from './submission-order.js';
import type { WorkMeter } from './work-meter.js';

/** Keeps one submit's outputs small, whatever the size of a bag. */
const MAX_TASKS_PER_SUBMIT = 1024;

enum Progress {
  Unsubmitted,
  Submitted,
  Ended,
}

export type ClientInput =
  | { readonly kind: 'cancel'; readonly task: TaskId }
  | { readonly kind: 'shut-down' }
  | { readonly kind: 'manager-restarted' };

interface ClientSurroundings extends Omit<DriverSurroundings, 'client'>, Uses<'hosts'> {
  readonly meter: WorkMeter;
}

function driverFor(world: DriverSurroundings, plan: ClientPlan): PlanDriver {
  switch (plan.kind) {
    case 'batches':
      return new BatchesDriver(world, plan);
    case 'loops':
      return new LoopsDriver(world, plan);
    case 'computations':
      return new ComputationsDriver(world, plan);
  }
}

/** The user's side: submits the workload to the manager, and hears of each task's end. */
export class Client implements Program, DriverClient {
  readonly connection: ManagerConnection;
  private readonly workload: Workload;
  private readonly order: SubmissionOrder;
  private submittedInOrder: number = 0;
  private drivers: readonly PlanDriver[] = [];
  private readonly progress: ByteColumn;
  private readonly cancelledEarly: Set<TaskId> = new Set();

  constructor(
    private readonly world: ClientSurroundings,
    manager: RequestReceiver = world.hosts.manager,
  ) {
    const mayCrash = mayCrashManager(world.scenario.faults);
    this.connection = new ManagerConnection(manager, mayCrash, (task) => this.hasEnded(task));
    this.workload = world.scenario.workload;
    this.progress = new ByteColumn(Progress.Unsubmitted, this.workload.taskCount);
    this.order = submissionOrder(this.workload);
  }

  start(): void {
    this.awaitNextSubmission();
    this.drivers = this.workload.plans.map((plan) => driverFor({ client: this, ...this.world }, plan));
    for (const driver of this.drivers) {
      driver.start();
    }
    for (const { task, atUs } of this.workload.cancels) {
      this.world.external.at(atUs, () => this.cancel(task));
    }
  }

  receive(input: ClientInput): void {
    if (input.kind === 'cancel') {
      this.cancel(input.task);
    } else if (input.kind === 'manager-restarted') {
      this.connection.resend();
    } else if (input.kind === 'shut-down') {
      for (const driver of this.drivers) {
        driver.shutDown?.();
      }
    }
  }

  /** The client, or the manager, has put a task in a final state. The manager's own tasks do not count. */
  taskEnded(task: TaskId, state: TaskState, reason: Reason): void {
    const { engine, meter } = this.world;
    if (task >= this.workload.taskCount) {
      return;
    }
    engine.noteProgress();
    this.progress.set(task, Progress.Ended);
    this.driverOf(task)?.taskEnded(task, state, reason);
    meter.taskEnded();
    if (meter.endedTasks >= this.workload.taskCount) {
      engine.interrupt();
    }
  }

  /** A task that is not submitted yet is cancelled as soon as it is. */
  cancel(task: TaskId): void {
    this.world.trace.add(RecordKind.CancelRequested, { task });
    if (this.driverOf(task)?.cancel?.(task)) {
      return;
    }
    if (this.progress.get(task) !== Progress.Unsubmitted) {
      this.connection.send({ kind: 'cancel', task });
    } else {
      this.cancelledEarly.add(task);
    }
  }

  hasEnded(task: TaskId): boolean {
    return this.progress.get(task) === Progress.Ended;
  }

  /** Records the move of a task that the manager has not been told of. */
  move(task: TaskId, from: TaskState, to: TaskState, reason: Reason): void {
    this.world.trace.add(RecordKind.Move, { task, detail: from, code: to, reason: reasonCode(reason) });
    if (isFinal(to)) {
      this.taskEnded(task, to, reason);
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
    const next = this.order(this.submittedInOrder);
    if (next !== undefined) {
      this.world.external.at(this.workload.submitUs(next), this.submitDue);
    }
  }

  private readonly submitDue = (): void => {
    const { order, workload } = this;
    const isDue = (position: number): boolean => {
      const task = order(position);
      return task !== undefined && workload.submitUs(task) <= this.world.engine.nowUs;
    };
    while (isDue(this.submittedInOrder)) {
      const start = this.submittedInOrder;
      const first = order(start) as TaskId;
      let count = 1;
      while (order(start + count) === first + count && isDue(start + count)) {
        count += 1;
      }
      this.submittedInOrder += count;
      this.submit(first, count);
    }
    this.awaitNextSubmission();
  };

  /** Sends consecutive tasks, with one message for each run of like ones. */
  submit(from: TaskId, total: number, changes?: Partial<TaskSpec>): void {
    const end = from + total;
    for (let first = from; first < end; ) {
      const spec = this.workload.spec(first);
      const count = this.workload.countAlike(first, Math.min(end - first, MAX_TASKS_PER_SUBMIT));
      this.noteSubmitted(first, count, spec.cores * Math.max(1, spec.workers));
      this.connection.send({ kind: 'submit', first, count, spec: changes ? { ...spec, ...changes } : spec });
      first += count;
    }
    for (let early = from; early < end && this.cancelledEarly.size > 0; early++) {
      if (this.cancelledEarly.delete(early)) {
        this.connection.send({ kind: 'cancel', task: early });
      }
    }
  }

  private noteSubmitted(first: TaskId, count: number, cores: number): void {
    for (let task = first; task < first + count; task++) {
      this.progress.set(task, Progress.Submitted);
      recordSubmission(this.world.trace, task, cores);
    }
  }
}
