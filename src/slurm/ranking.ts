import type { Cluster } from './cluster.js';
import type { Directory } from './directory.js';
import { FairShare } from './fair-share.js';
import type { Job, Run } from './job.js';
import { Priority } from './priority.js';
import { Usage } from './usage.js';

/** Keeps usage and priorities up to date, once in each period. Periods in which no job waits are caught up with later. */
export class Ranking {
  readonly priority: Priority;
  nextPeriodUs: number;
  private readonly fairShare: FairShare;
  /** Not kept if it has no weight. */
  private readonly usage: Usage | undefined;

  constructor(
    private readonly cluster: Cluster,
    directory: Directory,
    firstPeriodUs: number,
  ) {
    const settings = cluster.site.priority;
    this.nextPeriodUs = firstPeriodUs;
    this.priority = new Priority(cluster.site);
    this.fairShare = new FairShare(directory.associations, settings);
    this.usage =
      settings.weights.fairShare === 0
        ? undefined
        : new Usage(this.fairShare, settings, firstPeriodUs - settings.periodUs);
  }

  priorityAt(job: Job, timeUs: number): number {
    return this.priority.total(
      job.fixedPriority,
      timeUs - job.eligibleUs,
      this.fairShare.factorOf(job.owner.association),
    );
  }

  /** It must come before any change to the jobs. */
  catchUp(): void {
    const { site, nowUs, running, pending, admission } = this.cluster;
    const { periodUs } = site.priority;
    if (nowUs < this.nextPeriodUs) {
      return;
    }
    const lastUs = nowUs - ((nowUs - this.nextPeriodUs) % periodUs);
    const firstUs = running.byEnd.length === 0 || this.usage === undefined ? lastUs : this.nextPeriodUs;
    for (let endUs = firstUs; endUs <= lastUs; endUs += periodUs) {
      this.usage?.closePeriod(running.byEnd, endUs);
    }
    this.nextPeriodUs = lastUs + periodUs;
    if (this.usage !== undefined) {
      this.fairShare.recalculate();
    }
    admission.recountMinutes(running.byEnd, lastUs);
    pending.reprioritise((job) => this.priorityAt(job, lastUs));
  }

  runEnded(run: Run): void {
    this.usage?.runEnded(run, this.cluster.nowUs);
  }
}
