const SLOTS = 1 << 13;

/**
 * Items by id, where ids count up and most items leave soon. A `Map` that sees millions come and go spends its time
 * rehashing, so here an item sits in the slot that its id gives, and only those that outstay their turn go to a map.
 */
export class RecentIdTable<Item extends { readonly id: number }> {
  private readonly slots: (Item | undefined)[] = new Array<Item | undefined>(SLOTS).fill(undefined);
  private readonly displaced: Map<number, Item> = new Map();

  get(id: number): Item | undefined {
    const item = this.slots[id & (SLOTS - 1)];
    if (item !== undefined && item.id === id) {
      return item;
    }
    return this.displaced.size === 0 ? undefined : this.displaced.get(id);
  }

  /** The id must not be in the table. */
  add(item: Item): void {
    const slot = item.id & (SLOTS - 1);
    const older = this.slots[slot];
    if (older !== undefined) {
      this.displaced.set(older.id, older);
    }
    this.slots[slot] = item;
  }

  remove(item: Item): void {
    const slot = item.id & (SLOTS - 1);
    if (this.slots[slot] === item) {
      this.slots[slot] = undefined;
    } else {
      this.displaced.delete(item.id);
    }
  }

  items(): Item[] {
    return [...this.displaced.values(), ...this.slots.filter((item) => item !== undefined)];
  }
}
