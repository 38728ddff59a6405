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
    const leastCores = workers === ANY_WORKERS ? 1 : cores;
    const isLower =
      leastCores < this.cores ||
      memoryBytes < this.memoryBytes ||
      diskBytes < this.diskBytes ||
      gpus < this.gpus ||
      cores < this.askedCores;
    if (isLower) {
      this.lowerTo({ cores: leastCores, memoryBytes, diskBytes, gpus, askedCores: cores });
    }
    return isLower;
  }

  setTo(other: LeastDemand): void {
    this.cores = other.cores;
    this.memoryBytes = other.memoryBytes;
    this.diskBytes = other.diskBytes;
    this.gpus = other.gpus;
    this.askedCores = other.askedCores;
  }

  lowerTo(other: Resources & Pick<LeastDemand, 'askedCores'>): void {
    this.cores = Math.min(this.cores, other.cores);
    this.memoryBytes = Math.min(this.memoryBytes, other.memoryBytes);
    this.diskBytes = Math.min(this.diskBytes, other.diskBytes);
    this.gpus = Math.min(this.gpus, other.gpus);
    this.askedCores = Math.min(this.askedCores, other.askedCores);
  }
}
