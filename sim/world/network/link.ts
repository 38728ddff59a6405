import { NOT_IN_HEAP } from '../../../src/support/heap.js';
import { type EventHandle, NO_EVENT } from '../../engine/engine.js';
import type { Pacer } from './pacer.js';

const MOST_LISTED_PER_FLOW = 1.25;

/** A link while it carries flows. Rates are in bytes per second throughout this folder. */
export class BusyLink {
  /** In order of starting. Those that have left stay listed for a while, without a pacer. */
  flows: RoutedFlow[] = [];
  flowCount: number = 0;
  /** Set once the link may be a bottleneck. Until then the solver does not see it. */
  pacer: Pacer | undefined = undefined;
  /** At least the number of flows. It grows by doubling, so that `safeRate` seldom changes. */
  flowAllowance: number = 1;

  constructor(
    readonly id: number,
    public bandwidth: number,
  ) {}

  /** This link holds no flow below this rate. */
  get equalShare(): number {
    return this.bandwidth / this.flowCount;
  }

  /** While none of its flows is faster than this, the link cannot be overfull. */
  get safeRate(): number {
    return this.bandwidth / this.flowAllowance;
  }

  add(flow: RoutedFlow): void {
    this.flows.push(flow);
    this.flowCount += 1;
  }

  /** One of the flows has given up its route. */
  noteLeaver(): void {
    this.flowCount -= 1;
    if (this.flows.length > this.flowCount * MOST_LISTED_PER_FLOW) {
      this.flows = this.flows.filter((flow) => flow.route.length > 0);
    }
  }
}

export class RoutedFlow {
  isActive: boolean = true;
  /** Empty once the flow has left its links, and for one that needs no time. */
  route: readonly BusyLink[] = [];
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
