import type { HostId, TaskId } from '../../src/protocol/ids.js';
import { NONE } from '../../src/protocol/ids.js';
import { RecordKind } from '../trace/record.js';
import type { DraftRecord, Trace } from '../trace/trace.js';
import type { Uses } from './services.js';

/** A program names its own types of message. The world reads nothing else of one. */
export interface Typed {
  readonly kind: string;
}

/** What a program tells the transport about one family of its messages. */
export interface Channel<Message extends Typed> {
  /** Notes what the message is about, for the trace and for faults that select by task. It may give the type's code. */
  describe?(message: Message, record: DraftRecord): void;
  /** Sees the message arrive, even at a host that is paused or down. Returns false to discard it. */
  admit?(message: Message): boolean;
  /** Hears that a fault has lost it. */
  lose?(message: Message, cause: 'cut' | 'drop'): void;
}

/** A message of a system that names its own types. */
export interface OwnMessage extends Typed {
  readonly task: TaskId;
}

export function describeOwn(trace: Trace): (message: OwnMessage, record: DraftRecord) => void {
  return ({ kind, task }, record): void => {
    record.code = trace.ownTypeCode(kind);
    record.task = task;
  };
}

export interface Envelope {
  readonly from: HostId;
  readonly to: HostId;
  readonly task: TaskId;
  readonly message: Typed;
  readonly channel: Channel<Typed>;
}

/** Carries messages between hosts. They pay their route's latency and no bandwidth, and stay in order but for faults. */
export class Transport {
  constructor(private readonly world: Uses<'engine' | 'trace' | 'topology' | 'hosts' | 'interference'>) {}

  send<Message extends Typed>(from: HostId, to: HostId, message: Message, channel: Channel<Message> = {}): void {
    const { trace } = this.world;
    const record = trace.draft(RecordKind.Message);
    record.host = from;
    record.peer = to;
    channel.describe?.(message, record);
    if (record.code === NONE) {
      record.code = trace.labelCode(message.kind);
    }
    const envelope: Envelope = { from, to, task: record.task, message, channel };
    trace.commit(record);
    this.carry(envelope);
  }

  protected carry(envelope: Envelope): void {
    const { engine, topology, interference } = this.world;
    if (interference.isPossible) {
      interference.courier.carry(envelope, this.deliver);
    } else {
      engine.inLine(topology.latencyUs(envelope.from, envelope.to), this.deliver, envelope);
    }
  }

  protected readonly deliver = ({ to, message, channel }: Envelope): void => {
    if (channel.admit?.(message) ?? true) {
      this.world.hosts.get(to).receive(message);
    }
  };
}
