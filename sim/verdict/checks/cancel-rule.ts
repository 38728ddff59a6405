import { NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { formatDuration, toSeconds } from '../../input/text/quantities.js';
import { RecordKind, reasonCode, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { RunningProcesses } from './running-processes.js';
import type { Violations } from './violations.js';

/** A batch client that ends a computation for this reason admits that it could not stop the jobs. */
const UNANSWERED = reasonCode('unanswered');

interface StopOrder {
  readonly atUs: number;
  /** By this time the task's processes must have stopped, if no fault is in the way. */
  readonly deadlineUs: number;
  /** How much of the time up to the deadline is only for a busy manager. */
  readonly lagUs: number;
  readonly describe: () => string;
}

/** A process that ran past its deadline. */
interface Overrun {
  readonly task: TaskId;
  readonly worker: WorkerId;
  readonly nowUs: number;
  readonly order: StopOrder;
  /** Until when faults may have kept the worker from being told, or `NONE`. */
  readonly healedAtUs: number;
  /** How far the manager must have lagged, for a correct one to have let it happen. */
  readonly neededLagUs: number;
}

/** No process outlives its task's cancel by more than it takes to tell the worker. */
export class CancelRule {
  private lastGraceEndUs: number = NONE;
  /** Of those that a busy manager might excuse. */
  private worstInDoubt: Overrun | undefined = undefined;
  private readonly orders: Map<TaskId, StopOrder> = new Map();
  private readonly running: RunningProcesses;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    const { trace, computations } = ledger;
    this.running = new RunningProcesses();
    trace.on(RecordKind.ProcessStarted, ({ task, host }) => this.running.started(task, host));
    trace.on(RecordKind.ProcessEnded, (record) => this.processEnded(record));
    trace.on(RecordKind.CancelRequested, (record) => this.requested(record));
    trace.onCode(RecordKind.Move, TaskState.CANCELLED, (record) => this.ended(record));
    trace.onCode(RecordKind.Move, TaskState.FAILED, (record) => {
      if (computations.jobsOf(record.task) !== undefined && record.reason !== UNANSWERED) {
        this.ended(record);
      }
    });
    trace.on(RecordKind.End, ({ timeUs }) => {
      this.checkStillRunning(timeUs);
      this.settleDoubt();
    });
  }

  /** The run must last until this time for its cancels to be judged: past their grace, and past any fault's excuse. */
  get lastDeadlineUs(): number {
    const { tasks, workers, facts } = this.ledger;
    if (this.lastGraceEndUs === NONE || tasks.runningProcesses === 0) {
      return this.lastGraceEndUs;
    }
    const excusedUntilUs = Math.max(this.lastGraceEndUs, workers.latestHealedAtUs + 1);
    return Math.min(excusedUntilUs, this.lastGraceEndUs + facts.stallThresholdUs) + facts.managerLagUs;
  }

  private processEnded(record: TraceRecord): void {
    this.running.ended(record.task, record.host);
    if (this.orders.size > 0) {
      this.check(record.task, record.host, record.timeUs);
    }
  }

  /** Catches a scheduler that ignores the request. A computation's cancel takes as long as its commands do. */
  private requested({ task, timeUs }: TraceRecord): void {
    const { facts, computations, tasks } = this.ledger;
    if (computations.jobsOf(task) === undefined && tasks.submitUs.get(task) !== NONE) {
      const describe = (): string => `Its cancel was requested at ${formatDuration(timeUs)}`;
      const lagUs = facts.managerLagUs;
      this.order(task, { atUs: timeUs, deadlineUs: timeUs + lagUs + facts.cancelGraceUs, lagUs, describe });
    }
  }

  private ended({ task, timeUs, code: state }: TraceRecord): void {
    const { facts, computations, names } = this.ledger;
    const jobs = computations.jobsOf(task);
    const subject = jobs === undefined ? 'It' : `Its computation ${names.task(task)}`;
    const describe = (): string => `${subject} was counted ${TaskState[state]} at ${formatDuration(timeUs)}`;
    const lagUs = jobs === undefined ? 0 : facts.managerLagUs;
    const deadlineUs = timeUs + facts.cancelGraceUs + lagUs;
    this.lastGraceEndUs = Math.max(this.lastGraceEndUs, timeUs + facts.cancelGraceUs + 1);
    for (const stopped of jobs ?? [task]) {
      this.order(stopped, { atUs: timeUs, deadlineUs, lagUs, describe });
    }
  }

  private order(task: TaskId, order: StopOrder): void {
    if (order.deadlineUs < (this.orders.get(task)?.deadlineUs ?? Infinity)) {
      this.orders.set(task, order);
    }
  }

  private checkStillRunning(nowUs: number): void {
    for (const task of this.orders.keys()) {
      for (const worker of this.running.workersOf(task)) {
        this.check(task, worker, nowUs);
      }
    }
  }

  private check(task: TaskId, worker: WorkerId, nowUs: number): void {
    const { facts, workers } = this.ledger;
    const order = this.orders.get(task);
    const { healedAtUs, isPaused, isReachable } = workers.status(worker);
    if (order === undefined || nowUs <= order.deadlineUs - order.lagUs || isPaused || !isReachable) {
      return;
    }
    const pastGraceUs = nowUs > order.deadlineUs ? Infinity : nowUs - (order.deadlineUs - order.lagUs);
    const pastFaultUs = healedAtUs === NONE ? Infinity : nowUs - healedAtUs;
    const overrun = { task, worker, nowUs, order, healedAtUs, neededLagUs: Math.min(pastGraceUs, pastFaultUs) };
    if (overrun.neededLagUs > facts.managerLagUs) {
      this.report(overrun);
    } else if (overrun.neededLagUs > (this.worstInDoubt?.neededLagUs ?? 0)) {
      this.worstInDoubt = overrun;
    }
  }

  /** A manager cannot lag by more than all the time that it was busy, which is known only at the end. */
  private settleDoubt(): void {
    if (this.worstInDoubt !== undefined && this.worstInDoubt.neededLagUs > this.ledger.samples.totalBusyUs) {
      this.report(this.worstInDoubt);
    }
  }

  private report({ task, worker, nowUs, order, healedAtUs }: Overrun): void {
    const { names } = this.ledger;
    const late = formatDuration(nowUs - order.atUs);
    const excuse =
      healedAtUs < order.atUs
        ? 'and no fault kept that worker from being told'
        : `and a fault lost or held up that worker's messages. By ${formatDuration(healedAtUs)} a heartbeat had shown the attempt, or could have been asked for`;
    this.violations.report(
      'ran-after-cancel',
      task,
      nowUs,
      `${names.task(task)} still ran on ${names.host(worker)} ${late} after its cancel.`,
      { worker: names.host(worker), lateSeconds: toSeconds(nowUs - order.atUs) },
      [`${order.describe()}, ${excuse}.`],
    );
  }
}
