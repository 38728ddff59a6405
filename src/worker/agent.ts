import { type FileId, NONE, type TimerId } from '../protocol/ids.js';
import type { Sink } from '../protocol/machine.js';
import type { Dispatch, ToWorker } from '../protocol/messages.js';
import type { FileSpec } from '../protocol/task.js';
import type { ProcessExited, WorkerInput, WorkerMachine, WorkerOutput } from '../protocol/worker-io.js';
import { buildSeam, type SeamFactory } from '../seams/context.js';
import type { PeerConnections, TransferServer, WorkerCache, WorkerContext } from '../seams/worker.js';
import { Outbox } from '../support/outbox.js';
import { OutputList } from '../support/output-list.js';
import { Downloads } from './downloads.js';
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
export class WorkerAgent extends Executions implements WorkerMachine {
  private maxIdleUs: number | undefined = undefined;
  private idleTimer: TimerId = NONE;
  // These are built on first use: most workers of a large run never move a file or set a timer.
  private lazyState: WorkerState | undefined = undefined;
  private lazyDownloads: Downloads | undefined = undefined;
  private lazyUploads: Uploads | undefined = undefined;

  constructor(
    setup: WorkerSetup,
    private readonly seams: WorkerSeams = {},
  ) {
    super(setup);
    // A part is built at once, so that it can refuse to start.
    if (seams.cache !== undefined) {
      this.lazyState = this.buildState();
    }
  }

  step(input: WorkerInput, nowUs: number): readonly WorkerOutput[] {
    const list = new OutputList<WorkerOutput>(nowUs);
    this.stepInto(list, input);
    return list.outputs;
  }

  stepInto(sink: Sink<WorkerOutput>, input: WorkerInput): void {
    if (sink !== this.sink) {
      this.useSink(sink);
    }
    this.handle(input);
    if (this.maxIdleUs !== undefined) {
      this.watchIdleness(this.maxIdleUs);
    }
  }

  protected get state(): WorkerState {
    this.lazyState ??= this.buildState();
    return this.lazyState;
  }

  private useSink(sink: Sink<WorkerOutput>): void {
    this.sink = sink;
    if (this.lazyState !== undefined) {
      this.lazyState.outbox.sink = sink;
    }
  }

  private buildState(): WorkerState {
    const { settings, worker, incarnation, capacity, features, startupUs, outputWriteUs } = this.setup;
    const outbox = new Outbox<WorkerOutput>();
    outbox.sink = this.sink;
    const context: WorkerContext = {
      settings,
      worker,
      incarnation,
      sendToPeer: (message): void => outbox.emit(message),
    };
    const cache = buildSeam(this.seams.cache, context, () => new FileCache());
    return { settings, worker, incarnation, capacity, features, startupUs, outputWriteUs, outbox, context, cache };
  }

  private handle(input: WorkerInput): void {
    if (input.kind === 'process-exited') {
      this.processExited(input);
    } else if (input.kind !== 'dispatch') {
      this.handleRarer(input);
    } else if (input.incarnation === this.incarnation) {
      this.dispatch(input);
    }
  }

  private handleRarer(input: Exclude<WorkerInput, Dispatch | ProcessExited>): void {
    switch (input.kind) {
      case 'kill':
      case 'fetch':
      case 'evict':
      case 'upload':
      case 'ping':
        if (input.incarnation === this.incarnation) {
          this.obey(input);
        }
        break;
      case 'timer':
        this.state.outbox.fire(input.timer);
        break;
      case 'heartbeat-due':
        this.sendHeartbeat();
        break;
      case 'drain':
        this.isDraining = true;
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

  private obey(order: Exclude<ToWorker, Dispatch>): void {
    switch (order.kind) {
      case 'kill':
        this.kill(order.attempt);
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

  private get downloads(): Downloads {
    this.lazyDownloads ??= new Downloads(
      this.state,
      buildSeam(this.seams.peers, this.state.context, () => new PeerTable(this.state.context)),
      (file) => this.fileSettled(file),
    );
    return this.lazyDownloads;
  }

  private get uploads(): Uploads {
    const maxStreams = this.state.settings.transfers.perSource;
    this.lazyUploads ??= new Uploads(
      this.state,
      buildSeam(this.seams.transferServer, this.state.context, () => new QueueingServer(maxStreams)),
    );
    return this.lazyUploads;
  }

  protected outputMade(output: FileSpec): void {
    this.lazyDownloads?.abandon(output.id);
    if (output.returned) {
      this.uploads.expectReturn(output.id);
    }
  }

  private evict(file: FileId): void {
    const { cache, outbox } = this.state;
    if (cache.status(file) === 'ready') {
      outbox.emit({ kind: 'delete-file', file });
    }
    cache.remove(file);
    this.lazyDownloads?.abandon(file);
    this.lazyUploads?.forgetReturn(file);
    this.fileSettled(file);
  }

  private sendHeartbeat(): void {
    const { worker, incarnation, capacity, features } = this.setup;
    const cache = this.lazyState?.cache;
    this.sink.emit({
      kind: 'heartbeat',
      worker,
      incarnation,
      sentAtUs: this.sink.nowUs,
      capacity,
      features,
      draining: this.isDraining,
      attempts: this.attempts,
      recentResults: this.recentResults,
      files: cache?.list('ready') ?? [],
      awaitedFiles: cache?.list('awaited') ?? [],
      transfers: this.lazyDownloads?.transfers ?? [],
    });
  }

  private exitWhenIdle(idleUs: number): void {
    this.maxIdleUs = Math.min(this.maxIdleUs ?? Infinity, idleUs);
    this.stopIdleTimer();
  }

  private watchIdleness(maxIdleUs: number): void {
    const outbox = this.state.outbox;
    if (this.attemptCount > 0 || this.lazyUploads?.owesManager) {
      this.stopIdleTimer();
    } else if (this.idleTimer === NONE) {
      this.idleTimer = outbox.after(maxIdleUs, () => outbox.emit({ kind: 'exit' }));
    }
  }

  private stopIdleTimer(): void {
    this.state.outbox.cancel(this.idleTimer);
    this.idleTimer = NONE;
  }
}
