import type { BusyLink, RoutedFlow } from './link.js';
import { MinTree } from './min-tree.js';
import { Pacer } from './pacer.js';
import { RateSolver } from './rate-solver.js';

/** Links this close to their safe rate get a pacer too, so that a slowly rising rate causes few searches. */
const WATCH_MARGIN = 2;

function tightestLink(route: readonly BusyLink[]): BusyLink {
  return route.reduce((tightest, link) => (link.equalShare < tightest.equalShare ? link : tightest));
}

/**
 * Keeps the flows' rates fair as flows and bandwidths change, and knows which flow ends next.
 * A link is watched (given a pacer) only once it might be full. So when one host sends to ten thousand, the solver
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
    for (const link of flow.route) {
      link.add(flow);
      if (link.pacer === undefined && link.flowCount > link.flowAllowance) {
        this.doubleAllowance(link);
      }
    }
  }

  remove(flow: RoutedFlow, nowUs: number): void {
    const { pacer, route } = flow;
    pacer?.release(flow, nowUs);
    flow.route = [];
    for (const link of route) {
      link.noteLeaver();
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
    this.admitArrivals(nowUs);
    while (this.solver.hasChanges) {
      for (const pacer of this.solver.solve(nowUs)) {
        this.refile(pacer);
        if (pacer.rate > pacer.safeRate) {
          this.watchLinksAtRisk(pacer);
        }
      }
    }
  }

  private admitArrivals(nowUs: number): void {
    if (this.arrivals.length === 0) {
      return;
    }
    for (const flow of this.arrivals) {
      if (flow.isActive) {
        this.admit(flow, nowUs);
      }
    }
    this.arrivals = [];
  }

  /** The tightest link is only a first guess at the flow's bottleneck, which the solver corrects. */
  private admit(flow: RoutedFlow, nowUs: number): void {
    this.watch(tightestLink(flow.route)).adopt(flow, nowUs);
    for (const link of flow.route) {
      if (link.pacer !== undefined) {
        this.solver.noteChange(link.pacer);
      }
    }
  }

  private refile(pacer: Pacer): void {
    this.byFinish.set(pacer.id, pacer.nextFinishUs);
  }

  private watch(link: BusyLink): Pacer {
    if (link.pacer === undefined) {
      link.pacer = new Pacer(link);
      for (const flow of link.flows) {
        flow.pacer?.addCrossing(link.pacer);
      }
      this.solver.noteChange(link.pacer);
    }
    return link.pacer;
  }

  private doubleAllowance(link: BusyLink): void {
    link.flowAllowance *= 2;
    for (const { pacer } of link.flows) {
      if (pacer === undefined) {
        continue;
      }
      if (pacer.rate > link.safeRate) {
        this.watch(link);
        return;
      }
      pacer.safeRate = Math.min(pacer.safeRate, link.safeRate);
    }
  }

  private watchLinksAtRisk(pacer: Pacer): void {
    pacer.safeRate = Infinity;
    for (const flow of pacer.paced.items) {
      for (const link of flow.route) {
        if (link.safeRate < pacer.rate * WATCH_MARGIN) {
          this.watch(link);
        } else if (link.pacer === undefined) {
          pacer.safeRate = Math.min(pacer.safeRate, link.safeRate);
        }
      }
    }
  }
}
