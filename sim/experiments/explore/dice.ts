import type { RandomStream } from '../../engine/random.js';

/** The draws that make up a random scenario. */
export class Dice {
  constructor(private readonly random: RandomStream) {}

  chance(share: number): boolean {
    return this.random() < share;
  }

  /** Both ends are included. */
  int(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)] as Item;
  }

  times<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.int(least, most) }, (_, index) => make(index));
  }

  /** For spreading into an object. */
  maybe<Keys extends object>(share: number, keys: Keys): Partial<Keys> {
    return this.chance(share) ? keys : {};
  }

  /** Each item with this chance, and at least one of them. */
  some<Item>(share: number, items: readonly Item[]): Item[] {
    const chosen = items.filter(() => this.chance(share));
    return chosen.length > 0 ? chosen : [this.pick(items)];
  }
}
