import type { NodeSet } from '../support/node-set.js';
import type { Owner } from './directory.js';
import type { Job, Placement, Run, Share } from './job.js';
import type { Room } from './room.js';
import type { RunningJobs } from './running-jobs.js';
import type { Selection } from './selection.js';
import type { Site } from './site.js';

function sharedNodes(run: Run, shares: readonly Share[]): number {
  return run.shares.filter(({ node }) => shares.some((share) => share.node === node)).length;
}

/** Decides which running jobs make way for another. */
export class Preemption {
  private readonly lowestTier: number;

  constructor(
    private readonly site: Site,
    private readonly running: RunningJobs,
    private readonly room: Room,
    private readonly selection: Selection,
  ) {
    this.lowestTier = Math.min(...site.partitions.map(({ tier }) => tier));
  }

  /** False only if the job may preempt none that runs. */
  hasVictims({ owner }: Job): boolean {
    const { preemption } = this.site;
    const outranksSome =
      preemption.by === 'qos' ? (owner.qos?.preempts.length ?? 0) > 0 : owner.partition.tier > this.lowestTier;
    return outranksSome && this.running.preemptable.size > 0;
  }

  mayPreempt({ owner }: Job, { job: { owner: victim }, startUs }: Run, nowUs: number): boolean {
    return this.outranks(owner, victim) && nowUs >= startUs + this.exemptUsOf(victim);
  }

  /**
   * Takes candidates away in turn until the job fits. It then tries again, beginning with the one that made room and
   * those on the chosen nodes, so that fewer are stopped.
   */
  displace(job: Job, allowed: NodeSet, nowUs: number): Placement | undefined {
    const { reorderCount, strictOrder } = this.site.preemption;
    if (!this.hasVictims(job)) {
      return undefined;
    }
    let order = [...this.running.preemptable]
      .filter((run) => this.mayPreempt(job, run, nowUs) && allowed.touches(run.shares))
      .sort(this.compare);
    for (let pass = 0; order.length > 0; pass++) {
      const trial = this.removeUntilFits(job, allowed, order);
      if (trial === undefined) {
        return undefined;
      }
      const { shares, victims: removed } = trial;
      if (pass > reorderCount || pass + 1 >= order.length) {
        return { shares, victims: removed.filter((run) => sharedNodes(run, shares) > 0) };
      }
      const earlier = removed.slice(0, -1);
      const helpers = strictOrder ? earlier : earlier.sort((a, b) => sharedNodes(b, shares) - sharedNodes(a, shares));
      order = [...removed.slice(-1), ...helpers, ...order.slice(removed.length)];
    }
    return undefined;
  }

  /** How long a job runs before it may be preempted. */
  exemptUsOf({ qos, preemptMode }: Owner): number {
    return preemptMode === 'off' ? 0 : (qos?.preemptExemptUs ?? this.site.preemption.exemptUs);
  }

  graceUsOf({ partition, qos }: Owner): number {
    return this.site.preemption.by === 'qos' ? (qos?.graceUs ?? 0) : partition.graceUs;
  }

  private removeUntilFits(job: Job, allowed: NodeSet, order: readonly Run[]): Placement | undefined {
    const { room } = this;
    const { demand } = job.shape;
    let supply = room.totalSupply(demand, allowed);
    let count = 0;
    while (supply < demand.needed && count < order.length) {
      supply += room.releaseFor(demand, allowed, (order[count++] as Run).shares);
    }
    const shares = supply < demand.needed ? undefined : this.selection.choose(job, allowed);
    const victims = order.slice(0, count);
    for (const run of victims) {
      room.take(run.shares);
    }
    return shares && { shares, victims };
  }

  outranks(owner: Owner, victim: Owner): boolean {
    if (victim.preemptMode === 'off') {
      return false;
    }
    if (this.site.preemption.by === 'partition') {
      return owner.partition.tier > victim.partition.tier;
    }
    return (
      victim.qos !== undefined && victim.qos !== owner.qos && owner.qos?.preempts.includes(victim.qos.name) === true
    );
  }

  private rankOf({ partition, qos }: Owner): number {
    return this.site.preemption.by === 'qos' ? (qos?.priority ?? 0) : partition.tier;
  }

  private readonly compare = (a: Run, b: Run): number =>
    (this.site.preemption.youngestFirst
      ? b.startUs - a.startUs
      : this.rankOf(a.job.owner) - this.rankOf(b.job.owner) || a.shares.length - b.shares.length) ||
    a.job.order - b.job.order;
}
