import type { WorkerId } from '../protocol/ids.js';
import { NodeSet } from '../support/node-set.js';
import { SmallestNumbers } from '../support/smallest-numbers.js';
import type { Cluster } from './cluster.js';
import type { Job, Run, Share } from './job.js';
import type { NodePlan } from './node-plan.js';
import type { Outlook } from './outlook.js';
import { Room } from './room.js';
import { Selection } from './selection.js';

export interface Forecast {
  readonly startUs: number;
  readonly shares: readonly Share[];
}

const FIRST_BATCH_US = 30e6;

/** Finds when and where a waiting job could start, if running jobs last to their limits. */
export class Forecaster {
  private readonly future: Room;
  private readonly selection: Selection;
  /** These three serve one call. */
  private readonly usable: NodeSet;
  private readonly ready: NodeSet;
  private readonly earliestUs: SmallestNumbers;

  constructor(
    private readonly cluster: Cluster,
    private readonly plan: NodePlan,
    private readonly outlook: Outlook,
  ) {
    const { site } = cluster;
    this.future = new Room(site);
    this.selection = new Selection(site, this.future);
    this.usable = new NodeSet(site.nodes.length);
    this.ready = new NodeSet(site.nodes.length);
    this.earliestUs = new SmallestNumbers(site.nodes.length);
  }

  /**
   * No booking for the job can start sooner, now or later in the cycle. `fromUs` is such a bound already. It stops
   * once it is past `enoughUs`.
   */
  boundUs(job: Job, fromUs: number, enoughUs: number): number {
    const { plan, earliestUs } = this;
    const readyUs = this.outlook.readyTimesUs(job);
    // A booking's end is rounded down.
    const spanUs = job.plannedUs - this.cluster.site.backfill.resolutionUs;
    let boundUs = fromUs;
    while (boundUs <= enoughUs) {
      earliestUs.reset(job.shape.leastNodes);
      let worstUs = Infinity;
      for (let node = 0; node < readyUs.length && worstUs > boundUs; node++) {
        const nodeUs = readyUs[node] as number;
        if (nodeUs < worstUs) {
          const gapUs = plan.firstGapUs(node, Math.max(nodeUs, boundUs), spanUs);
          worstUs = gapUs < worstUs ? earliestUs.add(gapUs) : worstUs;
        }
      }
      // Several nodes need their gaps at one time.
      if (worstUs === boundUs || job.shape.leastNodes === 1) {
        return worstUs;
      }
      boundUs = worstUs;
    }
    return boundUs;
  }

  /**
   * As Slurm does, it tries the nodes that are clear from now, and then those that are clear from each time at which
   * a booking ends. The tries that end before `boundUs` would fail, and are left out.
   */
  earliest(job: Job, boundUs: number): Forecast | undefined {
    const { cluster, plan } = this;
    const { suited } = job.shape;
    const lastUs = cluster.nowUs + cluster.site.backfill.windowUs;
    let fromUs = Math.max(cluster.nowUs, plan.lastOpeningUs(suited, boundUs));
    while (fromUs <= lastUs && boundUs <= lastUs) {
      const laterUs = Math.min(plan.nextOpeningUs(suited, fromUs), cluster.calendar.nextOpeningUs(job, fromUs));
      const found = laterUs < boundUs ? undefined : this.between(job, fromUs, laterUs);
      if (found === undefined) {
        fromUs = laterUs;
      } else if (found.startUs > fromUs && this.overlaps(job, found)) {
        fromUs = found.startUs;
      } else {
        return found.startUs <= lastUs ? found : undefined;
      }
    }
    return undefined;
  }

  /** The start and the end of the job's booking, at the resolution of the plan. */
  spanOf({ plannedUs }: Job, startUs: number): [number, number] {
    const { resolutionUs } = this.cluster.site.backfill;
    const roundedUs = startUs - (startUs % resolutionUs);
    const endUs = startUs + plannedUs;
    return [roundedUs, Math.max(roundedUs + resolutionUs, endUs - (endUs % resolutionUs))];
  }

  private overlaps(job: Job, { startUs, shares }: Forecast): boolean {
    const [fromUs, untilUs] = this.spanOf(job, startUs);
    return shares.some(({ node }) => !this.plan.isClear(node, fromUs, untilUs - fromUs - 1));
  }

  /** Like Slurm, it lets running jobs end in batches that double in length, so a far start is planned late. */
  private between(job: Job, fromUs: number, laterUs: number): Forecast | undefined {
    const { nowUs, running, calendar } = this.cluster;
    calendar.restrict(this.usable.setToBoth(job.shape.suited, calendar.inService), job, fromUs);
    const soonestUs = this.soonestUs(job, fromUs, laterUs);
    if (soonestUs === Infinity) {
      return undefined;
    }
    const now =
      soonestUs === 0 ? (this.sharesAt(job, fromUs, 0, false) ?? this.sharesAt(job, fromUs, 0, true)) : undefined;
    if (now !== undefined) {
      return { startUs: fromUs, shares: now };
    }

    const runs = running.byEnd;
    let index = this.nextInTheWay(job, fromUs, 0);
    const firstUs = runs[index]?.endUs ?? 0;
    const originUs = firstUs + FIRST_BATCH_US - (firstUs % FIRST_BATCH_US);
    for (let batchUs = FIRST_BATCH_US; index < runs.length; ) {
      const last = this.nextInTheWay(job, fromUs, Math.max(index, running.countEndingBy(originUs + batchUs) - 1));
      const endUs = (runs[last] ?? (runs.findLast((run) => this.isInTheWay(job, fromUs, run)) as Run)).endUs;
      if (endUs > laterUs) {
        return undefined;
      }
      const shares = endUs < soonestUs ? undefined : this.sharesAt(job, fromUs, endUs, true);
      if (shares !== undefined) {
        return { startUs: Math.max(fromUs, endUs, nowUs + 1), shares };
      }
      while ((runs[last + 1]?.endUs ?? 0) > originUs + batchUs) {
        batchUs *= 2;
      }
      index = this.nextInTheWay(job, fromUs, last + 1);
    }
    return undefined;
  }

  /** When enough of the nodes that are clear have room. Infinity if that is after `laterUs`. */
  private soonestUs(job: Job, fromUs: number, laterUs: number): number {
    const readyUs = this.outlook.readyTimesUs(job);
    let worstUs = Infinity;
    let belowUs = laterUs + 1;
    this.earliestUs.reset(job.shape.leastNodes);
    for (let node = 0; node < readyUs.length; node++) {
      if ((readyUs[node] as number) < belowUs && this.isAllowed(job, fromUs, node)) {
        worstUs = this.earliestUs.add(readyUs[node] as number);
        belowUs = Math.min(belowUs, worstUs);
      }
    }
    return worstUs;
  }

  private sharesAt(job: Job, fromUs: number, timeUs: number, preempts: boolean): Share[] | undefined {
    const { running, preemption, nowUs } = this.cluster;
    const { future, ready } = this;
    const readyUs = this.outlook.readyTimesUs(job);
    ready.subtract(ready);
    for (let node = 0; node < readyUs.length; node++) {
      if ((readyUs[node] as number) <= timeUs && this.isAllowed(job, fromUs, node)) {
        ready.add(node);
        future.empty(node);
        for (const { run, share } of running.on(node)) {
          if (run.endUs > timeUs && !(preempts && preemption.mayPreempt(job, run, nowUs))) {
            future.adjust(share, -1);
          }
        }
      }
    }
    return this.selection.choose(job, ready);
  }

  private isAllowed(job: Job, fromUs: number, node: WorkerId): boolean {
    return this.usable.has(node) && this.plan.isClear(node, fromUs, job.plannedUs);
  }

  private isInTheWay(job: Job, fromUs: number, run: Run): boolean {
    for (const { node } of run.shares) {
      if (this.isAllowed(job, fromUs, node)) {
        return !this.cluster.preemption.mayPreempt(job, run, this.cluster.nowUs);
      }
    }
    return false;
  }

  /** An index into the running jobs, or their count. */
  private nextInTheWay(job: Job, fromUs: number, first: number): number {
    const runs = this.cluster.running.byEnd;
    let index = first;
    while (index < runs.length && !this.isInTheWay(job, fromUs, runs[index] as Run)) {
      index += 1;
    }
    return index;
  }
}
