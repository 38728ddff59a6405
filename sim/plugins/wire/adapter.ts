import type { ManagerSetup } from '../../../src/manager/manager.js';
import { type FileId, MANAGER, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { ManagerInput, ManagerMachine, ManagerOutput } from '../../../src/protocol/manager-io.js';
import type { Download, Heartbeat, Submit } from '../../../src/protocol/messages.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { InputError } from '../../input/input-error.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import type { GaugeRecorder } from '../../trace/gauges.js';
import { VERSION } from '../../version.js';
import { readPolicy } from '../declared-policy.js';
import { excerpt } from '../excerpt.js';
import type { PluginCalls } from '../plugin-calls.js';
import type { Roster } from '../roster.js';
import { checkHasStep, checkList } from '../shapes.js';
import { describeHeartbeat, describeJoin, describeNewResult, describeSetup } from './describe-input.js';
import { describeTask } from './describe-task.js';
import { Names } from './names.js';
import { Orders } from './orders.js';
import { PROTOCOL_VERSION, type Scheduler, type SchedulerInput, type SchedulerSetup } from './protocol.js';

/** Symbols, so that no method of a user's scheduler is taken for one. */
export const RELEASE: unique symbol = Symbol('release');
export const STEP_ALL: unique symbol = Symbol('step all');

/** A scheduler that may hold something, such as a process, until its run is over. */
export interface OpenScheduler extends Scheduler {
  [RELEASE]?(): void;
  /** The outputs of each input, for less than it costs to ask for them one by one. */
  [STEP_ALL]?(inputs: readonly SchedulerInput[]): readonly unknown[];
}

export type OpenSchedulerFactory = (setup: SchedulerSetup) => OpenScheduler;

/** Makes a manager of a user's scheduler, which speaks the protocol of `protocol.ts`. */
export class WireAdapter implements ManagerMachine {
  private readonly scheduler: OpenScheduler;
  private readonly names: Names;
  private readonly orders: Orders;
  private readonly uploadedFiles: Set<FileId> = new Set();
  private readonly batchesResults: boolean;
  /** The results that wait for the pass. */
  private batch: SchedulerInput[] = [];
  private outputs: ManagerOutput[] = [];

  /** A manager whose work takes time has done with one result before it hears the next. */
  constructor(
    create: OpenSchedulerFactory,
    setup: ManagerSetup,
    private readonly roster: Roster,
    private readonly calls: PluginCalls,
    takesTime: boolean,
    gauges?: GaugeRecorder,
  ) {
    this.names = new Names(roster);
    this.orders = new Orders(roster, this.names, { emit: (output): void => void this.outputs.push(output) }, gauges);
    this.scheduler = create(describeSetup(setup));
    checkHasStep(this.scheduler);
    this.batchesResults = this.scheduler.batchesResults === true && !takesTime;
    const { protocol = PROTOCOL_VERSION } = this.scheduler;
    if (protocol !== PROTOCOL_VERSION) {
      this.close();
      const problem = `the scheduler speaks protocol ${excerpt(protocol)}, but clustersim ${VERSION} only ${PROTOCOL_VERSION}`;
      throw new InputError(problem, 'See docs/schedulers.md, or upgrade clustersim.');
    }
  }

  readPolicy(): SchedulerPolicy {
    try {
      return readPolicy(this.scheduler.policy ?? {});
    } catch (error) {
      this.close();
      throw error;
    }
  }

  step(input: ManagerInput, nowUs: number): readonly ManagerOutput[] {
    this.outputs = [];
    if (input.kind === 'result') {
      this.orders.moves.attemptEnded(input.task, input.attempt, input.outcome);
    }
    if (this.batchesResults && input.kind === 'result') {
      this.batch.push(describeNewResult(input, this.names, nowUs));
    } else if (this.batch.length > 0 && input.kind === 'pass') {
      this.batch.push({ kind: 'pass', nowUs });
      this.tellBatch();
    } else {
      this.tellBatch();
      this.orders.nowUs = nowUs;
      this.handle(input);
    }
    return this.outputs;
  }

  sizes(): readonly HeldSize[] {
    return [...this.orders.sizes.values()];
  }

  close(): void {
    this.scheduler[RELEASE]?.();
  }

  private handle(input: ManagerInput): void {
    const { names, orders } = this;
    const { nowUs } = orders;
    switch (input.kind) {
      case 'pass':
        this.tell({ kind: 'pass', nowUs });
        break;
      case 'submit':
        this.submit(input);
        break;
      case 'cancel':
        this.tell({ kind: 'cancel', task: names.task(input.task), nowUs });
        break;
      case 'result':
        this.tell(describeNewResult(input, names, nowUs));
        break;
      case 'heartbeat':
        this.heartbeat(input);
        break;
      case 'worker-closed':
      case 'worker-silent':
        this.lose(input.worker, input.incarnation, input.kind === 'worker-closed' ? 'closed' : 'silent');
        break;
      case 'worker-heard':
        if (!orders.connections.isOpen(input.worker)) {
          this.outputs.push({ kind: 'ping', worker: input.worker, incarnation: input.incarnation });
        }
        break;
      case 'timer': {
        const timer = orders.timers.fire(input.timer);
        if (timer !== undefined) {
          this.tell({ kind: 'timer', timer, nowUs });
        }
        break;
      }
      case 'download':
        this.serve(input);
        break;
      case 'stored':
      case 'fetch-failed': {
        const [worker, transfer, file] = [names.host(input.worker), input.transfer, names.file(input.file)];
        if (input.kind === 'stored') {
          this.tell({ kind: 'stored', worker, transfer, file, nowUs });
        } else {
          const peer = input.peer !== NONE && { peer: names.host(input.peer) };
          this.tell({ kind: 'fetch-failed', worker, transfer, file, cause: input.cause, ...peer, nowUs });
        }
        break;
      }
      case 'stream-started':
        this.tell({ kind: 'upload-started', transfer: input.transfer, nowUs });
        break;
      case 'stream-ended': {
        const { transfer, file, failure } = input;
        if (failure === undefined) {
          this.uploadedFiles.add(file);
        }
        this.tell({ kind: 'upload-ended', transfer, file: names.file(file), ...(failure && { failure }), nowUs });
      }
    }
  }

  private tell(input: SchedulerInput): void {
    this.answering(input, input.nowUs, () => this.carryOut(this.scheduler.step(input)));
  }

  private tellBatch(): void {
    const { scheduler, batch: inputs } = this;
    if (inputs[0] === undefined) {
      return;
    }
    this.batch = [];
    const answers = this.answering({ kind: 'batch', inputs }, inputs[0].nowUs, () => scheduler[STEP_ALL]?.(inputs));
    for (const [position, input] of inputs.entries()) {
      this.answering(input, input.nowUs, () =>
        this.carryOut(answers === undefined ? scheduler.step(input) : answers[position]),
      );
    }
  }

  /** What the action throws, or a hang in it, is put down to this input. */
  private answering<Value>(input: object, nowUs: number, action: () => Value): Value {
    const { calls } = this;
    const { host: outerHost, input: outerInput } = calls;
    calls.host = MANAGER;
    calls.input = input;
    calls.nowUs = nowUs;
    this.orders.nowUs = nowUs;
    try {
      return action();
    } catch (thrown) {
      throw calls.blame(thrown);
    } finally {
      calls.host = outerHost;
      calls.input = outerInput;
    }
  }

  private carryOut(outputs: unknown): void {
    checkList(outputs, '"step"');
    for (const output of outputs) {
      this.orders.carryOut(output);
    }
  }

  /** Tasks that wait for one each of another array are not alike once their dependencies are spelled out. */
  private submit({ first, count, spec }: Submit): void {
    const { names, orders } = this;
    const groupSize = spec.after.some(({ paired }) => paired) ? 1 : count;
    for (let start = first; start < first + count; start += groupSize) {
      const tasks: string[] = [];
      for (let task = start; task < start + groupSize; task++) {
        orders.specs.set(task, spec);
        tasks.push(names.introduceTask(task));
      }
      const described = describeTask(start, spec, names);
      const throttle = described.throttle === undefined ? 'none' : 'throttle';
      const hold = described.after === undefined ? throttle : 'dependency';
      this.tell({ kind: 'submit', tasks, spec: described, nowUs: orders.nowUs });
      for (let task = start; task < start + groupSize; task++) {
        if (orders.moves.state(task) === TaskState.INITIAL) {
          orders.moves.report(task, hold === 'none' ? TaskState.READY : TaskState.WAITING, hold, NONE);
        }
      }
    }
  }

  private heartbeat(heartbeat: Heartbeat): void {
    const { names } = this;
    const { connections, nowUs } = this.orders;
    const { worker: id, incarnation } = heartbeat;
    if (incarnation < connections.incarnationOf(id)) {
      return;
    }
    this.lose(id, incarnation - 1, 'closed');
    if (!connections.isOpen(id)) {
      connections.open(id, incarnation);
      this.outputs.push({ kind: 'worker-belief', worker: id, belief: 'joined' });
      this.tell(describeJoin(heartbeat, names, nowUs));
    }
    for (const { task, attempt, outcome } of heartbeat.recentResults) {
      this.orders.moves.attemptEnded(task, attempt, outcome);
    }
    this.tell(describeHeartbeat(heartbeat, names, nowUs));
  }

  private lose(worker: WorkerId, upToIncarnation: number, cause: 'closed' | 'silent'): void {
    if (this.orders.connections.closeUpTo(worker, upToIncarnation)) {
      this.outputs.push({ kind: 'worker-belief', worker, belief: cause });
      this.tell({ kind: 'worker-lost', worker: this.names.host(worker), cause, nowUs: this.orders.nowUs });
    }
  }

  /** A request for a file that the manager lacks goes unanswered, and the worker's fetch times out. */
  private serve({ worker, transfer, file }: Download): void {
    if (this.roster.workload.files[file]?.producer === NONE || this.uploadedFiles.has(file)) {
      this.outputs.push({ kind: 'send-stream', transfer, file, to: worker });
    }
  }
}
