import type { Demands } from '../protocol/capacity.js';
import { ANY_WORKERS, type Resources } from '../protocol/task.js';

/** The least of each resource that any of some tasks needs on one worker. If that has no room, none of them has. */
export class LeastDemand implements Resources {
  cores: number = Infinity;
  memoryBytes: number = Infinity;
  diskBytes: number = Infinity;
  gpus: number = Infinity;
  /** Unlike `cores`, it counts all the cores of a task that gathers them from any workers. */
  askedCores: number = Infinity;

  static of(tasks: readonly Demands[]): LeastDemand {
    const least = new LeastDemand();
    for (const task of tasks) {
      least.include(task);
    }
    return least;
  }

  /** Returns whether the task lowered it. */
  include({ cores, workers, memoryBytes, diskBytes, gpus }: Demands): boolean {
    const share = { cores: workers === ANY_WORKERS ? 1 : cores, memoryBytes, diskBytes, gpus, askedCores: cores };
    const isLower =
      share.cores < this.cores ||
      memoryBytes < this.memoryBytes ||
      diskBytes < this.diskBytes ||
      gpus < this.gpus ||
      cores < this.askedCores;
    this.setToLeastOf(this, share);
    return isLower;
  }

  setToLeastOf(one: Amounts, other: Amounts = one): void {
    this.cores = Math.min(one.cores, other.cores);
    this.memoryBytes = Math.min(one.memoryBytes, other.memoryBytes);
    this.diskBytes = Math.min(one.diskBytes, other.diskBytes);
    this.gpus = Math.min(one.gpus, other.gpus);
    this.askedCores = Math.min(one.askedCores, other.askedCores);
  }
}

type Amounts = Resources & { readonly askedCores: number };
