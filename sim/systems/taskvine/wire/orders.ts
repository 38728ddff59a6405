import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';

/** What the manager tells a worker, as read from its lines. */
export type Order =
  | {
      readonly kind: 'task';
      readonly vineId: number;
      readonly commandLine: string;
      readonly inputs: readonly Mount[];
      readonly outputs: readonly Mount[];
    }
  | {
      readonly kind: 'put';
      readonly name: string;
      readonly level: number;
      readonly bytes: number;
      readonly modifiedAt: number;
    }
  | {
      readonly kind: 'puturl';
      readonly name: string;
      readonly url: string;
      readonly level: number;
      readonly uuid: string;
    }
  | { readonly kind: 'get' | 'unlink'; readonly name: string }
  | { readonly kind: 'kill'; readonly vineId: number }
  | { readonly kind: 'check' | 'send_results' | 'exit' | 'release' };

/** A file's name in the worker's cache, and in the task's sandbox. */
interface Mount {
  readonly name: string;
  readonly sandboxName: string;
}

interface TaskSoFar {
  readonly kind: 'task';
  readonly vineId: number;
  commandLine: string;
  readonly inputs: Mount[];
  readonly outputs: Mount[];
}

/** Reads one connection's orders from its text, which comes in pieces. The contents of files are not in it. */
export class OrderReader {
  private unread: string = '';
  private levelOfPut: number = 0;
  private task: TaskSoFar | undefined = undefined;
  /** After `cmd N` or `env N`, so many characters are no lines. */
  private payload: { readonly key: string; readonly length: number } | undefined = undefined;

  read(text: string): Order[] {
    const orders: Order[] = [];
    this.unread += text;
    for (let line = this.nextLine(); line !== undefined; line = this.nextLine()) {
      const words = line.split(' ');
      const order = this.task === undefined ? this.readOrder(words) : this.readTaskLine(this.task, words);
      if (order !== undefined) {
        orders.push(order);
      }
    }
    return orders;
  }

  private nextLine(): string | undefined {
    if (this.payload !== undefined && this.task !== undefined) {
      const { key, length } = this.payload;
      if (this.unread.length < length) {
        return undefined;
      }
      this.task.commandLine = key === 'cmd' ? this.unread.slice(0, length) : this.task.commandLine;
      this.unread = this.unread.slice(length);
      this.payload = undefined;
    }
    const end = this.unread.indexOf('\n');
    const line = end < 0 ? undefined : this.unread.slice(0, end);
    this.unread = this.unread.slice(end + 1);
    return line;
  }

  private readOrder(words: readonly string[]): Order | undefined {
    const [kind, first = '', second = '', third = '', fourth = '', , sixth = ''] = words;
    switch (kind) {
      case 'task':
        this.task = { kind, vineId: Number(first), commandLine: '', inputs: [], outputs: [] };
        return undefined;
      case 'put':
        // A `file` line follows.
        this.levelOfPut = Number(second);
        return undefined;
      case 'file':
        return { kind: 'put', name: first, level: this.levelOfPut, bytes: Number(second), modifiedAt: Number(fourth) };
      case 'puturl':
      case 'puturl_now':
        return { kind: 'puturl', url: decodeURIComponent(first), name: second, level: Number(third), uuid: sixth };
      case 'get':
      case 'unlink':
        return { kind, name: first };
      case 'kill':
        return { kind, vineId: Number(first) };
      case 'check':
      case 'send_results':
      case 'exit':
      case 'release':
        return { kind };
      default:
        throw new InputError(
          `this build of TaskVine sent ${quote(words.join(' '))}, which the simulated workers do not know`,
          'Use a release from 7.10 to 7.17, and leave out any "tune" that turns on such messages.',
        );
    }
  }

  private readTaskLine(task: TaskSoFar, [key = '', first = '', second = '']: readonly string[]): Order | undefined {
    if (key === 'cmd' || key === 'env') {
      this.payload = { key, length: Number(first) };
    } else if (key === 'infile' || key === 'outfile') {
      (key === 'infile' ? task.inputs : task.outputs).push({ name: first, sandboxName: second });
    } else if (key === 'end') {
      this.task = undefined;
      return task;
    }
    return undefined;
  }
}
