import { Fifo } from '../../../../../src/support/fifo.js';
import type { Abortable, Message } from '../../programs.js';

type Waiter<Value> = (value: Value) => void;

/** `begin` starts the wait, and returns how to undo it. */
export function abortable<Value>({ signal }: Abortable, begin: (waiter: Waiter<Value>) => () => void): Promise<Value> {
  let abort: () => void;
  const waiting = new Promise<Value>((resolve, reject) => {
    signal?.throwIfAborted();
    const undo = begin(resolve);
    abort = (): void => {
      undo();
      reject(signal?.reason);
    };
    signal?.addEventListener('abort', abort);
  });
  return signal === undefined ? waiting : waiting.finally(() => signal.removeEventListener('abort', abort));
}

/** Messages in their order, each for the receiver that has waited longest. */
export class Inbox {
  private readonly messages: Fifo<Message> = new Fifo();
  private readonly waiters: Set<Waiter<Message | undefined>> = new Set();
  private isClosed: boolean = false;

  /** Gives nothing after the last message. */
  async receive(options: Abortable = {}): Promise<Message | undefined> {
    options.signal?.throwIfAborted();
    if (this.messages.size > 0 || this.isClosed) {
      return this.messages.size > 0 ? this.messages.shift() : undefined;
    }
    return await abortable<Message | undefined>(options, (waiter) => {
      this.waiters.add(waiter);
      return (): void => void this.waiters.delete(waiter);
    });
  }

  deliver(message: Message): void {
    const [waiter] = this.waiters;
    if (waiter === undefined) {
      this.messages.push(message);
    } else {
      this.waiters.delete(waiter);
      waiter(message);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const waiter of this.waiters) {
      waiter(undefined);
    }
    this.waiters.clear();
  }
}
