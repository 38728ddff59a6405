import type { AttemptId } from '../protocol/ids.js';

/** Walking a list this short is quicker than keeping an index of it. */
const MAX_UNINDEXED = 16;

/** The links are the list's to set. */
export interface Listed<Item> {
  readonly id: AttemptId;
  older: Item | undefined;
  newer: Item | undefined;
}

/** One worker's live attempts, oldest first. */
export class AttemptList<Item extends Listed<Item>> {
  size: number = 0;
  /** The list's to set. */
  newest: Item | undefined = undefined;
  private index: Map<AttemptId, Item> | undefined = undefined;

  find(id: AttemptId): Item | undefined {
    if (this.size > MAX_UNINDEXED) {
      this.index ??= new Map(this.list().map((item) => [item.id, item]));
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

  add(item: Item): void {
    if (this.newest !== undefined) {
      item.older = this.newest;
      this.newest.newer = item;
    }
    this.newest = item;
    this.size += 1;
    this.index?.set(item.id, item);
  }

  remove(item: Item): void {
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
    this.size -= 1;
    this.index?.delete(item.id);
  }

  list(): Item[] {
    const items: Item[] = [];
    for (let item = this.newest; item !== undefined; item = item.older) {
      items.push(item);
    }
    return items.reverse();
  }
}
