import { Heap } from '../../../src/support/heap.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { Crossings } from './crossings.js';
import type { BusyLink, RoutedFlow } from './link.js';

function startedFirst(flow: RoutedFlow, other: RoutedFlow): boolean {
  return flow.sequence < other.sequence;
}

/**
 * A link that may be a bottleneck, with the flows whose rate it sets. They all have one rate, so one counter of bytes
 * sent per flow serves them all, and a change of rate touches none of them.
 */
export class Pacer {
  /** Its link's. */
  readonly id: number;
  rate: number = 0;
  /** At most the lowest ceiling of the paced flows. */
  ceiling: number = Infinity;
  /** The flows, each by what the byte counter will read when the flow ends. */
  readonly paced: Heap<RoutedFlow> = new Heap(startedFirst);
  /** The other watched links that the paced flows cross. */
  readonly downstream: Crossings = new Crossings();
  /** The links that pace this link's other flows. */
  readonly upstream: Crossings = new Crossings();

  private countedBytes: number = 0;
  private countedUntilUs: number = 0;

  constructor(readonly link: BusyLink) {
    this.id = link.id;
  }

  /** When the first paced flow ends, to the nearest microsecond, or Infinity. */
  get nextFinishUs(): number {
    if (this.paced.size === 0) {
      return Infinity;
    }
    const bytesLeft = this.paced.firstKey - this.countedBytes;
    return this.countedUntilUs + (bytesLeft > 0 ? Math.round((bytesLeft / this.rate) * US_PER_SECOND) : 0);
  }

  setRate(rate: number, nowUs: number): void {
    this.countedBytes = this.bytesPerFlowAt(nowUs);
    this.countedUntilUs = nowUs;
    this.rate = rate;
  }

  adopt(flow: RoutedFlow, bytesLeft: number, nowUs: number): void {
    if (this.paced.size === 0) {
      this.ceiling = Infinity;
      this.countedBytes = 0;
      this.countedUntilUs = nowUs;
    }
    flow.pacer = this;
    this.paced.add(flow, this.bytesPerFlowAt(nowUs) + bytesLeft);
    this.ceiling = Math.min(this.ceiling, flow.ceiling);
    const { route, slots } = flow;
    for (let hop = 0; hop < route.length; hop++) {
      const link = route[hop] as BusyLink;
      link.pacerIds[slots[hop] as number] = this.id;
      if (link.pacer !== undefined && link.pacer !== this) {
        this.addCrossing(link.pacer);
      }
    }
  }

  /** Returns the bytes that the flow has left. */
  release(flow: RoutedFlow, nowUs: number): number {
    flow.pacer = undefined;
    const endBytes = this.paced.keyOf(flow);
    this.paced.remove(flow);
    const { route } = flow;
    for (let hop = 0; hop < route.length; hop++) {
      const link = route[hop] as BusyLink;
      if (link.pacer !== undefined && link.pacer !== this) {
        this.removeCrossing(link.pacer);
      }
    }
    return Math.max(0, endBytes - this.bytesPerFlowAt(nowUs));
  }

  /** Counts one more paced flow as crossing the other link. */
  addCrossing(to: Pacer): void {
    if (this.downstream.addIfListed(to.id)) {
      to.upstream.addIfListed(this.id);
    } else {
      this.downstream.addNew(to.id);
      to.upstream.addNew(this.id);
    }
  }

  removeCrossing(to: Pacer): void {
    this.downstream.remove(to.id);
    to.upstream.remove(this.id);
  }

  private bytesPerFlowAt(nowUs: number): number {
    // An infinite rate lasts for no time, and the product of the two is not a number.
    if (nowUs === this.countedUntilUs) {
      return this.countedBytes;
    }
    return this.countedBytes + (this.rate * (nowUs - this.countedUntilUs)) / US_PER_SECOND;
  }
}
