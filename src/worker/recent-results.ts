import type { Result } from '../protocol/messages.js';

/**
 * A worker's latest results, at least one for each core. Heartbeats repeat them, so that a lost result need not cost
 * a rerun.
 */
export class RecentResults {
  private readonly ring: Result[] = [];
  private next: number = 0;

  constructor(private readonly cores: number) {}

  add(result: Result): void {
    this.ring[this.next] = result;
    this.next = (this.next + 1) % (2 * this.cores);
  }

  /** Oldest first. */
  list(): Result[] {
    return [...this.ring.slice(this.next), ...this.ring.slice(0, this.next)];
  }
}
