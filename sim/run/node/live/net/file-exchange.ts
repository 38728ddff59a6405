import { closeSync, createReadStream, openSync, rmSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { type HostId, NONE, type TransferId } from '../../../../../src/protocol/ids.js';
import type { SendStream, StreamEnded, StreamStarted } from '../../../../../src/protocol/machine.js';
import type { TransferFailure } from '../../../../../src/protocol/reasons.js';
import { timerMs } from '../machine/clock.js';
import type { StreamNews } from '../protocol.js';
import { type FileStore, READ_ONLY_MODE } from './file-store.js';
import type { Address, Cargo, Gate } from './gate.js';

interface ExchangeHost {
  readonly gate: Gate;
  readonly store: FileStore;
  readonly idleTimeoutUs: number;
  addressOf(host: HostId): Address | undefined;
  /** What really happened, for the trace. */
  report(news: StreamNews): void;
  /** What the host's machine learns of a file that comes in. */
  tell(input: StreamStarted | StreamEnded): void;
  sent(transfer: TransferId): void;
}

type EndStream = (failure: TransferFailure | undefined) => void;

/** Sends and receives one host's files, each over a connection of its own. */
export class FileExchange {
  private readonly active: Map<TransferId, EndStream> = new Map();

  constructor(private readonly host: ExchangeHost) {}

  send({ transfer, file, to }: SendStream): void {
    const { host } = this;
    if (this.active.has(transfer)) {
      return;
    }
    const cargo: Cargo = { transfer, file, bytes: host.store.sizeOf(file) ?? NONE };
    const address = host.addressOf(to);
    host.report({ kind: 'stream-opened', side: 'sender', from: host.gate.address.host, to, cargo });
    // Only the receiver knows of success. It reports that before it hangs up, and the first word counts.
    const finish: EndStream = (failure) => {
      host.report({ kind: 'stream-closed', transfer, failure, bytes: 0 });
      host.sent(transfer);
    };
    if (address === undefined) {
      setImmediate(finish, 'peer-closed');
      return;
    }
    const socket = host.gate.dial(address, cargo).resume();
    this.watch(transfer, socket, finish);
    if (cargo.bytes > 0) {
      const source = createReadStream('', { fd: openSync(host.store.pathOf(file), 'r'), end: cargo.bytes - 1 });
      source.on('error', () => socket.destroy()).pipe(socket, { end: false });
      socket.on('close', () => source.destroy());
    }
  }

  receive(socket: Socket, from: HostId, cargo: Cargo): void {
    const { host } = this;
    const { transfer, file, bytes } = cargo;
    if (this.active.has(transfer)) {
      socket.destroy();
      return;
    }
    const path = host.store.scratchPath();
    const descriptor = openSync(path, 'wx', READ_ONLY_MODE);
    let receivedBytes = 0;
    const end = this.watch(transfer, socket, (failure) => {
      closeSync(descriptor);
      if (failure === undefined) {
        host.store.moveIn(file, path);
      } else {
        rmSync(path, { force: true });
      }
      host.report({ kind: 'stream-closed', transfer, failure, bytes: receivedBytes, stored: failure ? NONE : file });
      if (failure !== 'aborted') {
        host.tell({ kind: 'stream-ended', transfer, file, failure });
      }
    });
    host.report({ kind: 'stream-opened', side: 'receiver', from, to: host.gate.address.host, cargo });
    if (bytes < 0) {
      end('not-found');
      return;
    }
    host.tell({ kind: 'stream-started', transfer });
    socket.on('data', (chunk: Buffer) => {
      try {
        if (!socket.destroyed) {
          writeFileSync(descriptor, chunk);
          receivedBytes += chunk.length;
        }
      } catch {
        end('disk-full');
      }
      if (receivedBytes >= bytes) {
        end(undefined);
      }
    });
    socket.resume();
    if (bytes === 0) {
      end(undefined);
    }
  }

  abort(transfer: TransferId): void {
    this.active.get(transfer)?.('aborted');
  }

  /** Returns how to end the stream, which takes effect once. */
  private watch(transfer: TransferId, socket: Socket, finish: EndStream): EndStream {
    const end: EndStream = (failure) => {
      if (this.active.get(transfer) === end) {
        this.active.delete(transfer);
        finish(failure);
        socket.destroy();
      }
    };
    this.active.set(transfer, end);
    socket.setTimeout(timerMs(this.host.idleTimeoutUs / 1000), () => end('transfer-timeout'));
    socket.on('close', () => end('peer-closed'));
    return end;
  }
}
