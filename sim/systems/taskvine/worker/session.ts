import type { FileId } from '../../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { Download, FetchFailed, Stored } from '../../../../src/protocol/messages.js';
import type { FileSpec } from '../../../../src/protocol/task.js';
import type { WorkerInput } from '../../../../src/protocol/worker-io.js';
import { Fifo } from '../../../../src/support/fifo.js';
import type { WorkerSurroundings } from '../../../world/programs/worker-program.js';
import type { Uses } from '../../../world/services.js';
import type { WorkerHost } from '../../../world/worker-host.js';
import type { Dialect } from '../dialect.js';
import type { Send, WireOrder, WireReport } from '../wire/messages.js';
import { aliveLines, fileLine, noSuchFileLine } from '../wire/worker-lines.js';
import type { AgentNews } from './agent.js';
import { Agent } from './agent.js';
import { WorkerFiles } from './worker-files.js';
import { WorkerTasks } from './worker-tasks.js';

/** What the workers of one run share. */
export interface VineWorkerSurroundings
  extends Omit<WorkerSurroundings, 'introduce'>,
    Uses<'connections' | 'endpoints'> {
  readonly dialect: Dialect;
  readonly mostFetches: number;
  readonly deadUrls: ReadonlySet<FileId>;
  /** Gives a connection's number. */
  nextConnection(): number;
}

/** How a session ends of its own accord. */
export type SessionEnd = 'exit' | 'release' | 'failure';

/** A worker's state for one connection to the manager. When that ends, a real worker drops its tasks and its files. */
export class Session {
  end: SessionEnd | undefined = undefined;
  private readonly agent: Agent;
  private readonly files: WorkerFiles;
  private readonly tasks: WorkerTasks;
  private readonly orders: Fifo<WireOrder> = new Fifo();
  /** The `put` or `get` under way. The worker has one thread, and does nothing else meanwhile. */
  private busyWith: WireOrder | undefined = undefined;

  private putSinceUs: number = NONE;

  constructor(
    private readonly world: VineWorkerSurroundings,
    private readonly host: WorkerHost,
    private readonly send: Send<WireReport>,
  ) {
    const { workload } = world.scenario;
    this.agent = new Agent(world, host);
    const common = { ...world, clock: world.engine, agent: this.agent, send };
    this.files = new WorkerFiles({ ...common, files: workload.files });
    this.tasks = new WorkerTasks({ ...common, workload, host, files: this.files });
  }

  get isIdle(): boolean {
    return this.tasks.isEmpty && this.busyWith === undefined;
  }

  takeOrder(message: WireOrder): void {
    this.orders.push(message);
    this.carryOn();
  }

  takeFromHost(input: WorkerInput): void {
    const { busyWith } = this;
    if (input.kind === 'stream-sent' && input.transfer === busyWith?.transfer) {
      this.send('file', { zeros: this.bytesOf(busyWith.file) });
      this.busyWith = undefined;
    }
    this.agent.receive(input);
    this.carryOn();
  }

  /** Stops all that it has started, on a host that stays up. */
  clearUp(): void {
    const { world, host, agent } = this;
    for (const process of host.processes.list()) {
      world.processes.kill(host, process.id);
    }
    for (const file of [...this.files.ids, this.busyWith?.file ?? NONE]) {
      agent.evict(file);
      host.disk.delete(file);
    }
    world.streams.abort(this.busyWith?.transfer ?? NONE);
    host.timers.cancelAll();
    for (const { peer, endpoint } of world.endpoints.of(host.id)) {
      world.endpoints.close(host.id, peer, endpoint);
    }
    this.close();
  }

  close(): void {
    this.agent.close();
  }

  private carryOn(): void {
    const { news } = this.agent;
    // Any other line would land in the middle of the file.
    while (this.end === undefined && this.busyWith?.order.kind !== 'get') {
      if (news.size > 0) {
        this.hear(news.shift() as AgentNews);
        continue;
      }
      this.tasks.report();
      if (this.busyWith !== undefined || this.orders.size === 0) {
        return;
      }
      this.obey(this.orders.shift() as WireOrder);
    }
  }

  private obey(message: WireOrder): void {
    const { order, file, transfer } = message;
    switch (order.kind) {
      case 'task':
        this.tasks.take(order, message);
        break;
      case 'kill':
        this.tasks.kill(message);
        break;
      case 'send_results':
        this.tasks.answerRequestForResults();
        break;
      case 'puturl':
        this.files.request(order, file, transfer);
        break;
      case 'unlink':
        this.files.unlink(file);
        break;
      case 'put':
        this.busyWith = message;
        this.putSinceUs = this.world.engine.nowUs;
        this.agent.fetch(file, transfer, MANAGER);
        break;
      case 'get':
        this.sendFile(message, order.name);
        break;
      case 'check':
        this.send('heartbeat', { text: aliveLines(this.host, this.tasks.lastVineId) });
        break;
      default:
        this.end = order.kind;
    }
  }

  private sendFile(message: WireOrder, name: string): void {
    const { file, transfer } = message;
    if (this.files.status(file) !== 'ready') {
      this.send('file', { text: noSuchFileLine(name) });
      return;
    }
    this.busyWith = message;
    this.send('file', { text: fileLine(name, this.bytesOf(file), this.world.engine.nowUs) });
    this.world.streams.send(this.host.id, { kind: 'send-stream', transfer, file, to: MANAGER });
  }

  private hear(news: AgentNews): void {
    if (news.kind === 'started') {
      this.tasks.started(news.attempt);
    } else if (news.kind === 'result') {
      this.tasks.ended(news);
    } else if (news.kind === 'heartbeat') {
      return;
    } else if (news.transfer === this.busyWith?.transfer) {
      this.hearOfPut(news, this.busyWith);
    } else if (news.kind === 'download') {
      this.download(news);
    } else if (news.kind === 'stored') {
      this.files.fetched(news.file);
    } else {
      this.files.failed(news.file, news.cause, news.peer);
    }
  }

  private hearOfPut(news: Download | Stored | FetchFailed, put: WireOrder): void {
    const { order, transfer } = put;
    if (news.kind === 'download') {
      this.download(news);
      // The connection is there already, so no timeout for making one applies.
      this.agent.receive({ kind: 'stream-started', transfer });
    } else if (news.kind === 'stored' && order.kind === 'put') {
      this.files.received(order, put, this.putSinceUs);
      this.busyWith = undefined;
    } else {
      this.end = 'failure';
    }
  }

  private download({ transfer, file }: Download): void {
    this.world.streams.send(MANAGER, { kind: 'send-stream', transfer, file, to: this.host.id });
  }

  private bytesOf(file: FileId): number {
    return (this.world.scenario.workload.files[file] as FileSpec).bytes;
  }
}
