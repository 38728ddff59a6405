import type { HostStart, ProgramInput } from '../../../../plugins/hosted/protocol.js';
import type { Abortable, Connection, Host, Message, SystemSetup } from '../../programs.js';
import { ConnectionEnd, type Emit } from './connection.js';
import { abortable, Inbox } from './inbox.js';

export function toUs(timeMs: number | undefined): number | undefined {
  return timeMs === undefined ? undefined : Math.round(timeMs * 1000);
}

/** Turns a program's calls into the protocol's outputs, and the protocol's inputs into what it awaits. */
export class SimulatedHost implements Host {
  readonly name: string;
  readonly role: Host['role'];
  readonly cores: number;
  readonly incarnation: number;
  readonly log: readonly unknown[];
  readonly files: readonly string[];
  readonly finalChecks: ((stoppedBy: string) => void)[] = [];
  private readonly inbox: Inbox = new Inbox();
  private readonly listeners: Map<number, (connection: Connection) => unknown> = new Map();
  private readonly connections: Map<number, ConnectionEnd> = new Map();
  /** Processes and transfers, by their numbers. */
  private readonly pending: Map<number, (outcome: string) => void> = new Map();

  constructor(
    { name, role, cores = 0 }: HostStart['hosts'][number],
    { incarnation, log, files }: ProgramInput & { kind: 'boot' },
    readonly setup: SystemSetup,
    private readonly emit: Emit,
    private readonly newNumber: () => number,
  ) {
    this.name = name;
    this.role = role;
    this.cores = cores;
    this.incarnation = incarnation;
    this.log = log;
    this.files = files;
  }

  send(to: string, type: string, data?: unknown, task?: string): void {
    this.emit('send', { to, type, data, task });
  }

  receive(options?: Abortable): Promise<Message> {
    return this.inbox.receive(options) as Promise<Message>;
  }

  listen(port: number, handler: (connection: Connection) => unknown): void {
    this.listeners.set(port, handler);
    this.emit('listen', { port });
  }

  unlisten(port: number): void {
    this.listeners.delete(port);
    this.emit('unlisten', { port });
  }

  async connect(to: string, port: number): Promise<Connection> {
    const connection = this.newNumber();
    const end = new ConnectionEnd(to, connection, this.emit, this.connections);
    this.emit('connect', { connection, to, port });
    await new Promise<void>((resolve) => {
      end.onChange = resolve;
    });
    if (end.cause !== undefined) {
      throw end.closedError();
    }
    return end;
  }

  run(task: string, options: Abortable = {}): Promise<string> {
    return this.request('start-process', 'kill-process', 'process', { task }, options);
  }

  fetch(file: string, source: string = 'manager', options: Abortable = {}): Promise<string> {
    return this.request('fetch', 'abort-fetch', 'transfer', { file, source }, options);
  }

  delete(file: string): void {
    this.emit('delete-file', { file });
  }

  append(entry: unknown): void {
    this.emit('append', { entry });
  }

  sync(): void {
    this.emit('sync');
  }

  move(...[task, to, reason, triesLeft]: Parameters<Host['move']>): void {
    this.emit('move', { task, to, reason, triesLeft });
  }

  claim(task: string, untilMs?: number): void {
    this.emit('claim', { task, untilUs: toUs(untilMs) });
  }

  disclaim(task: string): void {
    this.emit('disclaim', { task });
  }

  reportSize(label: string, size: number, cap?: number): void {
    this.emit('size', { label, size, cap });
  }

  reportGauge(label: string, value: number, limit?: number): void {
    this.emit('gauge', { label, value, limit });
  }

  exit(restartAfterMs?: number): void {
    this.emit('exit', { restartAfterUs: toUs(restartAfterMs) });
  }

  refuse(message: string): void {
    this.emit('refuse', { message });
  }

  atEnd(check: (stoppedBy: string) => void): void {
    this.finalChecks.push(check);
  }

  take(input: ProgramInput & { readonly host: string }): void {
    switch (input.kind) {
      case 'message':
        this.inbox.deliver({ type: input.type, data: input.data, sender: input.from });
        break;
      case 'connection': {
        const accept = this.listeners.get(input.port) ?? ((unwanted: Connection): void => unwanted.close());
        accept(new ConnectionEnd(input.from, input.connection, this.emit, this.connections));
        break;
      }
      case 'connected':
        this.connections.get(input.connection)?.onChange();
        break;
      case 'data':
        this.connections.get(input.connection)?.deliver(input.type, input.data);
        break;
      case 'closed':
        this.connections.get(input.connection)?.ended(input.cause);
        break;
      case 'process-ended':
      case 'fetch-ended': {
        const number = input.kind === 'process-ended' ? input.process : input.transfer;
        this.pending.get(number)?.(input.outcome);
        this.pending.delete(number);
        break;
      }
      default: {
        const { kind: type, host: _, ...data } = input;
        this.inbox.deliver({ type, data, sender: 'user' });
      }
    }
  }

  private request(kind: string, undoingKind: string, key: string, fields: object, options: Abortable): Promise<string> {
    return abortable(options, (resolve) => {
      const number = this.newNumber();
      this.pending.set(number, resolve);
      this.emit(kind, { [key]: number, ...fields });
      return (): void => {
        if (this.pending.delete(number)) {
          this.emit(undoingKind, { [key]: number });
        }
      };
    });
  }
}
