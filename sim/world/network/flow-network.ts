import { assert } from '../../../src/support/assert.js';
import { type Engine, type EventHandle, NO_EVENT } from '../../engine/engine.js';
import { BusyLink, RoutedFlow } from './link.js';
import { Sharing } from './sharing.js';

export type LinkId = number;

export interface Flow {
  /** True until the flow is cancelled or its callback runs. */
  readonly isActive: boolean;
}

function callBack(flow: RoutedFlow): void {
  flow.isActive = false;
  flow.callback = NO_EVENT;
  flow.onFinished();
}

/**
 * Flows that share one-way links max-min fairly, on the engine's clock. Latency is the caller's to wait out.
 * Finish times round to the nearest microsecond.
 */
export class FlowNetwork {
  private readonly bandwidths: number[] = [];
  private readonly busyLinks: (BusyLink | undefined)[] = [];
  private readonly sharing: Sharing = new Sharing();
  private startedCount: number = 0;
  private updateEvent: EventHandle = NO_EVENT;
  private updateUs: number = Infinity;

  constructor(private readonly engine: Engine) {}

  /** Ids count up from 0. The bandwidth may be Infinity, or 0, which stalls the link's flows until it is raised. */
  addLink(bytesPerSecond: number): LinkId {
    assert(bytesPerSecond >= 0, 'a bandwidth is negative or not a number');
    this.busyLinks.push(undefined);
    return this.bandwidths.push(bytesPerSecond) - 1;
  }

  setBandwidth(link: LinkId, bytesPerSecond: number): void {
    assert(bytesPerSecond >= 0, 'a bandwidth is negative or not a number');
    this.bandwidths[link] = bytesPerSecond;
    const busyLink = this.busyLinks[link];
    if (busyLink !== undefined) {
      this.sharing.setBandwidth(busyLink, bytesPerSecond);
      this.updateAt(this.engine.nowUs);
    }
  }

  /** The route names no link twice. `onFinished` runs in an event of its own, even if the flow needs no time. */
  start(route: readonly LinkId[], bytes: number, onFinished: () => void): Flow {
    assert(bytes >= 0 && bytes < Infinity, 'a flow has no finite size');
    const flow = new RoutedFlow(this.startedCount++, bytes, onFinished);
    if (bytes === 0 || route.every((link) => this.bandwidths[link] === Infinity)) {
      this.finish(flow);
    } else {
      flow.route = route.map((link) => this.occupy(link));
      this.sharing.add(flow);
      this.updateAt(this.engine.nowUs);
    }
    return flow;
  }

  /** Returns the bytes delivered, to the nearest byte. The callback will not run. An ended flow is left as it is. */
  cancel(flow: Flow): number {
    assert(flow instanceof RoutedFlow, 'a flow was cancelled that no network had started');
    if (flow.route.length > 0) {
      this.leaveLinks(flow);
      this.updateAt(this.engine.nowUs);
    }
    this.engine.cancel(flow.callback);
    flow.callback = NO_EVENT;
    flow.isActive = false;
    return Math.max(0, flow.bytes - Math.round(flow.bytesLeft));
  }

  private occupy(link: LinkId): BusyLink {
    const bandwidth = this.bandwidths[link];
    assert(bandwidth !== undefined, 'a route names an unknown link');
    this.busyLinks[link] ??= new BusyLink(link, bandwidth);
    return this.busyLinks[link];
  }

  private leaveLinks(flow: RoutedFlow): void {
    const { route } = flow;
    this.sharing.remove(flow, this.engine.nowUs);
    for (const link of route) {
      if (link.flowCount === 0) {
        this.busyLinks[link.id] = undefined;
      }
    }
  }

  private finish(flow: RoutedFlow): void {
    flow.bytesLeft = 0;
    flow.callback = this.engine.after(0, callBack, flow);
  }

  /** The network has one event at a time: at this instant after a change, or else at the next finish. */
  private updateAt(timeUs: number): void {
    if (timeUs < this.updateUs) {
      this.engine.cancel(this.updateEvent);
      this.updateEvent = this.engine.at(timeUs, this.update, undefined);
      this.updateUs = timeUs;
    }
  }

  private readonly update = (): void => {
    const { sharing } = this;
    const { nowUs } = this.engine;
    this.updateEvent = NO_EVENT;
    this.updateUs = Infinity;
    if (sharing.nextFinishUs > nowUs) {
      sharing.rebalance(nowUs);
      this.updateAt(sharing.nextFinishUs);
      return;
    }
    for (let flow = sharing.firstFinished(nowUs); flow !== undefined; flow = sharing.firstFinished(nowUs)) {
      this.leaveLinks(flow);
      this.finish(flow);
    }
    // Rebalance after the callbacks, which often start further flows.
    this.updateAt(nowUs);
  };
}
