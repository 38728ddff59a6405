import { grown } from './grown.js';
import type { RoutedFlow } from './link.js';
import type { Pacer } from './pacer.js';
import { ShareQueue } from './share-queue.js';

/** Rates within this factor count as equal, so that rounding does not spread a change along links that tie. */
const TIE_FACTOR = 1 + 1e-12;

/** Among shares that tie, the link that already paces most of its flows goes first, so that fewer change hands. */
const MOST_HEAD_START = 1e-13;

enum Status {
  /** Its rate stands, unless a link downstream turns out to be too tight for it. */
  Settled,
  /** To be solved, and not yet in the queue. */
  Found,
  Open,
  /** Open, but a link upstream has been opened since its flows were counted. */
  Miscounted,
}

/**
 * A link's numbers stand side by side in a row of one table. The inner loops visit many links, and each array that they
 * touch costs more than their sums.
 */
enum Row {
  /** Zero while the link is not settled. */
  Rate,
  /** 0 or 1. */
  IsUnsolved,
  SpareBandwidth,
  UnsolvedFlowCount,
  /** Or the equal share, if that is higher. */
  FastestUpstreamRate,
  EqualShare,
  Bandwidth,
  /** What its share is multiplied by in the queue. */
  KeyFactor,
  Length,
}

/**
 * Finds max-min fair rates by progressive filling: the link with the lowest share gives that rate to its unsolved
 * flows, which leaves more for the rest.
 *
 * It solves only what a change can reach. A link is downstream of those that pace flows across it, and is no slower
 * than they are. Changed links are opened with all that is downstream of them. A link upstream keeps its rate, and is
 * opened only if an open link's share falls below that.
 */
export class RateSolver {
  // By link id.
  private readonly pacers: (Pacer | undefined)[] = [];
  private statuses: Uint8Array = new Uint8Array(0);
  private table: Float64Array = new Float64Array(0);

  private found: number[] = [];
  private readonly byShare: ShareQueue = new ShareQueue();

  get hasChanges(): boolean {
    return this.found.length > 0;
  }

  pacerOf(link: number): Pacer {
    return this.pacers[link] as Pacer;
  }

  /** The link is new, or has gained or lost a flow, or has another bandwidth. */
  noteChange(pacer: Pacer): void {
    if (pacer.id >= this.statuses.length) {
      this.growTo(2 * (pacer.id + 1));
    }
    this.pacers[pacer.id] = pacer;
    this.find(pacer.id);
  }

  /** As of the last solution, for a link that paces no flow. */
  spareBandwidthOf(pacer: Pacer): number {
    return this.table[pacer.id * Row.Length + Row.SpareBandwidth] as number;
  }

  /** Lets go of a link that has fallen idle or is far from full, unless it is already listed for solving. */
  forget(pacer: Pacer): void {
    if (this.statuses[pacer.id] === Status.Settled) {
      this.pacers[pacer.id] = undefined;
    }
  }

  /** Returns the pacers whose rate or flows may have changed. */
  solve(nowUs: number): readonly Pacer[] {
    const { byShare, table } = this;
    const solved: Pacer[] = [];
    let level = 0;
    while (this.hasChanges || byShare.size > 0) {
      if (this.hasChanges) {
        this.openFound();
      }
      const link = byShare.first;
      const pacer = this.pacerOf(link);
      if (this.statuses[link] === Status.Miscounted) {
        this.count(pacer);
      }
      const share = this.shareOf(link);
      const key = this.keyFor(link, share);
      if (key > byShare.keyOf(link)) {
        // Filling only raises shares, so it is enough to correct one when it comes first.
        byShare.update(link, key);
        continue;
      }
      const rate = Math.max(level, share);
      if ((table[link * Row.Length + Row.FastestUpstreamRate] as number) > rate * TIE_FACTOR) {
        this.openUpstreamFasterThan(rate * TIE_FACTOR, pacer);
      } else {
        level = rate;
        byShare.remove(link);
        this.settle(pacer, rate, nowUs);
        solved.push(pacer);
      }
    }
    return solved;
  }

  private find(link: number): void {
    if (this.statuses[link] === Status.Settled) {
      this.statuses[link] = Status.Found;
      this.table[link * Row.Length + Row.Rate] = 0;
      this.table[link * Row.Length + Row.IsUnsolved] = 1;
      this.found.push(link);
    }
  }

  private openFound(): void {
    const { found } = this;
    // The list grows as it is walked.
    for (let index = 0; index < found.length; index++) {
      this.findDownstream(this.pacerOf(found[index] as number));
    }
    for (let index = 0; index < found.length; index++) {
      const link = found[index] as number;
      const pacer = this.pacerOf(link);
      this.count(pacer);
      const pacedShare = pacer.paced.size / Math.max(1, pacer.link.flowCount);
      this.table[link * Row.Length + Row.KeyFactor] = 1 - MOST_HEAD_START * pacedShare;
      this.byShare.add(link, this.keyFor(link, this.shareOf(link)));
    }
    this.found = [];
  }

  private findDownstream(pacer: Pacer): void {
    const { statuses } = this;
    const { entries } = pacer.downstream;
    for (let index = 0; index < entries.length; index += 2) {
      const link = entries[index] as number;
      if (statuses[link] !== Status.Found) {
        this.reach(link, pacer);
      }
    }
  }

  private reach(link: number, from: Pacer): void {
    if (this.statuses[link] === Status.Settled) {
      this.find(link);
    } else {
      // These flows may now rise and lower the link's share, though not below their present rate.
      this.statuses[link] = Status.Miscounted;
      this.byShare.update(link, Math.min(this.keyFor(link, from.rate), this.byShare.keyOf(link)));
    }
  }

  private openUpstreamFasterThan(rate: number, pacer: Pacer): void {
    const { entries } = pacer.upstream;
    for (let index = 0; index < entries.length; index += 2) {
      const link = entries[index] as number;
      if ((this.table[link * Row.Length + Row.Rate] as number) > rate) {
        this.find(link);
      }
    }
  }

  /** Works out how many of the link's flows are unsolved, and what the others leave for them. */
  private count(pacer: Pacer): void {
    const { table } = this;
    const { entries } = pacer.upstream;
    const { bandwidth, equalShare } = pacer.link;
    let usedBandwidth = 0;
    let unsolvedFlowCount = pacer.paced.size;
    let fastestRate = equalShare;
    for (let index = 0; index < entries.length; index += 2) {
      const upstreamRow = (entries[index] as number) * Row.Length;
      const flowCount = entries[index + 1] as number;
      const rate = table[upstreamRow + Row.Rate] as number;
      // Sums in place of a branch on the status, which a processor cannot guess.
      usedBandwidth += rate * flowCount;
      unsolvedFlowCount += (table[upstreamRow + Row.IsUnsolved] as number) * flowCount;
      if (rate > fastestRate) {
        fastestRate = rate;
      }
    }
    const row = pacer.id * Row.Length;
    this.statuses[pacer.id] = Status.Open;
    table[row + Row.SpareBandwidth] = bandwidth - usedBandwidth;
    table[row + Row.UnsolvedFlowCount] = unsolvedFlowCount;
    table[row + Row.FastestUpstreamRate] = fastestRate;
    table[row + Row.EqualShare] = equalShare;
    table[row + Row.Bandwidth] = bandwidth;
  }

  /** What each unsolved flow would get if this link were its bottleneck. Too low if faster flows must give way. */
  private shareOf(link: number): number {
    const { table } = this;
    const row = link * Row.Length;
    const bandwidth = table[row + Row.Bandwidth] as number;
    if (bandwidth === Infinity) {
      return Infinity;
    }
    const spareBandwidth = table[row + Row.SpareBandwidth] as number;
    const flowCount = table[row + Row.UnsolvedFlowCount] as number;
    const equalShare = table[row + Row.EqualShare] as number;
    if (flowCount > 0) {
      return Math.max(spareBandwidth / flowCount, equalShare);
    }
    const isOverfull = bandwidth - spareBandwidth > bandwidth * TIE_FACTOR;
    return isOverfull ? equalShare : Infinity;
  }

  private keyFor(link: number, share: number): number {
    return share < Infinity ? share * (this.table[link * Row.Length + Row.KeyFactor] as number) : Number.MAX_VALUE;
  }

  private settle(pacer: Pacer, rate: number, nowUs: number): void {
    const { table } = this;
    const row = pacer.id * Row.Length;
    this.statuses[pacer.id] = Status.Settled;
    table[row + Row.Rate] = rate;
    table[row + Row.IsUnsolved] = 0;
    const unsolvedFlowCount = table[row + Row.UnsolvedFlowCount] as number;
    if (unsolvedFlowCount > pacer.paced.size) {
      this.takeOverUnsolvedFlows(pacer, unsolvedFlowCount, nowUs);
    }
    pacer.setRate(rate, nowUs);
    const { entries } = pacer.downstream;
    for (let index = 0; index < entries.length; index += 2) {
      const downstreamRow = (entries[index] as number) * Row.Length;
      const flowCount = entries[index + 1] as number;
      (table[downstreamRow + Row.SpareBandwidth] as number) -= rate * flowCount;
      (table[downstreamRow + Row.UnsolvedFlowCount] as number) -= flowCount;
    }
  }

  private takeOverUnsolvedFlows(pacer: Pacer, flowCount: number, nowUs: number): void {
    const { statuses } = this;
    const { flows, pacerIds } = pacer.link;
    for (let slot = 0; slot < pacerIds.length; slot++) {
      const former = pacerIds[slot] as number;
      if (statuses[former] !== Status.Settled) {
        const flow = flows[slot] as RoutedFlow;
        pacer.adopt(flow, this.pacerOf(former).release(flow, nowUs), nowUs);
        if (pacer.paced.size === flowCount) {
          return;
        }
      }
    }
  }

  private growTo(linkCount: number): void {
    this.statuses = grown(this.statuses, new Uint8Array(linkCount));
    this.table = grown(this.table, new Float64Array(linkCount * Row.Length));
    while (this.pacers.length < linkCount) {
      this.pacers.push(undefined);
    }
  }
}
