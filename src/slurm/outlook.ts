import { NONE, type WorkerId } from '../protocol/ids.js';
import type { Cluster } from './cluster.js';
import { supplyOf } from './demand.js';
import type { Job, Shape } from './job.js';
import type { Tenant } from './running-jobs.js';

/** Times are kept for this many pairs of a shape and a node. */
const MOST_KEPT = 4_000_000;

interface Times {
  readonly readyUs: Float64Array;
  /** How many changes to the nodes it has taken in. */
  seen: number;
}

/** Knows when each node will have room for a share of a job, if running jobs last to their limits. */
export class Outlook {
  private readonly byShape: Map<Shape, Times> = new Map();

  constructor(private readonly cluster: Cluster) {}

  /** By node: 0 for now, and Infinity for one that does not suit. Jobs that it outranks count as gone. */
  readyTimesUs(job: Job): Float64Array {
    const { running } = this.cluster;
    const times = this.byShape.get(job.shape) ?? this.addTimes(job.shape);
    if (times.seen !== running.changeCount) {
      const { suited } = job.shape;
      if (times.seen < running.changeCount - running.changedNodes.length) {
        for (let node = suited.next(0); node !== NONE; node = suited.next(node + 1)) {
          times.readyUs[node] = this.readyUs(job, node);
        }
      } else {
        for (let change = times.seen; change < running.changeCount; change++) {
          const node = running.changedNodes[change % running.changedNodes.length] as WorkerId;
          times.readyUs[node] = suited.has(node) ? this.readyUs(job, node) : Infinity;
        }
      }
      times.seen = running.changeCount;
    }
    return times.readyUs;
  }

  private addTimes(shape: Shape): Times {
    const count = this.cluster.site.nodes.length;
    if (this.byShape.size * count > MOST_KEPT) {
      this.byShape.clear();
    }
    const times = { readyUs: new Float64Array(count).fill(Infinity), seen: -Infinity };
    this.byShape.set(shape, times);
    return times;
  }

  /** Goes back from the idle node, and adds its jobs from the last to end until one is in the way. */
  private readyUs({ shape: { demand }, owner }: Job, node: WorkerId): number {
    const { room, running, preemption } = this.cluster;
    const tenants = running.on(node);
    let cores = room.allCores[node] as number;
    let memoryBytes = room.allMemoryBytes[node] as number;
    let gpus = room.allGpus[node] as number;
    for (let index = tenants.length - 1; index >= 0; index--) {
      const { run, share } = tenants[index] as Tenant;
      if (!preemption.outranks(owner, run.job.owner)) {
        cores -= share.cores;
        memoryBytes -= share.memoryBytes;
        gpus -= share.gpus;
        if (demand.isExclusive || supplyOf(demand, cores, memoryBytes, gpus) === 0) {
          return run.endUs;
        }
      }
    }
    return 0;
  }
}
