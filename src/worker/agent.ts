import type { FileId, TimerId } from '../protocol/ids.js';
import { NONE } from '../protocol/ids.js';
import type { Sink } from '../protocol/machine.js';
import type { Heartbeat, ToWorker } from '../protocol/messages.js';
import type { FileSpec } from '../protocol/task.js';
import type { WorkerInput, WorkerMachine, WorkerOutput } from '../protocol/worker-io.js';
import type { SeamFactory } from '../seams/context.js';
import { buildSeam } from '../seams/context.js';
import type { PeerConnections, TransferServer, WorkerCache, WorkerContext } from '../seams/worker.js';
import { Outbox } from '../support/outbox.js';
import { OutputList } from '../support/output-list.js';
import { Downloads } from './downloads.js';
import type { ExecutionOwner } from './executions.js';
import { Executions } from './executions.js';
import { FileCache } from './file-cache.js';
import { PeerTable } from './peer-table.js';
import { QueueingServer } from './queueing-server.js';
import type { WorkerSetup, WorkerState } from './state.js';
import { Uploads } from './uploads.js';

export interface WorkerSeams {
  readonly cache?: SeamFactory<WorkerCache, WorkerContext>;
  readonly transferServer?: SeamFactory<TransferServer, WorkerContext>;
  readonly peers?: SeamFactory<PeerConnections, WorkerContext>;
}

/** The program on each worker: it fetches inputs, runs attempts, serves files and reports to the manager. */
export class WorkerAgent implements WorkerMachine, ExecutionOwner {
  readonly outbox: Outbox<WorkerOutput> = new Outbox();
  private readonly executions: Executions;
  /** Of the latest manager that it has heard from. */
  private epoch: number = 0;
  private readonly incarnation: number;
  private maxIdleUs: number | undefined = undefined;
  private idleTimer: TimerId = NONE;
  // These are built on first use: most workers of a large run never move a file.
  private lazyState: WorkerState | undefined = undefined;
  private lazyDownloads: Downloads | undefined = undefined;
  private lazyUploads: Uploads | undefined = undefined;

  constructor(
    readonly setup: WorkerSetup,
    private readonly seams: WorkerSeams = {},
  ) {
    this.incarnation = setup.incarnation;
    this.executions = new Executions(this);
    // A part is built at once, so that it can refuse to start.
    if (seams.cache !== undefined) {
      this.lazyState = this.buildState();
    }
  }

  get cache(): WorkerCache {
    return this.state.cache;
  }

  step(input: WorkerInput, nowUs: number): readonly WorkerOutput[] {
    const list = new OutputList<WorkerOutput>(nowUs);
    this.stepInto(list, input);
    return list.outputs;
  }

  stepInto(sink: Sink<WorkerOutput>, input: WorkerInput): void {
    this.outbox.sink = sink;
    this.handle(input);
    if (this.maxIdleUs !== undefined) {
      this.watchIdleness(this.maxIdleUs);
    }
  }

  outputMade(output: FileSpec): void {
    this.lazyDownloads?.abandon(output.id);
    if (output.returned) {
      this.uploads.expectReturn(output.id);
    }
  }

  private handle(input: WorkerInput): void {
    switch (input.kind) {
      case 'process-exited':
        this.executions.processExited(input);
        break;
      case 'dispatch':
      case 'kill':
      case 'fetch':
      case 'evict':
      case 'upload':
      case 'ping':
        this.obey(input);
        break;
      case 'timer':
        this.outbox.fire(input.timer);
        break;
      case 'heartbeat-due':
        this.sendHeartbeat();
        break;
      case 'drain':
        this.executions.isDraining = true;
        this.exitWhenIdle(0);
        this.sendHeartbeat();
        break;
      case 'exit-when-idle':
        this.exitWhenIdle(input.idleUs);
        break;
      case 'get':
        this.uploads.request(input);
        break;
      case 'stream-sent':
        this.uploads.streamSent(input.transfer);
        break;
      case 'stream-started':
        this.downloads.streamStarted(input.transfer);
        break;
      case 'stream-ended':
        this.downloads.streamEnded(input);
        break;
      case 'endpoint-closed':
        this.downloads.endpointClosed(input.peer, input.endpoint);
        break;
      case 'queued':
      case 'refused':
      case 'not-found':
        this.downloads.answered(input);
        break;
      default:
        this.downloads.handshake(input);
    }
  }

  /** An order is void if it is for an earlier life of this worker, or from an earlier life of the manager. */
  private obey(order: ToWorker): void {
    const epoch = order.epoch ?? 0;
    if (order.incarnation !== this.incarnation || epoch < this.epoch) {
      return;
    }
    this.epoch = epoch;
    switch (order.kind) {
      case 'dispatch':
        this.executions.dispatch(order);
        break;
      case 'kill':
        this.executions.kill(order.attempt);
        break;
      case 'fetch':
        this.downloads.fetch(order);
        break;
      case 'evict':
        this.evict(order.file);
        break;
      case 'upload':
        this.uploads.toManager(order);
        break;
      case 'ping':
        this.sendHeartbeat();
    }
  }

  private get state(): WorkerState {
    this.lazyState ??= this.buildState();
    return this.lazyState;
  }

  private buildState(): WorkerState {
    const { outbox, setup } = this;
    const { settings, worker, incarnation } = setup;
    const context: WorkerContext = {
      settings,
      worker,
      incarnation,
      sendToPeer: (message): void => outbox.emit(message),
    };
    const cache = buildSeam(this.seams.cache, context, () => new FileCache());
    return { settings, worker, incarnation, outbox, context, cache };
  }

  private get downloads(): Downloads {
    this.lazyDownloads ??= new Downloads(
      this.state,
      buildSeam(this.seams.peers, this.state.context, () => new PeerTable(this.state.context)),
      (file) => this.executions.fileSettled(file),
    );
    return this.lazyDownloads;
  }

  private get uploads(): Uploads {
    const maxStreams = this.setup.settings.transfers.perSource;
    this.lazyUploads ??= new Uploads(
      this.state,
      buildSeam(this.seams.transferServer, this.state.context, () => new QueueingServer(maxStreams)),
    );
    return this.lazyUploads;
  }

  private evict(file: FileId): void {
    if (this.cache.status(file) === 'ready') {
      this.outbox.emit({ kind: 'delete-file', file });
    }
    this.cache.remove(file);
    this.lazyDownloads?.abandon(file);
    this.lazyUploads?.forgetReturn(file);
    this.executions.fileSettled(file);
  }

  private sendHeartbeat(): void {
    const { executions, epoch } = this;
    const { worker, incarnation, capacity, features } = this.setup;
    const cache = this.lazyState?.cache;
    const heartbeat: Heartbeat = {
      kind: 'heartbeat',
      worker,
      incarnation,
      sentAtUs: this.outbox.nowUs,
      capacity,
      features,
      draining: executions.isDraining,
      attempts: executions.live.list().map(({ dispatch: { task, attempt } }) => ({ task, attempt })),
      recentResults: executions.results.list(),
      files: cache?.list('ready') ?? [],
      awaitedFiles: cache?.list('awaited') ?? [],
      transfers: this.lazyDownloads?.transfers ?? [],
    };
    this.outbox.emit(epoch === 0 ? heartbeat : { epoch, ...heartbeat });
  }

  private exitWhenIdle(idleUs: number): void {
    this.maxIdleUs = Math.min(this.maxIdleUs ?? Infinity, idleUs);
    this.stopIdleTimer();
  }

  private watchIdleness(maxIdleUs: number): void {
    if (this.executions.live.size > 0 || this.lazyUploads?.owesManager) {
      this.stopIdleTimer();
    } else if (this.idleTimer === NONE) {
      this.idleTimer = this.outbox.after(maxIdleUs, () => this.outbox.emit({ kind: 'exit' }));
    }
  }

  private stopIdleTimer(): void {
    this.outbox.cancel(this.idleTimer);
    this.idleTimer = NONE;
  }
}
