import { join } from 'node:path';
import type { WorkerId } from '../../../../../src/protocol/ids.js';
import type { WorkerInput, WorkerMachine, WorkerOutput } from '../../../../../src/protocol/worker-io.js';
import { InputError } from '../../../../input/input-error.js';
import { explainSystemError } from '../../../../input/node/system-error.js';
import { SchedulerFault } from '../../../../scenario/part-error.js';
import type { WorkerConfig } from '../../../../scenario/scenario.js';
import { WorkerHost } from '../../../../world/worker-host.js';
import type { News, Order } from '../protocol.js';
import type { LiveWorld } from './live-world.js';
import { WorkerProcess } from './worker-process.js';

/** An output of the agent in the worker's own process. */
interface Reported {
  readonly kind: 'reported';
  readonly output: WorkerOutput;
}

/**
 * A worker whose agent runs in a process of its own. Inputs go out to that process, and what it reports is entered
 * here as a simulated worker's outputs are, so that faults and the trace treat the two alike.
 */
export class RemoteWorker extends WorkerHost {
  /** The latest incarnation's, which may still be starting. */
  process: WorkerProcess | undefined = undefined;
  /** How many timers its agent has set. */
  timerCount: number = 0;
  private phase: 'none' | 'starting' | 'ready' = 'none';
  private isWanted: boolean = false;
  private ordersTaken: number = 0;
  /** What it reported before it counted as up, or just before it was paused. */
  private held: News[] = [];

  constructor(
    private readonly live: LiveWorld,
    id: WorkerId,
    config: WorkerConfig,
  ) {
    super(live, id, config);
  }

  get isStarting(): boolean {
    return this.phase === 'starting';
  }

  /** Whether it has acted on all that it was sent. */
  get isCaughtUp(): boolean {
    return this.ordersTaken === this.process?.ordersSent;
  }

  /** Starts a process, which counts as up once it is ready and `start` has been called. */
  launch(): void {
    const { live, id, config } = this;
    const { site, arrivals, scenario } = live;
    const incarnation = this.incarnation + 1;
    const { capacity, features } = config;
    this.process?.kill();
    this.phase = 'starting';
    this.held = [];
    const process: WorkerProcess = new WorkerProcess(
      {
        secret: site.secret,
        manager: site.gate.address,
        folder: join(site.folder.path, `worker-${id}-${incarnation}`),
        setup: {
          settings: scenario.scheduler,
          worker: id,
          incarnation,
          capacity,
          features,
          startupUs: 0,
          outputWriteUs: 0,
        },
        epochUs: arrivals.epochUs,
        parts: live.workerParts,
        asksToRelay: live.interference.isPossible,
      },
      {
        reported: ({ atUs, news }): void => arrivals.add(() => this.hear(process, news), atUs),
        closed: (cause): void => arrivals.add(() => this.closed(process, cause)),
      },
    );
    this.process = process;
  }

  override start(): void {
    if (this.isUp) {
      return;
    }
    this.isWanted = true;
    if (this.phase === 'none') {
      this.launch();
    } else if (this.phase === 'ready') {
      this.phase = 'none';
      this.isWanted = false;
      super.start();
      this.release();
    }
  }

  override end(event: 'crashed' | 'exited', isSilent: boolean): void {
    this.held = [];
    if (isSilent) {
      this.process?.fallSilent();
    } else {
      this.process?.kill();
      this.live.announce({ host: this.id, incarnation: this.incarnation, port: 0 });
    }
    super.end(event, isSilent);
  }

  send(order: Order): void {
    if (this.isUp) {
      this.process?.send(order);
    }
  }

  protected override resume(): void {
    super.resume();
    this.release();
  }

  /** Enters the reports that were held back. */
  private release(): void {
    for (const news of this.held.splice(0)) {
      this.hear(this.process, news);
    }
  }

  /** Stands in for the agent: it passes inputs on to the process, and gives out what that reports. */
  buildProxy(): WorkerMachine {
    const { live } = this;
    const process = this.process as WorkerProcess;
    this.ordersTaken = 0;
    process.send({ kind: 'begin', epochUs: live.arrivals.epochUs as number });
    live.introduceToPeers(process);
    const forward = (input: WorkerInput | Reported): WorkerOutput[] => {
      if (input.kind === 'reported') {
        return [input.output];
      }
      // The process keeps its own beat.
      if (input.kind !== 'heartbeat-due') {
        const program = input.kind === 'dispatch' ? live.processes.programFor(this, input) : undefined;
        process.send({ kind: 'input', input, program });
      }
      return [];
    };
    return { step: forward };
  }

  /** The last words of a worker that has been ended are lost with it. */
  private hear(process: WorkerProcess | undefined, news: News): void {
    if (process !== this.process || (!this.isUp && this.phase === 'none')) {
      return;
    }
    if (news.kind === 'broke') {
      throw news.isBadInput ? new InputError(news.text) : new Error(`${this.config.name} broke down: ${news.text}`);
    }
    if (news.kind === 'ready') {
      this.phase = 'ready';
      if (this.isWanted) {
        this.start();
      }
    } else if (this.isActive) {
      this.enter(news);
    } else {
      this.held.push(news);
      if (news.kind === 'start-process') {
        // It was born as the pause began, and may have missed the signal.
        process?.signal('SIGSTOP');
      }
    }
  }

  private enter(news: Exclude<News, { kind: 'broke' | 'ready' }>): void {
    const { live } = this;
    switch (news.kind) {
      case 'status':
        this.ordersTaken = news.ordersTaken;
        this.timerCount = news.timers;
        break;
      case 'process-exited':
        live.processes.exited(this, news);
        break;
      case 'stream-opened':
      case 'stream-closed':
        live.streams.enter(this.id, news);
        break;
      case 'exit':
        this.receive<Reported>({ kind: 'reported', output: news });
        // It is sent only if the worker is still up.
        this.send({ kind: 'stay' });
        break;
      case 'threw':
        live.errors.report(this.id, new SchedulerFault(news.text, news.error));
        break;
      default:
        this.receive<Reported>({ kind: 'reported', output: news });
    }
  }

  private closed(process: WorkerProcess, cause: Error | undefined): void {
    const isPresent = process === this.process;
    if (isPresent && this.phase !== 'none') {
      const hint = 'Check that the machine has the memory and the processes to spare.';
      throw cause === undefined
        ? new InputError(`the process of ${this.config.name} ended as it started`, hint)
        : explainSystemError(cause, 'start a worker', this.config.name);
    }
    if (isPresent && this.isUp) {
      this.end('crashed', false);
    }
    this.live.liveness.connectionClosed(this.id, process.incarnation);
  }
}
