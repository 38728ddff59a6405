import type { HostId, TaskId } from '../../src/protocol/ids.js';
import { NONE } from '../../src/protocol/ids.js';
import { getOrCreate } from '../../src/support/maps.js';
import type { EventHandle } from '../engine/engine.js';
import { NO_EVENT } from '../engine/engine.js';
import type { RecordFields } from '../trace/trace.js';
import type { Host } from './host.js';
import type { Uses } from './services.js';
import type { Channel, OwnMessage } from './transport.js';
import { describeOwn } from './transport.js';

export type CloseCause = 'closed' | 'refused' | 'reset' | 'timeout';

/** `connection` is the number of the receiver's own end. */
export type ConnectionInput =
  | { readonly kind: 'connection'; readonly connection: number; readonly from: HostId; readonly port: number }
  | { readonly kind: 'connected'; readonly connection: number }
  | { readonly kind: 'data'; readonly connection: number; readonly type: string; readonly data: unknown }
  | { readonly kind: 'closed'; readonly connection: number; readonly cause: CloseCause };

interface End {
  readonly host: Host;
  /** The opener's is positive, and the other's is its negative. */
  readonly number: number;
  /** `lost` after a silent crash, of which the far end knows nothing. */
  state: 'unopened' | 'open' | 'closed' | 'lost';
  sentCount: number;
  takenCount: number;
  /** Those that have overtaken an earlier one, by position. */
  readonly early: Map<number, Segment>;
}

interface Connection {
  readonly opener: End;
  readonly acceptor: End;
  /** What a cut has lost, to be sent again when it heals. */
  readonly unsent: Segment[];
  timeoutEvent: EventHandle;
}

interface Segment extends OwnMessage {
  readonly connection: Connection;
  readonly to: End;
  readonly position: number;
  readonly input: ConnectionInput;
  /** For a message that means what ours of that type does. The checks must see it once, and so not when it is resent. */
  readonly about?: RecordFields | undefined;
  readonly isResent?: true;
}

function newEnd(host: Host, number: number, state: End['state']): End {
  return { host, number, state, sentCount: 0, takenCount: 0, early: new Map() };
}

function otherEnd({ opener, acceptor }: Connection, end: End): End {
  return end === opener ? acceptor : opener;
}

/**
 * Ordered, reliable connections over the transport, as TCP gives. None ever skips or repeats a message: a cut holds
 * messages up until the connection times out, and a dropped message resets it.
 */
export class Connections {
  /** A connection ends after so long without contact. */
  timeoutUs: number = Infinity;
  private readonly live: Map<number, Connection> = new Map();
  private readonly ports: Map<Host, Set<number>> = new Map();
  private readonly channel: Channel<Segment>;

  constructor(private readonly world: Uses<'engine' | 'trace' | 'hosts' | 'topology' | 'transport' | 'interference'>) {
    const describeAsOwn = describeOwn(world.trace);
    this.channel = {
      describe: (segment, record): void => {
        if (segment.about === undefined) {
          describeAsOwn(segment, record);
        } else {
          record.code = world.trace.labelCode(segment.kind);
          const fields = segment.isResent ? { code: world.trace.labelCode('resent') } : segment.about;
          Object.assign(record, fields, { task: segment.task });
        }
      },
      admit: (segment): boolean => {
        this.arrive(segment);
        return false;
      },
      lose: (segment, cause): void => this.lose(segment, cause),
    };
  }

  has(number: number): boolean {
    return this.live.has(number);
  }

  setListening(host: Host, port: number, isListening: boolean): void {
    getOrCreate(this.ports, host, () => new Set<number>())[isListening ? 'add' : 'delete'](port);
  }

  open(host: Host, number: number, to: HostId, port: number): void {
    const opener = newEnd(host, number, 'open');
    const acceptor = newEnd(this.world.hosts.get(to), -number, 'unopened');
    const connection: Connection = { opener, acceptor, unsent: [], timeoutEvent: NO_EVENT };
    this.live.set(number, connection);
    this.send(connection, opener, 'connection-open', { kind: 'connection', connection: -number, from: host.id, port });
  }

  /** For a connection that was made before the run began. Neither end is told. */
  establish(host: Host, number: number, to: HostId): void {
    const [opener, acceptor] = [newEnd(host, number, 'open'), newEnd(this.world.hosts.get(to), -number, 'open')];
    this.live.set(number, { opener, acceptor, unsent: [], timeoutEvent: NO_EVENT });
  }

  /** A connection that has ended takes nothing, and its program may not have heard so yet. */
  write(host: Host, number: number, type: string, data: unknown, task: TaskId, about?: RecordFields): void {
    this.withOpenEnd(host, number, (connection, end) => {
      this.send(
        connection,
        end,
        type,
        { kind: 'data', connection: -number, type, data: structuredClone(data) },
        task,
        about,
      );
    });
  }

  close(host: Host, number: number): void {
    this.withOpenEnd(host, number, (connection, end) => this.closeEnd(connection, end, 'closed'));
  }

  hostEnded(host: Host): void {
    this.ports.delete(host);
    for (const connection of [...this.live.values()]) {
      for (const end of [connection.opener, connection.acceptor]) {
        if (end.host === host && end.state === 'open' && host.endedSilently) {
          end.state = 'lost';
        } else if (end.host === host && end.state === 'open') {
          this.closeEnd(connection, end, 'closed');
        }
      }
    }
    this.reviewAll();
  }

  /** Call it when a cut begins or heals, or a host returns. */
  reviewAll(): void {
    for (const connection of [...this.live.values()]) {
      this.review(connection);
    }
  }

  /** Gives how to reset the connections between such hosts, or nothing if there are none. */
  prepareReset(isBetween: (from: HostId, to: HostId) => boolean): (() => void) | undefined {
    const hit = [...this.live.values()].filter(({ opener, acceptor }) => isBetween(opener.host.id, acceptor.host.id));
    const reset = (): void => {
      for (const connection of hit) {
        this.end(connection, 'reset');
      }
    };
    return hit.length === 0 ? undefined : reset;
  }

  private withOpenEnd(host: Host, number: number, act: (connection: Connection, end: End) => void): void {
    const connection = this.live.get(Math.abs(number));
    const end = number > 0 ? connection?.opener : connection?.acceptor;
    if (connection !== undefined && end?.host === host && end.state === 'open') {
      act(connection, end);
    }
  }

  private closeEnd(connection: Connection, end: End, cause: CloseCause): void {
    end.state = 'closed';
    this.send(connection, end, 'connection-close', { kind: 'closed', connection: -end.number, cause });
  }

  private send(
    connection: Connection,
    from: End,
    kind: string,
    input: ConnectionInput,
    task: TaskId = NONE,
    about?: RecordFields,
  ): void {
    this.transmit({ kind, task, connection, to: otherEnd(connection, from), position: from.sentCount++, input, about });
  }

  private transmit(segment: Segment): void {
    const { connection, to } = segment;
    this.world.transport.send(otherEnd(connection, to).host.id, to.host.id, segment, this.channel);
  }

  private lose(segment: Segment, cause: 'cut' | 'drop'): void {
    if (cause === 'drop') {
      this.resetSoon(segment.connection);
    } else {
      segment.connection.unsent.push(segment);
      this.review(segment.connection);
    }
  }

  private resetSoon(connection: Connection): void {
    const { engine, topology } = this.world;
    const latencyUs = topology.latencyUs(connection.opener.host.id, connection.acceptor.host.id);
    engine.after(latencyUs, () => this.end(connection, 'reset'), undefined);
  }

  private arrive(segment: Segment): void {
    const { connection, to, position } = segment;
    if (!this.isLive(connection) || position < to.takenCount) {
      return;
    }
    if (position === 0 && this.awaitsSilentHost(connection)) {
      this.lose(segment, 'cut');
      return;
    }
    to.early.set(position, segment);
    for (let next = to.early.get(to.takenCount); next !== undefined; next = to.early.get(to.takenCount)) {
      to.early.delete(to.takenCount++);
      this.take(next);
    }
  }

  private take({ connection, to, input }: Segment): void {
    if (input.kind === 'connection' && this.ports.get(to.host)?.has(input.port)) {
      to.state = 'open';
      this.send(connection, to, 'connection-accept', { kind: 'connected', connection: -to.number });
      to.host.receive(input);
    } else if (input.kind === 'connection') {
      this.closeEnd(connection, to, 'refused');
    } else if (input.kind === 'closed') {
      this.end(connection, input.cause);
    } else if (to.state === 'open') {
      to.host.receive(input);
    } else if (to.state === 'lost' && to.host.isUp) {
      this.resetSoon(connection);
    }
  }

  private review(connection: Connection): void {
    if (!this.isLive(connection)) {
      return;
    }
    const { engine, interference } = this.world;
    const { opener, acceptor } = connection;
    const [near, far] = [opener.host.id, acceptor.host.id];
    const isBlocked =
      interference.isCut(near, far) || interference.isCut(far, near) || this.awaitsSilentHost(connection);
    if (!isBlocked && opener.state !== 'lost' && acceptor.state !== 'lost') {
      engine.cancel(connection.timeoutEvent);
      connection.timeoutEvent = NO_EVENT;
    } else if (connection.timeoutEvent === NO_EVENT) {
      connection.timeoutEvent = engine.after(this.timeoutUs, this.timeOut, connection);
    }
    for (const segment of isBlocked ? [] : connection.unsent.splice(0)) {
      if (otherEnd(connection, segment.to).state !== 'lost') {
        this.transmit({ ...segment, isResent: true });
      }
    }
  }

  private awaitsSilentHost({ acceptor: { state, host } }: Connection): boolean {
    return state === 'unopened' && !host.isUp && host.endedSilently;
  }

  private readonly timeOut = (connection: Connection): void => {
    connection.timeoutEvent = NO_EVENT;
    this.end(connection, 'timeout');
  };

  private end(connection: Connection, cause: CloseCause): void {
    if (!this.isLive(connection)) {
      return;
    }
    this.live.delete(connection.opener.number);
    this.world.engine.cancel(connection.timeoutEvent);
    for (const end of [connection.opener, connection.acceptor].filter(({ state }) => state === 'open')) {
      end.state = 'closed';
      end.host.receive({ kind: 'closed', connection: end.number, cause });
    }
  }

  private isLive(connection: Connection): boolean {
    return this.live.get(connection.opener.number) === connection;
  }
}
