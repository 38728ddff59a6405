import type { WorkerId } from '../protocol/ids.js';
import type { NodeSet } from '../support/node-set.js';
import { countUpTo } from '../support/timeline.js';
import type { Share } from './job.js';

/** The nodes that one cycle of backfilling has set aside. A booking takes all of each, however little its job needs. */
export class NodePlan {
  /** For each node, the start of its first booking. */
  readonly firstStartsUs: Float64Array;
  /** For each node, the start and the end of each of its bookings in turn. */
  private readonly spansUs: number[][];
  /** These two are in the order of the bookings' ends. */
  private readonly endsUs: number[] = [];
  private readonly shares: (readonly Share[])[] = [];

  constructor(nodeCount: number) {
    this.firstStartsUs = new Float64Array(nodeCount).fill(Infinity);
    this.spansUs = Array.from({ length: nodeCount }, () => []);
  }

  clear(): void {
    for (const shares of this.shares) {
      for (const { node } of shares) {
        this.firstStartsUs[node] = Infinity;
      }
    }
    this.endsUs.length = 0;
    this.shares.length = 0;
  }

  book(shares: readonly Share[], startUs: number, endUs: number): void {
    const place = countUpTo(this.endsUs, endUs);
    this.endsUs.splice(place, 0, endUs);
    this.shares.splice(place, 0, shares);
    for (const { node } of shares) {
      const spansUs = this.firstStartsUs[node] === Infinity ? [] : (this.spansUs[node] as number[]);
      let index = spansUs.length;
      while (index > 0 && (spansUs[index - 2] as number) > startUs) {
        index -= 2;
      }
      spansUs.splice(index, 0, startUs, endUs);
      this.spansUs[node] = spansUs;
      this.firstStartsUs[node] = spansUs[0] as number;
    }
  }

  /** The first time from `fromUs` on at which the node has no booking for `spanUs`, both ends included. */
  firstGapUs(node: WorkerId, fromUs: number, spanUs: number): number {
    if ((this.firstStartsUs[node] as number) > fromUs + spanUs) {
      return fromUs;
    }
    const spansUs = this.spansUs[node] as number[];
    let gapUs = fromUs;
    for (let index = 0; index < spansUs.length && (spansUs[index] as number) <= gapUs + spanUs; index += 2) {
      gapUs = Math.max(gapUs, spansUs[index + 1] as number);
    }
    return gapUs;
  }

  isClear(node: WorkerId, fromUs: number, spanUs: number): boolean {
    return this.firstGapUs(node, fromUs, spanUs) === fromUs;
  }

  /** The first time after `afterUs` at which a booking of one of these nodes ends. */
  nextOpeningUs(nodes: NodeSet, afterUs: number): number {
    let place = countUpTo(this.endsUs, afterUs);
    while (place < this.endsUs.length && !nodes.touches(this.shares[place] as Share[])) {
      place += 1;
    }
    return this.endsUs[place] ?? Infinity;
  }

  /** The last such time before `beforeUs`, or 0. */
  lastOpeningUs(nodes: NodeSet, beforeUs: number): number {
    let count = countUpTo(this.endsUs, beforeUs - 1);
    while (count > 0 && !nodes.touches(this.shares[count - 1] as Share[])) {
      count -= 1;
    }
    return count === 0 ? 0 : (this.endsUs[count - 1] as number);
  }
}
