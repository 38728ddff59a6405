import { grantCeiling, lowerCeilings, renewCeilings, setCeiling } from './ceilings.js';
import type { BusyLink, RoutedFlow } from './link.js';
import { MinTree } from './min-tree.js';
import { Pacer } from './pacer.js';
import { RateSolver } from './rate-solver.js';

/** Well below the load at which a link is watched, so that it does not change sides often. */
const FULLEST_RELEASED = 0.8;

function tightestLink(route: readonly BusyLink[]): BusyLink {
  return route.reduce((tightest, link) => (link.equalShare < tightest.equalShare ? link : tightest));
}

/**
 * Keeps the flows' rates fair as flows and bandwidths change, and knows which flow ends next.
 * A link is watched (given a pacer) only while it is full or nearly so. So when one host sends to ten thousand, the solver
 * sees one link.
 */
export class Sharing {
  private readonly solver: RateSolver = new RateSolver();
  /** The links that pace flows, by when the first of those ends. */
  private readonly byFinish: MinTree = new MinTree();
  private arrivals: RoutedFlow[] = [];

  /** As of the last `rebalance`. */
  get nextFinishUs(): number {
    return this.byFinish.lowestKey;
  }

  /** The flow gets its rate at the next `rebalance`. */
  add(flow: RoutedFlow): void {
    this.arrivals.push(flow);
    flow.slots = flow.route.map((link) => link.add(flow));
  }

  remove(flow: RoutedFlow, nowUs: number): void {
    const { pacer, route, slots } = flow;
    flow.bytesLeft = pacer?.release(flow, nowUs) ?? flow.bytesLeft;
    setCeiling(flow, Infinity);
    flow.route = [];
    for (let hop = 0; hop < route.length; hop++) {
      const link = route[hop] as BusyLink;
      link.remove(slots[hop] as number);
      if (link.pacer === undefined) {
        continue;
      }
      if (link.flowCount === 0) {
        this.solver.forget(link.pacer);
      } else {
        this.solver.noteChange(link.pacer);
      }
    }
    if (pacer !== undefined) {
      this.refile(pacer);
    }
  }

  setBandwidth(link: BusyLink, bandwidth: number): void {
    link.bandwidth = bandwidth;
    this.solver.noteChange(this.watch(link));
  }

  /** A flow whose last byte has arrived, if there is one. */
  firstFinished(nowUs: number): RoutedFlow | undefined {
    if (this.nextFinishUs > nowUs) {
      return undefined;
    }
    return this.solver.pacerOf(this.byFinish.first).paced.first;
  }

  rebalance(nowUs: number): void {
    const { solver, watch } = this;
    const arrivals = this.arrivals.filter((flow) => flow.isActive);
    const slack: Pacer[] = [];
    this.arrivals = [];
    for (const flow of arrivals) {
      this.admit(flow, nowUs);
    }
    while (solver.hasChanges) {
      for (const pacer of solver.solve(nowUs)) {
        this.refile(pacer);
        if (pacer.paced.size === 0) {
          slack.push(pacer);
        } else if (pacer.rate > pacer.ceiling) {
          renewCeilings(pacer, watch);
        }
      }
      for (const flow of arrivals.splice(0)) {
        grantCeiling(flow, (flow.pacer as Pacer).rate, watch);
      }
    }
    for (const pacer of slack) {
      this.releaseIfFarFromFull(pacer);
    }
  }

  /** The tightest link is only a first guess at the flow's bottleneck, which the solver corrects. */
  private admit(flow: RoutedFlow, nowUs: number): void {
    this.watch(tightestLink(flow.route)).adopt(flow, flow.bytes, nowUs);
    for (const link of flow.route) {
      if (link.pacer !== undefined) {
        this.solver.noteChange(link.pacer);
      }
    }
  }

  private refile(pacer: Pacer): void {
    this.byFinish.set(pacer.id, pacer.nextFinishUs);
  }

  private readonly watch = (link: BusyLink): Pacer => {
    if (link.pacer === undefined) {
      link.pacer = new Pacer(link);
      for (const flow of link.flows) {
        flow.pacer?.addCrossing(link.pacer);
      }
      this.solver.noteChange(link.pacer);
    }
    return link.pacer;
  };

  private releaseIfFarFromFull(pacer: Pacer): void {
    const { link } = pacer;
    const isFarFromFull = this.solver.spareBandwidthOf(pacer) > link.bandwidth * (1 - FULLEST_RELEASED);
    if (isFarFromFull && pacer.paced.size === 0 && link.pacer === pacer && link.flowCount > 0) {
      for (const flow of link.flows) {
        flow.pacer?.removeCrossing(pacer);
      }
      link.pacer = undefined;
      this.solver.forget(pacer);
      lowerCeilings(link);
    }
  }
}
