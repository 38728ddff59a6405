import { NONE, type WorkerId } from '../protocol/ids.js';

/** A set of nodes, one bit for each. */
export class NodeSet {
  readonly words: Int32Array;

  constructor(nodeCount: number, members: Iterable<WorkerId> = []) {
    this.words = new Int32Array((nodeCount + 31) >> 5);
    for (const node of members) {
      this.add(node);
    }
  }

  /** In ascending order. */
  get members(): WorkerId[] {
    const members: WorkerId[] = [];
    for (let node = this.next(0); node !== NONE; node = this.next(node + 1)) {
      members.push(node);
    }
    return members;
  }

  has(node: WorkerId): boolean {
    return ((this.words[node >> 5] as number) & (1 << node)) !== 0;
  }

  add(node: WorkerId): void {
    this.words[node >> 5] = (this.words[node >> 5] as number) | (1 << node);
  }

  addEach(nodes: readonly WorkerId[]): void {
    for (const node of nodes) {
      this.add(node);
    }
  }

  delete(node: WorkerId): void {
    this.words[node >> 5] = (this.words[node >> 5] as number) & ~(1 << node);
  }

  clear(): void {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = 0;
    }
  }

  deleteAll(nodes: readonly WorkerId[]): void {
    for (const node of nodes) {
      this.delete(node);
    }
  }

  /** Makes this the nodes that are in both. Either may be this set itself. */
  setToBoth(one: NodeSet, other: NodeSet): this {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = (one.words[word] as number) & (other.words[word] as number);
    }
    return this;
  }

  setToEither(one: NodeSet, other: NodeSet): this {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = (one.words[word] as number) | (other.words[word] as number);
    }
    return this;
  }

  addAll(other: NodeSet): void {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = (words[word] as number) | (other.words[word] as number);
    }
  }

  subtract(other: NodeSet): void {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = (words[word] as number) & ~(other.words[word] as number);
    }
  }

  /** The first member from `node` on, or `NONE`. */
  next(node: WorkerId): WorkerId {
    const { words } = this;
    let word = node >> 5;
    let bits = word < words.length ? (words[word] as number) & (-1 << node) : 0;
    while (bits === 0) {
      if (++word >= words.length) {
        return NONE;
      }
      bits = words[word] as number;
    }
    return (word << 5) + 31 - Math.clz32(bits & -bits);
  }

  /** Makes this the nodes that are in the one and not in the other. */
  setToDifference(one: NodeSet, other: NodeSet): this {
    const { words } = this;
    for (let word = 0; word < words.length; word++) {
      words[word] = (one.words[word] as number) & ~(other.words[word] as number);
    }
    return this;
  }

  touches(shares: readonly { readonly node: WorkerId }[]): boolean {
    return shares.some(({ node }) => this.has(node));
  }

  /** Whether at least `count` of its members are in the other too. */
  shares(other: NodeSet, count: number = 1): boolean {
    let missing = count;
    for (let word = 0; word < this.words.length && missing > 0; word++) {
      for (let bits = (this.words[word] as number) & (other.words[word] as number); bits !== 0; bits &= bits - 1) {
        missing -= 1;
      }
    }
    return missing <= 0;
  }
}
