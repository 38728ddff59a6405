import type { HostId, TaskId } from '../../src/protocol/ids.js';
import type { Injection } from './faults/injection.js';

interface FailingTasks {
  readonly share: number;
  readonly afterUs: number;
  readonly injection: Injection;
}

/** The faults that are in force on one machine, whichever incarnation runs there. */
export class MachineFaults {
  readonly slowdowns: Set<{ readonly factor: number }> = new Set();
  readonly failingTasks: Set<FailingTasks> = new Set();
  readonly fullDisks: Set<Injection> = new Set();

  get slowdown(): number {
    return [...this.slowdowns].reduce((product, { factor }) => product * factor, 1);
  }

  /** The fault, if any, that will make a process that starts now fail. */
  pickFailure(): FailingTasks | undefined {
    return [...this.failingTasks].find(({ share, injection }) => share === 1 || injection.random() < share);
  }

  /** Whether a write fails. If so, it counts as a hit. */
  refusesWrite(host: HostId, task?: TaskId): boolean {
    for (const injection of this.fullDisks) {
      injection.hit({ host, task });
    }
    return this.fullDisks.size > 0;
  }
}
