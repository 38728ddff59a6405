import { type Cluster, mayReserve } from './cluster.js';
import { type Forecast, forecast } from './forecast.js';
import type { Job, Shape } from './job.js';
import { isOfJobCount } from './limits.js';
import { NodePlan } from './node-plan.js';
import { NodeSet } from './node-set.js';
import type { Partition } from './site.js';
import { TestQuota } from './test-quota.js';

/**
 * Starts each job that delays none ahead of it. Nothing of a cycle's plan outlives the cycle, so a waiting job is
 * planned only once a job behind it could otherwise start.
 */
export class Backfill {
  private readonly plan: NodePlan = new NodePlan();
  private readonly allowed: NodeSet;
  private readonly unplanned: Job[] = [];
  private plannedCount: number = 0;
  private readonly bookingCounts: Map<Partition, number> = new Map();
  /** The shortest limit with which a job of each shape could not start in this cycle. */
  private readonly tooLongUs: Map<Shape, number> = new Map();

  constructor(private readonly cluster: Cluster) {
    this.allowed = new NodeSet(cluster.site.nodes.length);
  }

  cycle(): void {
    const { cluster } = this;
    const { maxTests, maxTestsPer, maxStarts } = cluster.site.backfill;
    const quota = new TestQuota(maxTestsPer);
    let [tests, starts] = [0, 0];
    this.reset();
    for (const job of cluster.pending.jobs) {
      if (tests >= maxTests || starts >= maxStarts || this.isPlanFull) {
        return;
      }
      if (job.eligibleUs > cluster.nowUs) {
        continue;
      }
      const limit = cluster.admission.reasonToHold(job);
      if (limit !== undefined) {
        cluster.setReason(job, limit);
      }
      // Slurm finds out about a limit on resources only once it has tested the job.
      if (!(limit !== undefined && isOfJobCount(limit)) && quota.take(job)) {
        tests += 1;
        starts += Number(limit === undefined && this.test(job));
      }
    }
  }

  private get isPlanFull(): boolean {
    return this.plan.timeSlots > this.cluster.site.backfill.maxTimeSlots;
  }

  private reset(): void {
    this.plan.clear();
    this.unplanned.length = 0;
    this.plannedCount = 0;
    this.bookingCounts.clear();
    this.tooLongUs.clear();
  }

  private test(job: Job): boolean {
    const { cluster, unplanned } = this;
    let canStart = this.fitsNow(job);
    while (canStart && this.plannedCount < unplanned.length) {
      const bookedFromUs = this.book(unplanned[this.plannedCount++] as Job);
      canStart = !this.isPlanFull && (bookedFromUs > cluster.nowUs + job.plannedUs || this.fitsNow(job));
    }
    const result = canStart ? cluster.tryStart(job, this.allowedFrom(job, cluster.nowUs)) : 'busy';
    if (result === 'busy' && mayReserve(cluster, job) && !job.owner.qos?.flags.includes('noreserve')) {
      unplanned.push(job);
    }
    return result === 'started';
  }

  private fitsNow(job: Job): boolean {
    const { room, preemption, nowUs } = this.cluster;
    const { shape, plannedUs } = job;
    if (plannedUs >= (this.tooLongUs.get(shape) ?? Infinity)) {
      return false;
    }
    const allowed = this.allowedFrom(job, nowUs);
    const victims = preemption.candidates(job, allowed, nowUs);
    for (const run of victims) {
      room.release(run.shares);
    }
    const fits = room.totalSupply(shape.demand, allowed.setToBoth(allowed, room.open)) >= shape.demand.needed;
    for (const run of victims) {
      room.take(run.shares);
    }
    if (!fits) {
      this.tooLongUs.set(shape, plannedUs);
    }
    return fits;
  }

  private allowedFrom(job: Job, startUs: number): NodeSet {
    const { calendar } = this.cluster;
    const nodes = calendar.restrict(this.allowed.setToBoth(job.shape.suited, calendar.inService), job, startUs);
    return this.plan.restrict(nodes, startUs, startUs + job.plannedUs);
  }

  /** Returns the start of the booking, or Infinity if the job gets none. */
  private book(job: Job): number {
    const { site, admission } = this.cluster;
    const { partition } = job.owner;
    const bookings = this.bookingCounts.get(partition) ?? 0;
    const found = bookings < site.backfill.maxReservationsPerPartition ? this.earliest(job) : undefined;
    if (found === undefined || admission.reasonToHoldWith(job, job.shape.tres, found.shares) !== undefined) {
      return Infinity;
    }
    const [startUs, endUs] = this.spanOf(job, found.startUs);
    this.bookingCounts.set(partition, bookings + 1);
    this.plan.book(
      found.shares.map(({ node }) => node),
      startUs,
      endUs,
    );
    return startUs;
  }

  /** Tries the nodes that are clear from now, and then those that are clear from each time at which a booking ends. */
  private earliest(job: Job): Forecast | undefined {
    const { cluster, plan } = this;
    const lastUs = cluster.nowUs + cluster.site.backfill.windowUs;
    let fromUs = cluster.nowUs;
    while (fromUs <= lastUs) {
      const laterUs = Math.min(
        plan.nextOpeningUs(job.shape.suited, fromUs),
        cluster.calendar.nextOpeningUs(job, fromUs),
      );
      const found = forecast(cluster, job, this.allowedFrom(job, fromUs));
      const startUs = Math.max(fromUs, found?.startUs ?? Infinity);
      if (found === undefined || startUs > laterUs) {
        fromUs = laterUs;
      } else if (
        startUs > fromUs &&
        plan.overlaps(
          found.shares.map(({ node }) => node),
          ...this.spanOf(job, startUs),
        )
      ) {
        fromUs = startUs;
      } else {
        return startUs <= lastUs ? { startUs, shares: found.shares } : undefined;
      }
    }
    return undefined;
  }

  private spanOf({ plannedUs }: Job, startUs: number): [number, number] {
    const { resolutionUs } = this.cluster.site.backfill;
    const roundedUs = startUs - (startUs % resolutionUs);
    const endUs = startUs + plannedUs;
    return [roundedUs, Math.max(roundedUs + resolutionUs, endUs - (endUs % resolutionUs))];
  }
}
