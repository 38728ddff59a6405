import type { WorkerId } from '../protocol/ids.js';
import type { NodeSet } from './node-set.js';

interface Booking {
  readonly nodes: readonly WorkerId[];
  readonly startUs: number;
  readonly endUs: number;
}

/** The nodes that one cycle of backfilling has set aside. A booking takes all of each, however little its job needs. */
export class NodePlan {
  private readonly bookings: Booking[] = [];
  private readonly boundariesUs: Set<number> = new Set();

  /** Into how many spans the bookings cut the window. */
  get timeSlots(): number {
    return this.boundariesUs.size + 1;
  }

  clear(): void {
    this.bookings.length = 0;
    this.boundariesUs.clear();
  }

  book(nodes: readonly WorkerId[], startUs: number, endUs: number): void {
    this.bookings.push({ nodes, startUs, endUs });
    this.boundariesUs.add(startUs).add(endUs);
  }

  /** Takes out the nodes that are booked at any time from `startUs` to `endUs`. */
  restrict(nodes: NodeSet, startUs: number, endUs: number): NodeSet {
    for (const booking of this.bookings) {
      if (booking.endUs > startUs && booking.startUs <= endUs) {
        nodes.deleteAll(booking.nodes);
      }
    }
    return nodes;
  }

  overlaps(nodes: readonly WorkerId[], startUs: number, endUs: number): boolean {
    return this.bookings.some(
      (each) => each.endUs > startUs && each.startUs < endUs && each.nodes.some((node) => nodes.includes(node)),
    );
  }

  /** The first time after `afterUs` at which a booking of one of these nodes ends. */
  nextOpeningUs(nodes: NodeSet, afterUs: number): number {
    let firstUs = Infinity;
    for (const { endUs, nodes: booked } of this.bookings) {
      if (endUs > afterUs && endUs < firstUs && booked.some((node) => nodes.has(node))) {
        firstUs = endUs;
      }
    }
    return firstUs;
  }
}
