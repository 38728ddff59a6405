import { grown } from './grown.js';

/** A binary min-heap of link ids, by share. Among equal shares, the link with the higher rank comes first. */
export class ShareQueue {
  size: number = 0;
  // By position in the heap.
  private links: Int32Array = new Int32Array(0);
  private shares: Float64Array = new Float64Array(0);
  // By link id.
  private ranks: Int32Array = new Int32Array(0);
  private positions: Int32Array = new Int32Array(0);

  /** The queue must not be empty. */
  get first(): number {
    return this.links[0] as number;
  }

  get firstShare(): number {
    return this.shares[0] as number;
  }

  /** Makes room for ids below this count. */
  growTo(linkCount: number): void {
    this.links = grown(this.links, new Int32Array(linkCount));
    this.shares = grown(this.shares, new Float64Array(linkCount));
    this.ranks = grown(this.ranks, new Int32Array(linkCount));
    this.positions = grown(this.positions, new Int32Array(linkCount));
  }

  add(link: number, share: number, rank: number): void {
    this.ranks[link] = rank;
    this.rise(link, share, this.size++);
  }

  /** Lowers the link's share to at most this. */
  limit(link: number, share: number): void {
    const position = this.positions[link] as number;
    this.rise(link, Math.min(share, this.shares[position] as number), position);
  }

  raiseFirst(share: number): void {
    this.sink(this.first, share);
  }

  removeFirst(): void {
    this.size -= 1;
    this.sink(this.links[this.size] as number, this.shares[this.size] as number);
  }

  /** Puts the link as far above the hole as it belongs. */
  private rise(link: number, share: number, start: number): void {
    let hole = start;
    while (hole > 0 && this.precedes(link, share, (hole - 1) >> 1)) {
      hole = this.fill(hole, (hole - 1) >> 1);
    }
    this.put(link, share, hole);
  }

  /** Puts the link in place of the first, or as far below as it belongs. */
  private sink(link: number, share: number): void {
    const { size } = this;
    let hole = 0;
    for (let left = 1; left < size; left = 2 * hole + 1) {
      const child = left + 1 < size ? this.firstOfPair(left) : left;
      if (this.precedes(link, share, child)) {
        break;
      }
      hole = this.fill(hole, child);
    }
    this.put(link, share, hole);
  }

  private firstOfPair(left: number): number {
    const right = left + 1;
    const leftShare = this.shares[left] as number;
    const rightShare = this.shares[right] as number;
    if (rightShare === leftShare) {
      return this.rankAt(right) >= this.rankAt(left) ? right : left;
    }
    // A sum, because a processor would guess a branch wrongly half of the time.
    return left + +(rightShare < leftShare);
  }

  private precedes(link: number, share: number, position: number): boolean {
    const otherShare = this.shares[position] as number;
    return share < otherShare || (share === otherShare && (this.ranks[link] as number) >= this.rankAt(position));
  }

  private rankAt(position: number): number {
    return this.ranks[this.links[position] as number] as number;
  }

  /** Moves a link into the hole, and returns the hole that this leaves. */
  private fill(hole: number, from: number): number {
    this.put(this.links[from] as number, this.shares[from] as number, hole);
    return from;
  }

  private put(link: number, share: number, position: number): void {
    this.links[position] = link;
    this.shares[position] = share;
    this.positions[link] = position;
  }
}
