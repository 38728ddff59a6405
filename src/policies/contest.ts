import { type LeastDemand, leastOfBoth, NO_DEMAND } from './least-demand.js';
import { scatter } from './run-tree.js';

/** A node of a contest's treap. All but `demand` is the contest's to set. */
export abstract class Entrant<Self> {
  left: Self | undefined = undefined;
  right: Self | undefined = undefined;
  isEntered: boolean = false;
  /** These two hold for the node and all below it. */
  leastBelow: LeastDemand = NO_DEMAND;
  ruledOutInOffer: number = 0;
  /** The order of first entering, from 1, which breaks ties. */
  serial: number = 0;

  /** None of its tasks needs less. */
  abstract readonly demand: LeastDemand;
}

/** What is ruled out must stay so for the rest of the offer. */
export interface Search<Item, Found> {
  /** Counts up from 1. */
  readonly offerNumber: number;
  mayFit(demand: LeastDemand): boolean;
  lookInto(item: Item): Found | undefined;
}

function link<Item extends Entrant<Item>>(node: Item, left: Item | undefined, right: Item | undefined): Item {
  node.left = left;
  node.right = right;
  node.ruledOutInOffer = 0;
  const below = left && right ? leastOfBoth(left.leastBelow, right.leastBelow) : (left ?? right)?.leastBelow;
  node.leastBelow = below === undefined ? node.demand : leastOfBoth(below, node.demand);
  return node;
}

function belongsAbove<Item extends Entrant<Item>>(node: Item, other: Item): boolean {
  return scatter(node.serial) > scatter(other.serial);
}

function join<Item extends Entrant<Item>>(earlier: Item | undefined, later: Item | undefined): Item | undefined {
  if (earlier === undefined || later === undefined) {
    return earlier ?? later;
  }
  return belongsAbove(earlier, later)
    ? link(earlier, earlier.left, join(earlier.right, later))
    : link(later, join(earlier, later.left), later.right);
}

function findFrom<Item extends Entrant<Item>, Found>(
  node: Item | undefined,
  search: Search<Item, Found>,
): Found | undefined {
  if (node === undefined || node.ruledOutInOffer === search.offerNumber) {
    return undefined;
  }
  const found = search.mayFit(node.leastBelow)
    ? (findFrom(node.left, search) ?? search.lookInto(node) ?? findFrom(node.right, search))
    : undefined;
  node.ruledOutInOffer = found === undefined ? search.offerNumber : 0;
  return found;
}

/**
 * Contenders for room, in order. A search passes over whole ranges of those whose tasks are all too large.
 * What decides an item's place must not change while it is entered.
 */
export class Contest<Item extends Entrant<Item>> {
  size: number = 0;
  private root: Item | undefined = undefined;
  private serials: number = 0;

  /** `compare` is negative if its first argument goes first. */
  constructor(private readonly compare: (item: Item, other: Item) => number) {}

  /** It must not be empty. */
  get demand(): LeastDemand {
    return (this.root as Item).leastBelow;
  }

  enter(item: Item): void {
    item.serial ||= ++this.serials;
    item.isEntered = true;
    this.size += 1;
    this.root = this.insert(this.root, item);
  }

  /** Does nothing for an item that is not entered. */
  withdraw(item: Item): void {
    if (item.isEntered) {
      item.isEntered = false;
      this.size -= 1;
      this.root = this.remove(this.root as Item, item);
    }
  }

  /** The first thing that the search finds in the items, in their order. */
  find<Found>(search: Search<Item, Found>): Found | undefined {
    return findFrom(this.root, search);
  }

  private precedes(item: Item, other: Item): boolean {
    return (this.compare(item, other) || item.serial - other.serial) < 0;
  }

  private insert(root: Item | undefined, item: Item): Item {
    if (root === undefined) {
      return link(item, undefined, undefined);
    }
    if (this.precedes(item, root)) {
      const child = this.insert(root.left, item);
      return belongsAbove(child, root)
        ? link(child, child.left, link(root, child.right, root.right))
        : link(root, child, root.right);
    }
    const child = this.insert(root.right, item);
    return belongsAbove(child, root)
      ? link(child, link(root, root.left, child.left), child.right)
      : link(root, root.left, child);
  }

  private remove(root: Item, item: Item): Item | undefined {
    if (root === item) {
      return join(item.left, item.right);
    }
    return this.precedes(item, root)
      ? link(root, this.remove(root.left as Item, item), root.right)
      : link(root, root.left, this.remove(root.right as Item, item));
  }
}
