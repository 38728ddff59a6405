import { type FileId, type HostId, MANAGER, NONE, type TransferId } from '../../src/protocol/ids.js';
import type { SendStream, StreamEnded, StreamStarted } from '../../src/protocol/machine.js';
import type { TransferFailure } from '../../src/protocol/reasons.js';
import type { FileSpec } from '../../src/protocol/task.js';
import { getOrCreate } from '../../src/support/maps.js';
import { type EventHandle, NO_EVENT } from '../engine/engine.js';
import { RecordKind, reasonCode } from '../trace/record.js';
import type { Flow } from './network/flow-network.js';
import type { Uses } from './services.js';

/** One end of a stream. It is gone once the host has ended or restarted. */
interface StreamEnd {
  readonly host: HostId;
  readonly incarnation: number;
}

interface Stream {
  readonly transfer: TransferId;
  readonly file: FileId;
  readonly bytes: number;
  readonly sender: StreamEnd;
  readonly receiver: StreamEnd;
  bytesLeft: number;
  /** `stalled` when a fault keeps the bytes from moving. */
  phase: 'travelling' | 'flowing' | 'stalled';
  hasBegun: boolean;
  flow: Flow | undefined;
  /** The arrival of its first byte, or its timeout while it is stalled. */
  event: EventHandle;
}

/** Carries files between hosts, as flows that share the links. */
export class Streams {
  private readonly active: Map<TransferId, Stream> = new Map();
  private readonly byHost: Map<HostId, Set<Stream>> = new Map();

  constructor(
    private readonly world: Uses<
      'engine' | 'trace' | 'scenario' | 'hosts' | 'topology' | 'network' | 'interference' | 'overheads'
    >,
  ) {}

  send(from: HostId, { transfer, file, to }: SendStream): void {
    const { engine, topology, scenario, interference, overheads } = this.world;
    if (this.active.has(transfer)) {
      return;
    }
    const bytes = (scenario.workload.files[file] as FileSpec).bytes;
    const stream: Stream = {
      transfer,
      file,
      bytes,
      sender: this.endAt(from),
      receiver: this.endAt(to),
      bytesLeft: bytes,
      phase: 'travelling',
      hasBegun: false,
      flow: undefined,
      event: NO_EVENT,
    };
    this.active.set(transfer, stream);
    this.streamsAt(from).add(stream);
    this.streamsAt(to).add(stream);
    this.record(RecordKind.TransferStarted, stream, 0);
    const travelUs = topology.latencyUs(from, to) + interference.lagUs(from, to);
    stream.event = engine.after(overheads.ofTransferUs() + travelUs, this.arrive, stream);
  }

  abort(transfer: TransferId): void {
    const stream = this.active.get(transfer);
    if (stream !== undefined) {
      this.end(stream, 'aborted');
    }
  }

  /** Stalls, resumes or ends the host's streams, after a change in its state or its reach. */
  hostChanged(host: HostId): void {
    for (const stream of [...(this.byHost.get(host) ?? [])]) {
      if (stream.phase !== 'travelling' && this.active.get(stream.transfer) === stream) {
        this.review(stream);
      }
    }
  }

  private readonly arrive = (stream: Stream): void => {
    stream.event = NO_EVENT;
    if (this.isThere(stream.sender) && !this.holds(stream.sender.host, stream.file)) {
      this.end(stream, 'not-found');
    } else {
      this.review(stream);
    }
  };

  private review(stream: Stream): void {
    const { sender, receiver } = stream;
    const isCut = this.world.interference.isCut(sender.host, receiver.host);
    const canMove = this.isActive(sender) && this.isActive(receiver) && !isCut;
    if (!this.isThere(stream.receiver)) {
      this.end(stream, 'peer-closed');
    } else if (canMove && stream.phase !== 'flowing') {
      this.flow(stream);
    } else if (!canMove && stream.phase !== 'stalled') {
      const { engine, scenario } = this.world;
      this.halt(stream);
      stream.phase = 'stalled';
      stream.event = engine.after(scenario.scheduler.transfers.idleTimeoutUs, this.timeOut, stream);
    }
  }

  private flow(stream: Stream): void {
    const { network, topology } = this.world;
    this.halt(stream);
    stream.phase = 'flowing';
    const route = topology.route(stream.sender.host, stream.receiver.host);
    stream.flow = network.start(route, stream.bytesLeft, () => {
      stream.flow = undefined;
      stream.bytesLeft = 0;
      this.end(stream, this.isRefused(stream.receiver.host) ? 'disk-full' : undefined);
    });
    if (!stream.hasBegun) {
      stream.hasBegun = true;
      this.tellReceiver(stream, { kind: 'stream-started', transfer: stream.transfer });
    }
  }

  private halt(stream: Stream): void {
    this.world.engine.cancel(stream.event);
    stream.event = NO_EVENT;
    if (stream.flow !== undefined) {
      stream.bytesLeft = Math.max(0, stream.bytesLeft - this.world.network.cancel(stream.flow));
      stream.flow = undefined;
    }
  }

  private readonly timeOut = (stream: Stream): void => {
    stream.event = NO_EVENT;
    this.end(stream, 'transfer-timeout');
  };

  private end(stream: Stream, failure: TransferFailure | undefined): void {
    const { transfer, file, sender, receiver } = stream;
    this.halt(stream);
    this.active.delete(transfer);
    this.streamsAt(sender.host).delete(stream);
    this.streamsAt(receiver.host).delete(stream);
    this.record(RecordKind.TransferEnded, stream, reasonCode(failure ?? 'success'));
    if (failure === undefined) {
      this.world.hosts.get(receiver.host).disk.store(file);
    }
    this.world.engine.after(0, this.tellSender, stream);
    if (failure !== 'aborted') {
      this.tellReceiver(stream, { kind: 'stream-ended', transfer, file, failure });
    }
  }

  /** An input from outside is on the manager from the start. */
  private holds(host: HostId, file: FileId): boolean {
    const { hosts, scenario } = this.world;
    return hosts.get(host).disk.has(file) || (host === MANAGER && scenario.workload.files[file]?.producer === NONE);
  }

  private isRefused(host: HostId): boolean {
    return host !== MANAGER && (this.world.hosts.worker(host).faults?.refusesWrite(host) ?? false);
  }

  private readonly tellSender = ({ sender, transfer }: Stream): void => {
    if (sender.host !== MANAGER && this.isThere(sender)) {
      this.world.hosts.get(sender.host).receive({ kind: 'stream-sent', transfer });
    }
  };

  private tellReceiver({ receiver }: Stream, input: StreamStarted | StreamEnded): void {
    if (this.isThere(receiver)) {
      this.world.hosts.get(receiver.host).receive(input);
    }
  }

  private endAt(host: HostId): StreamEnd {
    return { host, incarnation: this.world.hosts.get(host).incarnation };
  }

  private isThere(end: StreamEnd): boolean {
    const host = this.world.hosts.get(end.host);
    return host.isUp && host.incarnation === end.incarnation;
  }

  private isActive(end: StreamEnd): boolean {
    return this.isThere(end) && this.world.hosts.get(end.host).isActive;
  }

  private streamsAt(host: HostId): Set<Stream> {
    return getOrCreate(this.byHost, host, () => new Set<Stream>());
  }

  /** The end of a stream records the bytes that arrived. */
  private record(kind: RecordKind, stream: Stream, reason: number): void {
    const record = this.world.trace.draft(kind);
    record.id = stream.transfer;
    record.file = stream.file;
    record.host = stream.sender.host;
    record.peer = stream.receiver.host;
    record.reason = reason;
    record.value = kind === RecordKind.TransferStarted ? stream.bytes : Math.round(stream.bytes - stream.bytesLeft);
    this.world.trace.commit(record);
  }
}
