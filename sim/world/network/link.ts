import { NONE } from '../../../src/protocol/ids.js';
import { NOT_IN_HEAP } from '../../../src/support/heap.js';
import { type EventHandle, NO_EVENT } from '../../engine/engine.js';
import type { Pacer } from './pacer.js';

/** A link while it carries flows. Rates are in bytes per second throughout this folder. */
export class BusyLink {
  readonly flows: RoutedFlow[] = [];
  /** For each of those, the link that paces it. The solver searches these, and so touches few of the flows. */
  readonly pacerIds: number[] = [];
  /** Set while the link is full or nearly so. At other times the solver does not see it. */
  pacer: Pacer | undefined = undefined;
  /** The sum of its flows' finite ceilings. */
  promised: number = 0;

  constructor(
    readonly id: number,
    public bandwidth: number,
  ) {}

  get flowCount(): number {
    return this.flows.length;
  }

  /** This link holds no flow below this rate. */
  get equalShare(): number {
    return this.bandwidth / this.flowCount;
  }

  /** Returns the flow's slot. */
  add(flow: RoutedFlow): number {
    this.pacerIds.push(NONE);
    return this.flows.push(flow) - 1;
  }

  /** The last flow moves into the slot. */
  remove(slot: number): void {
    const last = this.flows.pop() as RoutedFlow;
    const lastPacerId = this.pacerIds.pop() as number;
    if (slot < this.flows.length) {
      this.flows[slot] = last;
      this.pacerIds[slot] = lastPacerId;
      last.slots[last.route.indexOf(this)] = slot;
    }
  }
}

export class RoutedFlow {
  isActive: boolean = true;
  /** Empty once the flow has left its links, and for one that needs no time. */
  route: readonly BusyLink[] = [];
  /** Where it stands on each of those links. */
  slots: number[] = [];
  /** Up to this rate it cannot overfill a link that has no pacer. */
  ceiling: number = Infinity;
  /** The link that sets this flow's rate. */
  pacer: Pacer | undefined = undefined;
  /** Where it stands in its pacer's heap. */
  heapIndex: number = NOT_IN_HEAP;
  /** Up to date only while the flow has no pacer. */
  bytesLeft: number;
  callback: EventHandle = NO_EVENT;

  constructor(
    readonly sequence: number,
    readonly bytes: number,
    readonly onFinished: () => void,
  ) {
    this.bytesLeft = bytes;
  }
}
