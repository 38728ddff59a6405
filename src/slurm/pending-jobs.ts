import type { Job } from './job.js';
import type { Qos, Site } from './site.js';

/** How long the longest chain of QOS is that can preempt each one. */
function depthsOf(qoses: readonly Qos[]): Map<Qos | undefined, number> {
  const depths = new Map<Qos | undefined, number>();
  for (let round = 0; round < qoses.length; round++) {
    for (const preemptor of qoses) {
      for (const victim of qoses.filter((qos) => qos !== preemptor && preemptor.preempts.includes(qos.name))) {
        depths.set(victim, Math.max(depths.get(victim) ?? 0, (depths.get(preemptor) ?? 0) + 1));
      }
    }
  }
  return depths;
}

/** The queue, in the order in which both loops look at it. */
export class PendingJobs {
  readonly jobs: Job[] = [];
  private readonly depths: ReadonlyMap<Qos | undefined, number>;

  constructor(site: Site) {
    this.depths = depthsOf(site.preemption.by === 'qos' ? site.qoses : []);
  }

  add(job: Job): void {
    this.jobs.splice(this.placeOf(job), 0, job);
  }

  /** Does nothing for a job that is not in it. */
  remove(job: Job): void {
    const place = this.placeOf(job);
    if (this.jobs[place] === job) {
      this.jobs.splice(place, 1);
    }
  }

  reprioritise(priorityOf: (job: Job) => number): void {
    for (const job of this.jobs) {
      job.priority = priorityOf(job);
    }
    this.jobs.sort(this.compare);
  }

  private placeOf(job: Job): number {
    let [low, high] = [0, this.jobs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(this.jobs[middle] as Job, job) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private readonly compare = (a: Job, b: Job): number =>
    (this.depths.size === 0 ? 0 : (this.depths.get(a.owner.qos) ?? 0) - (this.depths.get(b.owner.qos) ?? 0)) ||
    Number(a.shape.reservation === undefined) - Number(b.shape.reservation === undefined) ||
    b.owner.partition.tier - a.owner.partition.tier ||
    b.priority - a.priority ||
    a.submitUs - b.submitUs ||
    a.order - b.order;
}
