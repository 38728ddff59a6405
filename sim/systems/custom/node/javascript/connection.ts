import type { Abortable, Connection, Message } from '../../programs.js';
import { Inbox } from './inbox.js';

/** Gives any output of the protocol. */
export type Emit = (kind: string, fields?: object) => void;

export class ConnectionEnd implements Connection {
  cause: Connection['cause'] = undefined;
  /** Called when it opens or ends. */
  onChange: () => void = () => undefined;
  private readonly inbox: Inbox = new Inbox();

  /** It is among the host's `open` ones until it ends. */
  constructor(
    readonly peer: string,
    private readonly number: number,
    private readonly emit: Emit,
    private readonly open: Map<number, ConnectionEnd>,
  ) {
    open.set(number, this);
  }

  send(type: string, data?: unknown, task?: string): void {
    if (this.cause !== undefined) {
      throw this.closedError();
    }
    this.emit('write', { connection: this.number, type, data, task });
  }

  async receive(options?: Abortable): Promise<Message> {
    const message = await this.inbox.receive(options);
    if (message === undefined) {
      throw this.closedError();
    }
    return message;
  }

  close(): void {
    if (this.cause === undefined) {
      this.emit('close', { connection: this.number });
      this.ended('closed');
    }
  }

  deliver(type: string, data: unknown): void {
    this.inbox.deliver({ type, data, sender: this.peer });
  }

  ended(cause: Connection['cause']): void {
    this.cause = cause;
    this.open.delete(this.number);
    this.inbox.close();
    this.onChange();
  }

  closedError(): Error {
    const error = new Error(`the connection has ended (${this.cause})`, { cause: this.cause });
    return Object.assign(error, { name: 'ConnectionClosed' });
  }
}
