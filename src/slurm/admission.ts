import type { WorkerId } from '../protocol/ids.js';
import type { LimitReason } from '../protocol/pending-reasons.js';
import { getOrCreate } from '../support/maps.js';
import type { Owner } from './directory.js';
import type { Job, Run, Share } from './job.js';
import { amountOf, forbids, type Limit, US_PER_MINUTE } from './limits.js';
import type { Tres } from './site.js';

/** What the jobs under one limit hold. */
interface Tally {
  used: number;
  /** A node that several of the jobs share counts once. */
  readonly jobsByNode: Map<WorkerId, number>;
}

interface Meter {
  readonly limit: Limit;
  readonly tally: Tally;
}

interface Meters {
  readonly ofSubmitted: readonly Meter[];
  readonly ofRunning: readonly Meter[];
}

function countsNodes({ measure, resource }: Limit): boolean {
  return measure === 'held' && resource === 'node';
}

/** Applies the limits of QOS and associations that add up over jobs. */
export class Admission {
  private readonly tallies: Map<string, Tally> = new Map();
  private readonly meters: Map<Owner, Meters> = new Map();
  private readonly minuteTallies: Set<Tally> = new Set();
  /** The minutes that running jobs have left are counted from here. */
  private countedAtUs: number = 0;

  /** Why Slurm would turn the job away now. */
  reasonToRefuse({ owner }: Job): LimitReason | undefined {
    return this.metersOf(owner).ofSubmitted.find(({ limit, tally }) => limit.binds && tally.used >= limit.amount)?.limit
      .reason;
  }

  countSubmitted({ owner }: Job, sign: 1 | -1): void {
    for (const { tally } of this.metersOf(owner).ofSubmitted) {
      tally.used += sign;
    }
  }

  /** Why the job may not start, on whichever nodes. */
  reasonToHold({ owner, shape, plannedUs }: Job): LimitReason | undefined {
    if (owner.limits.length === 0) {
      return undefined;
    }
    for (const { limit, tally } of this.metersOf(owner).ofRunning) {
      if (limit.binds && !countsNodes(limit) && tally.used + amountOf(limit, shape.tres, plannedUs) > limit.amount) {
        return limit.reason;
      }
    }
    return undefined;
  }

  /** Why it may not start with this allocation. Without shares, each of its nodes is taken to be a new one. */
  reasonToHoldWith({ owner, plannedUs }: Job, tres: Tres, shares?: readonly Share[]): LimitReason | undefined {
    if (owner.limits.length === 0) {
      return undefined;
    }
    const exceeded = this.metersOf(owner).ofRunning.find(({ limit, tally }) => {
      const isByNode = countsNodes(limit) && shares !== undefined;
      const added = isByNode
        ? shares.filter(({ node }) => !tally.jobsByNode.has(node)).length
        : amountOf(limit, tres, plannedUs);
      return limit.binds && tally.used + added > limit.amount;
    });
    return (exceeded?.limit ?? owner.limits.find((limit) => forbids(limit, tres, plannedUs)))?.reason;
  }

  countRunning(run: Run, sign: 1 | -1): void {
    for (const { limit, tally } of this.metersOf(run.job.owner).ofRunning) {
      if (countsNodes(limit)) {
        countNodes(tally, run.shares, sign);
      } else {
        tally.used += sign * amountOf(limit, run.tres, this.remainingUs(run));
      }
    }
  }

  /** Slurm takes elapsed time off the running minutes only when it recalculates priorities. */
  recountMinutes(runs: readonly Run[], nowUs: number): void {
    this.countedAtUs = nowUs;
    for (const tally of this.minuteTallies) {
      tally.used = 0;
    }
    for (const run of this.minuteTallies.size === 0 ? [] : runs) {
      for (const { limit, tally } of this.metersOf(run.job.owner).ofRunning) {
        tally.used += limit.measure === 'held-minutes' ? amountOf(limit, run.tres, this.remainingUs(run)) : 0;
      }
    }
  }

  /** In whole minutes, so that sums stay exact. */
  private remainingUs({ startUs, job }: Run): number {
    const leftUs = Math.max(0, job.plannedUs - Math.max(0, this.countedAtUs - startUs));
    return Math.ceil(leftUs / US_PER_MINUTE) * US_PER_MINUTE;
  }

  private metersOf(owner: Owner): Meters {
    return this.meters.get(owner) ?? this.addMeters(owner);
  }

  private addMeters(owner: Owner): Meters {
    const measuring = (...measures: Limit['measure'][]): Meter[] =>
      owner.limits
        .filter(({ measure }) => measures.includes(measure))
        .map((limit) => ({
          limit,
          tally: getOrCreate(this.tallies, limit.key, () => ({ used: 0, jobsByNode: new Map() })),
        }));
    const meters = { ofSubmitted: measuring('submitted'), ofRunning: measuring('jobs', 'held', 'held-minutes') };
    for (const { tally } of measuring('held-minutes')) {
      this.minuteTallies.add(tally);
    }
    this.meters.set(owner, meters);
    return meters;
  }
}

function countNodes(tally: Tally, shares: readonly Share[], sign: 1 | -1): void {
  for (const { node } of shares) {
    const jobs = (tally.jobsByNode.get(node) ?? 0) + sign;
    if (jobs === 0) {
      tally.jobsByNode.delete(node);
    } else {
      tally.jobsByNode.set(node, jobs);
    }
  }
  tally.used = tally.jobsByNode.size;
}
