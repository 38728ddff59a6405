import { quote } from '../../input/quote.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { HostPeer, HostStart, Turn } from '../hosted/protocol.js';

/** A process that answers each line with a line, for one run. */
interface LineRun {
  exchange(line: string): string;
  release(): void;
}

/** Reaches a system's programs through JSON lines. */
export class LinePeer implements HostPeer {
  constructor(private readonly run: LineRun) {}

  start(start: HostStart): unknown {
    return this.ask(start);
  }

  turn(turn: Turn): unknown {
    return this.ask(turn);
  }

  release(): void {
    this.run.release();
  }

  private ask(message: object): unknown {
    const line = this.run.exchange(JSON.stringify(message));
    try {
      return JSON.parse(line);
    } catch {
      throw new SchedulerFault(
        `it wrote the line ${quote(line)}, which is not JSON. Print anything else to standard error`,
      );
    }
  }
}
