import type { AttemptId } from '../protocol/ids.js';

/** Walking a list this short is quicker than keeping an index of it. */
const MAX_UNINDEXED = 16;

/** The links are the holder's to set. */
export interface Listed<Item> {
  readonly id: AttemptId;
  older: Item | undefined;
  newer: Item | undefined;
}

/**
 * A base for whatever stands for one worker: it holds that worker's live attempts, oldest first. It is a base class,
 * and the items carry their own links, because each further object for each worker costs a cache miss for every task.
 */
export class AttemptHolder<Item extends Listed<Item>> {
  attemptCount: number = 0;
  private newest: Item | undefined = undefined;
  private index: Map<AttemptId, Item> | undefined = undefined;

  findAttempt(id: AttemptId): Item | undefined {
    if (this.index === undefined && this.attemptCount > MAX_UNINDEXED) {
      this.buildIndex();
    }
    if (this.index !== undefined) {
      return this.index.get(id);
    }
    let item = this.newest;
    while (item !== undefined && item.id !== id) {
      item = item.older;
    }
    return item;
  }

  addAttempt(item: Item): void {
    const newest = this.newest;
    if (newest !== undefined) {
      item.older = newest;
      newest.newer = item;
    }
    this.newest = item;
    this.attemptCount += 1;
    this.index?.set(item.id, item);
  }

  removeAttempt(item: Item): void {
    if (this.attemptCount === 1) {
      this.newest = undefined;
    } else {
      this.unlink(item);
    }
    this.attemptCount -= 1;
    this.index?.delete(item.id);
  }

  listAttempts(): Item[] {
    const items: Item[] = [];
    for (let item = this.newest; item !== undefined; item = item.older) {
      items.push(item);
    }
    return items.reverse();
  }

  private unlink(item: Item): void {
    const { older, newer } = item;
    if (older !== undefined) {
      older.newer = newer;
    }
    if (newer === undefined) {
      this.newest = older;
    } else {
      newer.older = older;
    }
    item.older = undefined;
    item.newer = undefined;
  }

  private buildIndex(): void {
    this.index = new Map(this.listAttempts().map((item) => [item.id, item]));
  }
}
