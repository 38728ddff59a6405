import { truncateSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { type HostId, MANAGER, NONE, type TransferId } from '../../../../../src/protocol/ids.js';
import type { SendStream } from '../../../../../src/protocol/machine.js';
import type { TransferFailure } from '../../../../../src/protocol/reasons.js';
import { RecordKind, reasonCode } from '../../../../trace/record.js';
import type { PublicPart } from '../../../../world/services.js';
import type { Streams } from '../../../../world/streams.js';
import { FileExchange } from '../net/file-exchange.js';
import type { Address, Cargo } from '../net/gate.js';
import type { StreamClosed, StreamNews, StreamOpened } from '../protocol.js';
import type { LiveWorld } from './live-world.js';

/** Moves the manager's own files, and keeps the record of all streams from what their two ends report. */
export class LiveStreams implements PublicPart<Streams> {
  private exchange: FileExchange | undefined = undefined;
  /** The latest word on each stream that is under way. */
  private readonly active: Map<TransferId, StreamOpened> = new Map();
  /** Those whose receiver spoke first, as it does when the sender is paused in between. */
  private readonly openedByReceiver: Set<TransferId> = new Set();

  constructor(private readonly world: LiveWorld) {}

  get activeCount(): number {
    return this.active.size;
  }

  /** Makes the files that start on the manager. They hold zeros. */
  open(): void {
    const { world } = this;
    const { site, scenario, arrivals } = world;
    for (const { id, bytes } of scenario.workload.files.filter(({ producer }) => producer === NONE)) {
      writeFileSync(site.store.pathOf(id), '');
      truncateSync(site.store.pathOf(id), Math.ceil(bytes));
    }
    this.exchange = new FileExchange({
      gate: site.gate,
      store: site.store,
      idleTimeoutUs: scenario.scheduler.transfers.idleTimeoutUs,
      addressOf: (host): Address | undefined =>
        world.worker(host).isUp ? world.worker(host).process?.address : undefined,
      report: (news): void => arrivals.add(() => this.enter(MANAGER, news)),
      tell: (input): void => arrivals.add(() => world.hosts.manager.receive(input)),
      sent: (): void => undefined,
    });
  }

  send(_manager: HostId, stream: SendStream): void {
    this.exchange?.send(stream);
  }

  receive(socket: Socket, from: HostId, cargo: Cargo): void {
    this.exchange?.receive(socket, from, cargo);
  }

  abort(transfer: TransferId): void {
    this.exchange?.abort(transfer);
  }

  /** A receiver that has begun may still get a dead sender's last bytes, and so is left to say how it ended. */
  hostChanged(host: HostId): void {
    for (const stream of this.isUp(host) ? [] : [...this.active.values()]) {
      if (stream.to === host || (stream.from === host && stream.side === 'sender')) {
        this.close(stream, 'peer-closed', 0);
      }
    }
  }

  enter(reporter: HostId, news: StreamNews): void {
    if (news.kind === 'stream-opened') {
      this.opened(news);
    } else {
      this.closed(reporter, news);
    }
  }

  private isUp(host: HostId): boolean {
    return this.world.hosts.get(host).isUp;
  }

  private opened(stream: StreamOpened): void {
    const { transfer, bytes } = stream.cargo;
    if (stream.side === 'sender' && this.openedByReceiver.delete(transfer)) {
      return;
    }
    if (!this.active.has(transfer)) {
      this.record(RecordKind.TransferStarted, stream, 0, Math.max(0, bytes));
      if (stream.side === 'receiver') {
        this.openedByReceiver.add(transfer);
      }
    }
    this.active.set(transfer, stream);
    this.hostChanged(stream.to);
  }

  private closed(reporter: HostId, { transfer, failure, bytes, stored = NONE }: StreamClosed): void {
    const stream = this.active.get(transfer);
    const isReceiversToEnd = stream?.side === 'receiver' && reporter !== stream.to && failure !== 'aborted';
    if (stream !== undefined && !isReceiversToEnd) {
      this.close(stream, failure, bytes);
    }
    if (stored !== NONE) {
      this.world.hosts.get(reporter).disk.store(stored);
    }
  }

  private close(stream: StreamOpened, failure: TransferFailure | undefined, bytes: number): void {
    this.active.delete(stream.cargo.transfer);
    this.record(RecordKind.TransferEnded, stream, reasonCode(failure ?? 'success'), bytes);
  }

  private record(kind: RecordKind, { from, to, cargo }: StreamOpened, reason: number, value: number): void {
    this.world.trace.add(kind, { id: cargo.transfer, file: cargo.file, host: from, peer: to, reason, value });
  }
}
