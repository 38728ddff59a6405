import type { Owner } from './directory.js';
import type { Job, Run, Share } from './job.js';
import type { NodeSet } from './node-set.js';
import type { Room } from './room.js';
import type { RunningJobs } from './running-jobs.js';
import type { Selection } from './selection.js';
import type { Site } from './site.js';

interface Displacement {
  readonly shares: readonly Share[];
  readonly victims: readonly Run[];
}

const NO_RUNS: readonly Run[] = [];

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

  /** The jobs on these nodes that the job may preempt now. */
  candidates({ owner }: Job, nodes: NodeSet, nowUs: number): readonly Run[] {
    const { by, exemptUs } = this.site.preemption;
    const mayPreempt = by === 'qos' ? (owner.qos?.preempts.length ?? 0) > 0 : owner.partition.tier > this.lowestTier;
    if (!mayPreempt || this.running.preemptable.size === 0) {
      return NO_RUNS;
    }
    const found: Run[] = [];
    for (const run of this.running.preemptable) {
      const victim = run.job.owner;
      const isExempt = nowUs < run.startUs + (victim.qos?.preemptExemptUs ?? exemptUs);
      if (!isExempt && this.outranks(owner, victim) && run.shares.some(({ node }) => nodes.has(node))) {
        found.push(run);
      }
    }
    return found;
  }

  /**
   * Takes candidates away in turn until the job fits. It then tries again, beginning with the one that made room and
   * those on the chosen nodes, so that fewer are stopped.
   */
  displace(job: Job, allowed: NodeSet, nowUs: number): Displacement | undefined {
    const { reorderCount, strictOrder } = this.site.preemption;
    let order = this.candidates(job, allowed, nowUs).toSorted(this.compare);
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

  graceUsOf({ partition, qos }: Owner): number {
    return this.site.preemption.by === 'qos' ? (qos?.graceUs ?? 0) : partition.graceUs;
  }

  private removeUntilFits(job: Job, allowed: NodeSet, order: readonly Run[]): Displacement | undefined {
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

  private outranks(owner: Owner, victim: Owner): boolean {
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
