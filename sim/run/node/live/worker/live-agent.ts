import type { Socket } from 'node:net';
import type { WorkerInput, WorkerMachine, WorkerOutput } from '../../../../../src/protocol/worker-io.js';
import { Fifo } from '../../../../../src/support/fifo.js';
import { InputError } from '../../../../input/input-error.js';
import { explainSystemError } from '../../../../input/node/system-error.js';
import { blamePart } from '../../../../plugins/node/stray-errors.js';
import { describeSchedulerError, programErrorOf } from '../../../../scenario/part-error.js';
import { monotonicUs, timerMs } from '../machine/clock.js';
import { FileExchange } from '../net/file-exchange.js';
import { FileStore } from '../net/file-store.js';
import { readFrames, writeFrame } from '../net/frames.js';
import { type Address, Gate, type Greeting } from '../net/gate.js';
import type { Briefing, News, Order, Report } from '../protocol.js';
import { type AgentParts, loadAgentParts } from './agent-parts.js';
import { PeerLinks } from './peer-links.js';
import { RealTimers } from './real-timers.js';
import { TaskRunner } from './task-runner.js';

/** Hosts the worker agent under the real clock. It reports each thing before any peer can learn of it. */
export class LiveAgent {
  private readonly gate: Gate;
  private readonly store: FileStore;
  private readonly peers: PeerLinks;
  private readonly exchange: FileExchange;
  private readonly tasks: TaskRunner;
  private readonly inbox: Fifo<WorkerInput> = new Fifo();
  private readonly timers: RealTimers = new RealTimers(
    () => this.nowUs,
    (timer) => this.receive({ kind: 'timer', timer }),
  );
  private manager: Socket | undefined = undefined;
  private parts: AgentParts | undefined = undefined;
  /** Undefined once it has thrown. */
  private machine: WorkerMachine | undefined = undefined;
  private epochUs: number | undefined;
  private ordersTaken: number = 0;
  private isStepping: boolean = false;
  /** After an exit, inputs wait until this process is ended or told to stay. */
  private isLeaving: boolean = false;
  private isStatusDue: boolean = false;

  constructor(private readonly briefing: Briefing) {
    const { secret, setup, folder, manager } = briefing;
    const owner = { host: setup.worker, incarnation: setup.incarnation };
    this.epochUs = briefing.epochUs;
    this.gate = new Gate(secret, owner, (socket, greeting) => this.admit(socket, greeting));
    this.store = new FileStore(folder);
    this.peers = new PeerLinks(this.gate, this.receive);
    this.tasks = new TaskRunner(folder, this.store, (exited) => {
      this.report(exited);
      this.receive(exited);
    });
    this.exchange = new FileExchange({
      gate: this.gate,
      store: this.store,
      idleTimeoutUs: setup.settings.transfers.idleTimeoutUs,
      addressOf: (host): Address | undefined => (host === manager.host ? manager : this.peers.addressOf(host)),
      report: (news): void => this.report(news),
      tell: this.receive,
      sent: (transfer): void => this.receive({ kind: 'stream-sent', transfer }),
    });
  }

  async start(): Promise<void> {
    await this.gate.open();
    this.manager = this.gate.dial(this.briefing.manager).on('close', () => process.exit());
    readFrames<Order>(this.manager, (order) => this.obey(order));
    const parts = await loadAgentParts(this.briefing);
    this.parts = parts;
    this.machine = this.attempt(() => parts.build());
    this.receive({ kind: 'heartbeat-due' });
    this.report({ kind: 'ready' });
  }

  breakDown(thrown: unknown): void {
    const error = explainSystemError(blamePart(thrown), 'run a worker', this.briefing.folder);
    const isBadInput = error instanceof InputError;
    const text = isBadInput ? error.message : String((error as Error).stack ?? error);
    this.machine = undefined;
    if (this.manager === undefined) {
      process.stderr.write(`${text}\n`, () => process.exit(1));
    }
    this.report({ kind: 'broke', text, isBadInput });
  }

  private get nowUs(): number {
    return this.epochUs === undefined ? 0 : monotonicUs() - this.epochUs;
  }

  private report(news: News, atUs: number = this.nowUs): void {
    if (this.manager !== undefined) {
      writeFrame(this.manager, { atUs, news } satisfies Report);
    }
  }

  private admit(socket: Socket, { from, cargo }: Greeting): void {
    if (cargo === undefined) {
      this.peers.accept(socket, from);
    } else {
      this.exchange.receive(socket, from.host, cargo);
    }
  }

  private obey(order: Order): void {
    this.ordersTaken += 1;
    this.awaitStatus();
    switch (order.kind) {
      case 'begin':
        this.epochUs = order.epochUs;
        setInterval(this.receive, timerMs(this.briefing.setup.settings.heartbeat.intervalUs / 1000), {
          kind: 'heartbeat-due',
        });
        break;
      case 'input':
        if (order.input.kind === 'dispatch' && order.program !== undefined) {
          this.tasks.programs.set(order.input.attempt, order.program);
        }
        this.receive(order.input);
        break;
      case 'stay':
        this.isLeaving = false;
        this.takeInputs();
        break;
      case 'peer':
        this.peers.learn(order.address);
        break;
      case 'relay':
        this.peers.send(order.message);
    }
  }

  /** An output may lead at once to another input, which waits until the step is over. */
  private readonly receive = (input: WorkerInput): void => {
    this.inbox.push(input);
    this.takeInputs();
  };

  private takeInputs(): void {
    if (this.isStepping) {
      return;
    }
    this.isStepping = true;
    while (this.inbox.size > 0 && !this.isLeaving) {
      const next = this.inbox.shift() as WorkerInput;
      for (const output of this.attempt(() => this.machine?.step(next, this.nowUs)) ?? []) {
        this.apply(output);
      }
    }
    this.isStepping = false;
    this.awaitStatus();
  }

  private attempt<Result>(action: () => Result): Result | undefined {
    try {
      return this.parts?.watched(action);
    } catch (error) {
      this.machine = undefined;
      this.report({ kind: 'threw', text: describeSchedulerError(error), error: programErrorOf(error) });
      return undefined;
    }
  }

  private apply(output: WorkerOutput): void {
    switch (output.kind) {
      case 'set-timer':
      case 'cancel-timer':
        this.timers.apply(output);
        return;
      case 'send-stream':
        this.exchange.send(output);
        return;
      case 'abort-stream':
        this.exchange.abort(output.transfer);
        return;
      case 'start-process':
        this.tasks.start(output.dispatch);
        break;
      case 'stop-process':
        this.tasks.stop(output.attempt);
        break;
      case 'delete-file':
        this.store.remove(output.file);
        break;
      case 'exit':
        this.isLeaving = true;
    }
    this.report(output);
    if ('to' in output && !this.briefing.asksToRelay) {
      this.peers.send(output);
    }
  }

  /** Once in a turn of the event loop, the manager's process is told whether anything is pending here. */
  private awaitStatus(): void {
    if (!this.isStatusDue) {
      this.isStatusDue = true;
      setImmediate(() => {
        this.isStatusDue = false;
        this.report({ kind: 'status', ordersTaken: this.ordersTaken, timers: this.timers.size });
      });
    }
  }
}
