import { NodeSet } from './node-set.js';

/** The union of a range of sets, for a range that only moves forward. Each set is read twice, however wide the range. */
export class SlidingUnion {
  /** The unions of the last one, two and more sets before `pivot`. They are kept for reuse. */
  private readonly tails: NodeSet[] = [];
  /** The union of the sets from `pivot` to `end`. */
  private readonly head: NodeSet;
  private pivot: number = 0;
  private end: number = 0;

  constructor(private readonly nodeCount: number) {
    this.head = new NodeSet(nodeCount);
  }

  /** Call it before the range moves back, or the sets change. */
  restart(): void {
    this.pivot = 0;
  }

  /** Makes `union` that of the sets from `first` to before `end`, which are at least one. */
  moveTo(sets: readonly NodeSet[], first: number, end: number, union: NodeSet): void {
    if (first >= this.pivot) {
      this.pivotAt(sets, first, end);
    }
    while (this.end < end) {
      this.head.addAll(sets[this.end++] as NodeSet);
    }
    union.setToEither(this.tails[this.pivot - 1 - first] as NodeSet, this.head);
  }

  private pivotAt(sets: readonly NodeSet[], first: number, end: number): void {
    const { tails, head } = this;
    this.pivot = end;
    this.end = end;
    head.clear();
    let shorter = head;
    for (let position = 0; position < end - first; position++) {
      tails[position] ??= new NodeSet(this.nodeCount);
      shorter = (tails[position] as NodeSet).setToEither(shorter, sets[end - 1 - position] as NodeSet);
    }
  }
}
