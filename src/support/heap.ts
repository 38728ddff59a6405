export const NOT_IN_HEAP = -1;

/** It knows its own position, and so is in one heap at most. */
export interface HeapItem {
  heapIndex: number;
}

/** A binary min-heap, in which any item can be moved or removed. */
export class Heap<Item extends HeapItem> {
  /** In no useful order, but for the first. */
  readonly items: Item[] = [];
  /** By position. It never shrinks. */
  private readonly keys: number[] = [];

  /** `winsTie` orders items whose keys are equal. */
  constructor(private readonly winsTie: (item: Item, other: Item) => boolean) {}

  get size(): number {
    return this.items.length;
  }

  get first(): Item | undefined {
    return this.items[0];
  }

  /** The heap must not be empty. */
  get firstKey(): number {
    return this.keys[0] as number;
  }

  keyOf(item: Item): number {
    return this.keys[item.heapIndex] as number;
  }

  add(item: Item, key: number): void {
    this.items.push(item);
    this.keys[this.items.length - 1] = key;
    this.place(item, key, this.items.length - 1);
  }

  remove(item: Item): void {
    const last = this.items.pop() as Item;
    const lastKey = this.keys[this.items.length] as number;
    if (last !== item) {
      this.place(last, lastKey, item.heapIndex);
    }
    item.heapIndex = NOT_IN_HEAP;
  }

  /** Does nothing for an item that is not in the heap. */
  update(item: Item, key: number): void {
    if (item.heapIndex !== NOT_IN_HEAP) {
      this.place(item, key, item.heapIndex);
    }
  }

  /** Puts the item as far above or below the hole as it belongs. */
  private place(item: Item, key: number, start: number): void {
    const { items, keys, size } = this;
    let hole = start;
    while (hole > 0 && this.precedes(item, key, (hole - 1) >> 1)) {
      hole = this.fill(hole, (hole - 1) >> 1);
    }
    for (let left = 2 * hole + 1; left < size; left = 2 * hole + 1) {
      const child = left + 1 < size ? this.firstOfPair(left) : left;
      if (this.precedes(item, key, child)) {
        break;
      }
      hole = this.fill(hole, child);
    }
    items[hole] = item;
    keys[hole] = key;
    item.heapIndex = hole;
  }

  private firstOfPair(left: number): number {
    const right = left + 1;
    const leftKey = this.keys[left] as number;
    const rightKey = this.keys[right] as number;
    if (rightKey === leftKey) {
      return this.winsTie(this.items[right] as Item, this.items[left] as Item) ? right : left;
    }
    // A sum, because a processor would guess a branch wrongly half of the time.
    return left + +(rightKey < leftKey);
  }

  private precedes(item: Item, key: number, position: number): boolean {
    const otherKey = this.keys[position] as number;
    return key < otherKey || (key === otherKey && this.winsTie(item, this.items[position] as Item));
  }

  /** Moves an item into the hole, and returns the hole that this leaves. */
  private fill(hole: number, from: number): number {
    const item = this.items[from] as Item;
    this.items[hole] = item;
    this.keys[hole] = this.keys[from] as number;
    item.heapIndex = hole;
    return from;
  }
}
