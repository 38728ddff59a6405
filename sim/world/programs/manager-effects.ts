import type { AttemptId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { ManagerOutput, ManagerSink } from '../../../src/protocol/manager-io.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { ManagerOutputList } from '../../../src/support/output-list.js';
import { RecordKind, reasonCode } from '../../trace/record.js';
import { recordBelief } from '../../trace/recorders.js';
import type { ManagerSurroundings } from './manager-program.js';

/** Carries out the manager's outputs, each once the work that came before it has been paid for in time. */
export class ManagerEffects implements ManagerSink {
  /** Whether time must pass before the manager can go on. */
  owesTime: boolean = false;
  isFree: boolean = false;
  /** Still set after an exception if it came from the world, and so is no fault of the scheduler. */
  isApplying: boolean = false;
  /** Less than a microsecond is carried over. */
  private owedUs: number = 0;
  private backlog: ManagerOutputList = new ManagerOutputList(0);
  private released: number = 0;

  constructor(private readonly world: ManagerSurroundings) {}

  get nowUs(): number {
    return this.world.engine.nowUs;
  }

  get owedWholeUs(): number {
    return Math.floor(this.owedUs);
  }

  chargeInput(): void {
    this.owe(this.world.meter.chargeInput());
  }

  /** The time that was owed has passed. */
  payAndRelease(): void {
    const outputs = this.backlog.outputs;
    this.owedUs -= this.owedWholeUs;
    this.owesTime = false;
    while (this.released < outputs.length && !this.owesTime) {
      this.emit(outputs[this.released++] as ManagerOutput);
    }
    if (this.released > 0 && this.released === outputs.length) {
      this.backlog = new ManagerOutputList(0);
      this.released = 0;
    }
  }

  work(label: string, steps: number): void {
    if (this.owesTime) {
      this.backlog.work(label, steps);
    } else if (!this.isFree) {
      this.owe(this.world.meter.charge(label, steps));
    }
  }

  move(
    task: TaskId,
    from: TaskState,
    to: TaskState,
    attempt: AttemptId,
    worker: WorkerId,
    reason: Reason,
    triesLeft: number,
  ): void {
    if (this.owesTime) {
      this.backlog.move(task, from, to, attempt, worker, reason, triesLeft);
      return;
    }
    const world = this.world;
    this.isApplying = true;
    const record = world.trace.draft(RecordKind.Move);
    record.task = task;
    record.id = attempt;
    record.host = worker;
    record.detail = from;
    record.code = to;
    record.reason = reason === 'none' ? 0 : reasonCode(reason);
    record.value = triesLeft;
    world.trace.commit(record);
    if (to !== TaskState.RUNNING) {
      world.allocations.stoppedRunning(task);
    }
    if (isFinal(to)) {
      world.client.taskEnded(task, to, reason);
    }
    this.isApplying = false;
  }

  emit(output: ManagerOutput): void {
    if (this.owesTime) {
      this.backlog.emit(output);
      return;
    }
    this.isApplying = true;
    this.apply(output);
    this.isApplying = false;
  }

  private owe(timeUs: number): void {
    if (timeUs > 0) {
      this.owedUs += timeUs;
      this.owesTime = this.owedUs >= 1;
    }
  }

  private apply(output: ManagerOutput): void {
    const world = this.world;
    switch (output.kind) {
      case 'dispatch':
        world.allocations.dispatched(output);
        world.messages.toWorker(output);
        break;
      case 'kill':
      case 'fetch':
      case 'evict':
      case 'upload':
      case 'ping':
        world.messages.toWorker(output);
        break;
      case 'move':
        this.move(output.task, output.from, output.to, output.attempt, output.worker, output.reason, output.triesLeft);
        break;
      case 'work':
        this.work(output.label, output.steps);
        break;
      case 'set-timer':
      case 'cancel-timer':
        world.hosts.manager.timers.apply(output);
        break;
      case 'disk-append':
        world.hosts.manager.disk.append(output.entry);
        break;
      case 'disk-sync':
        world.hosts.manager.disk.sync();
        break;
      case 'send-stream':
        world.streams.send(MANAGER, output);
        break;
      case 'abort-stream':
        world.streams.abort(output.transfer);
        break;
      default:
        recordBelief(world.trace, output);
    }
  }
}
