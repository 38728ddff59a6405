import { createHmac, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import type { HostId } from '../../../../../src/protocol/ids.js';
import { afterReading } from '../machine/clock.js';

const LOOPBACK = '127.0.0.1';
export const MAX_UNPROVEN_CONNECTIONS = 256;
const GREETING_WAIT_MS = 10_000;

/** Where one incarnation of a host listens. */
export interface Address {
  readonly host: HostId;
  readonly incarnation: number;
  readonly port: number;
}

/** What a connection that carries a file says of it. */
export interface Cargo {
  readonly transfer: number;
  readonly file: number;
  /** Negative if the sender does not have the file after all. */
  readonly bytes: number;
}

export interface Greeting {
  readonly from: Address;
  /** Undefined on a connection for messages. */
  readonly cargo: Cargo | undefined;
}

const CLAIM_BYTES = 6 * Float64Array.BYTES_PER_ELEMENT;
const PROOF_BYTES = 32;
const GREETING_BYTES = CLAIM_BYTES + PROOF_BYTES;

function encodeClaim({ from, cargo }: Greeting): Buffer {
  const { transfer = Number.NaN, file = 0, bytes = 0 } = cargo ?? {};
  return Buffer.from(Float64Array.of(from.host, from.incarnation, from.port, transfer, file, bytes).buffer);
}

function decodeClaim(claim: Buffer): Greeting {
  const [host = 0, incarnation = 0, port = 0, transfer = 0, file = 0, bytes = 0] = new Float64Array(
    Uint8Array.from(claim).buffer,
  );
  return { from: { host, incarnation, port }, cargo: Number.isNaN(transfer) ? undefined : { transfer, file, bytes } };
}

/**
 * A host's port on loopback. A connection opens with a greeting of fixed size that is signed with the run's secret.
 * The signature names the receiver, so it is of no use to whoever takes over a dead worker's port.
 */
export class Gate {
  address: Address;
  private readonly server: Server = createServer({ noDelay: true }, (socket) => this.screen(socket));
  private readonly sockets: Set<Socket> = new Set();
  /** Oldest first. */
  private readonly unproven: Set<Socket> = new Set();

  /** `admit` gets the socket paused, just past the greeting. */
  constructor(
    private readonly secret: Uint8Array,
    owner: Omit<Address, 'port'>,
    private readonly admit: (socket: Socket, greeting: Greeting) => void,
  ) {
    this.address = { ...owner, port: 0 };
  }

  async open(): Promise<void> {
    await once(this.server.listen(0, LOOPBACK), 'listening');
    // A connection that cannot be accepted, for want of descriptors, is no reason to stop listening.
    this.server.on('error', () => undefined);
    this.address = { ...this.address, port: (this.server.address() as AddressInfo).port };
  }

  dial(to: Address, cargo?: Cargo): Socket {
    const socket = connect({ host: LOOPBACK, port: to.port, noDelay: true });
    const claim = encodeClaim({ from: this.address, cargo });
    this.keep(socket);
    socket.write(Buffer.concat([claim, this.sign(claim, to)]));
    return socket;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) {
      socket.destroy();
    }
  }

  private sign(claim: Buffer, { host, incarnation }: Address): Buffer {
    return createHmac('sha256', this.secret).update(`${host} ${incarnation} `).update(claim).digest();
  }

  private keep(socket: Socket): void {
    this.sockets.add(socket);
    // A `close` follows every error, and that is what the socket's user acts on.
    socket.on('error', () => undefined);
    socket.on('close', () => this.sockets.delete(socket));
  }

  /** The run's own hosts greet at once, so dropping the oldest keeps silent strangers from locking them out. */
  private screen(socket: Socket): void {
    this.keep(socket);
    this.unproven.add(socket);
    if (this.unproven.size > MAX_UNPROVEN_CONNECTIONS) {
      const oldest = this.unproven.values().next().value as Socket;
      this.unproven.delete(oldest);
      oldest.destroy();
    }
    const stopWaiting = afterReading(GREETING_WAIT_MS, () => socket.destroy());
    const settle = (): void => {
      stopWaiting();
      this.unproven.delete(socket);
    };
    let received = Buffer.alloc(0);
    const collect = (chunk: Buffer): void => {
      received = Buffer.concat([received, chunk]);
      if (received.length >= GREETING_BYTES) {
        settle();
        socket.pause().off('data', collect);
        this.judge(socket, received);
      }
    };
    socket.on('data', collect).on('close', settle);
  }

  private judge(socket: Socket, received: Buffer): void {
    const claim = received.subarray(0, CLAIM_BYTES);
    if (!timingSafeEqual(received.subarray(CLAIM_BYTES, GREETING_BYTES), this.sign(claim, this.address))) {
      socket.destroy();
      return;
    }
    socket.unshift(received.subarray(GREETING_BYTES));
    this.admit(socket, decodeClaim(claim));
  }
}
