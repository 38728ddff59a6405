import { NONE } from '../protocol/ids.js';
import { NodeSet } from '../support/node-set.js';
import { type Cluster, mayReserve } from './cluster.js';
import { Forecaster } from './forecast.js';
import type { Job, Placement, Shape, Share } from './job.js';
import { isOfJobCount } from './limits.js';
import { NodePlan } from './node-plan.js';
import { Outlook } from './outlook.js';
import type { Partition } from './site.js';
import { TestQuota } from './test-quota.js';

/** What one cycle has found out about the jobs of a shape. It stays true as the plan fills. */
interface Findings {
  /** The shortest limit with which one could not start. */
  tooLongUs: number;
  /** By limit: no booking can start sooner. */
  readonly boundsUs: Map<number, number>;
  /** The longest limit with which one could take a node from `rival`. */
  threatUs: number;
  rival: Placement | undefined;
}

/**
 * Starts each job that delays none ahead of it. Nothing of a cycle's plan outlives the cycle, so a waiting job is
 * booked only once it, or one behind it, might need the nodes that a later job would start on.
 */
export class Backfill {
  private readonly plan: NodePlan;
  private readonly outlook: Outlook;
  private readonly forecaster: Forecaster;
  private readonly allowed: NodeSet;
  /** The tested jobs that could not start. The first `plannedCount` have had their turn to book. */
  private readonly waiting: Job[] = [];
  private plannedCount: number = 0;
  private readonly bookingCounts: Map<Partition, number> = new Map();
  private readonly findings: Map<Shape, Findings> = new Map();

  constructor(private readonly cluster: Cluster) {
    this.plan = new NodePlan(cluster.site.nodes.length);
    this.outlook = new Outlook(cluster);
    this.forecaster = new Forecaster(cluster, this.plan, this.outlook);
    this.allowed = new NodeSet(cluster.site.nodes.length);
  }

  cycle(): void {
    const { cluster } = this;
    const { nowUs } = cluster;
    const { maxTests, maxTestsPer, maxStarts } = cluster.site.backfill;
    const quota = new TestQuota(maxTestsPer);
    let tests = 0;
    let starts = 0;
    this.reset();
    for (const job of cluster.pending.jobs) {
      if (tests >= maxTests || starts >= maxStarts) {
        return;
      }
      if (job.eligibleUs > nowUs) {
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

  private reset(): void {
    this.plan.clear();
    this.waiting.length = 0;
    this.plannedCount = 0;
    this.bookingCounts.clear();
    this.findings.clear();
  }

  private findingsOn({ shape }: Job): Findings {
    let findings = this.findings.get(shape);
    if (findings === undefined) {
      findings = { tooLongUs: Infinity, boundsUs: new Map(), threatUs: 0, rival: undefined };
      this.findings.set(shape, findings);
    }
    return findings;
  }

  private test(job: Job): boolean {
    const { cluster } = this;
    const placement = this.placeClearOfWaiting(job);
    const result = placement === undefined ? 'busy' : cluster.start(job, placement);
    if (result === 'busy' && mayReserve(cluster, job) && !job.owner.qos?.flags.includes('noreserve')) {
      this.waiting.push(job);
    }
    return result === 'started';
  }

  private placeClearOfWaiting(job: Job): Placement | undefined {
    const { waiting } = this;
    const endUs = this.cluster.nowUs + job.plannedUs;
    let placement = this.place(job);
    for (let index = this.plannedCount; placement !== undefined && index < waiting.length; index++) {
      if (!this.mayNeed(waiting[index] as Job, placement, endUs)) {
        continue;
      }
      while (placement !== undefined && this.plannedCount <= index) {
        this.book(waiting[this.plannedCount++] as Job);
        if (placement.shares.some(({ node }) => (this.plan.firstStartsUs[node] as number) <= endUs)) {
          placement = this.place(job);
          index = this.plannedCount - 1;
        }
      }
    }
    return placement;
  }

  private place(job: Job): Placement | undefined {
    const { cluster, allowed, plan } = this;
    const findings = this.findingsOn(job);
    if (job.plannedUs >= findings.tooLongUs) {
      return undefined;
    }
    const { calendar, nowUs } = cluster;
    calendar.restrict(allowed.setToBoth(job.shape.suited, calendar.inService), job, nowUs);
    if (!cluster.preemption.hasVictims(job)) {
      allowed.setToBoth(allowed, cluster.room.open);
    }
    for (let node = this.plannedCount === 0 ? NONE : allowed.next(0); node !== NONE; node = allowed.next(node + 1)) {
      if ((plan.firstStartsUs[node] as number) <= nowUs + job.plannedUs) {
        allowed.delete(node);
      }
    }
    const placement = cluster.place(job, allowed);
    if (placement === undefined) {
      findings.tooLongUs = job.plannedUs;
    }
    return placement;
  }

  /** Whether the job's booking might take one of these nodes by `endUs`. */
  private mayNeed(job: Job, placement: Placement, endUs: number): boolean {
    const { site, nowUs } = this.cluster;
    const untilUs = Math.min(endUs + site.backfill.resolutionUs, nowUs + site.backfill.windowUs);
    const findings = this.findingsOn(job);
    if (findings.rival !== placement) {
      findings.rival = placement;
      findings.threatUs = this.longestGapUs(job, placement.shares, untilUs) + site.backfill.resolutionUs;
    }
    return job.plannedUs <= findings.threatUs && this.boundUs(job, untilUs) <= untilUs;
  }

  /** The longest that the job could have one of these nodes before its first booking, starting by `untilUs`. */
  private longestGapUs(job: Job, shares: readonly Share[], untilUs: number): number {
    const readyUs = this.outlook.readyTimesUs(job);
    let longestUs = -Infinity;
    for (const { node } of shares) {
      const startUs = Math.max(this.cluster.nowUs, readyUs[node] as number);
      if (startUs <= untilUs) {
        longestUs = Math.max(longestUs, (this.plan.firstStartsUs[node] as number) - startUs);
      }
    }
    return longestUs;
  }

  private boundUs(job: Job, enoughUs: number): number {
    const { boundsUs } = this.findingsOn(job);
    const boundUs = this.forecaster.boundUs(job, boundsUs.get(job.plannedUs) ?? this.cluster.nowUs, enoughUs);
    boundsUs.set(job.plannedUs, boundUs);
    return boundUs;
  }

  private book(job: Job): void {
    const { site, admission, nowUs } = this.cluster;
    const { maxReservationsPerPartition, windowUs } = site.backfill;
    const { partition } = job.owner;
    const bookings = this.bookingCounts.get(partition) ?? 0;
    const found =
      bookings < maxReservationsPerPartition
        ? this.forecaster.earliest(job, this.boundUs(job, nowUs + windowUs))
        : undefined;
    if (found !== undefined && admission.reasonToHoldWith(job, job.shape.tres, found.shares) === undefined) {
      this.bookingCounts.set(partition, bookings + 1);
      this.plan.book(found.shares, ...this.forecaster.spanOf(job, found.startUs));
    }
  }
}
