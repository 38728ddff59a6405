import { NONE } from '../protocol/ids.js';
import { NodeSet } from '../support/node-set.js';
import { type Cluster, mayReserve } from './cluster.js';
import { supplyWhenIdle } from './demand.js';
import type { Job } from './job.js';
import type { Partition, SiteNode } from './site.js';

/** Starts jobs in order. The first that finds no room closes its partition's nodes to all behind it. */
export class MainLoop {
  private readonly unclaimed: NodeSet;
  private readonly allowed: NodeSet;
  private readonly partitionNodes: ReadonlyMap<Partition, NodeSet>;
  /** Partitions, and the names of reservations. */
  private readonly closed: Set<Partition | string> = new Set();

  constructor(private readonly cluster: Cluster) {
    const { nodes, partitions } = cluster.site;
    this.unclaimed = new NodeSet(nodes.length);
    this.allowed = new NodeSet(nodes.length);
    this.partitionNodes = new Map(partitions.map((each) => [each, new NodeSet(nodes.length, each.nodes)]));
  }

  pass(depth: number): void {
    const { site, pending, calendar, nowUs } = this.cluster;
    const { partitionDepth, maxStarts } = site.mainLoop;
    const seen = partitionDepth === Infinity ? undefined : new Map<Partition, number>();
    let [tests, starts] = [0, 0];
    this.closed.clear();
    this.unclaimed.setToBoth(calendar.inService, calendar.inService);
    for (const job of pending.jobs) {
      if (job.eligibleUs > nowUs) {
        continue;
      }
      const { partition } = job.owner;
      seen?.set(partition, (seen.get(partition) ?? 0) + 1);
      if ((seen?.get(partition) ?? 0) > partitionDepth) {
        this.passOver(job);
        continue;
      }
      if (tests++ > depth || starts >= maxStarts) {
        return;
      }
      starts += Number(this.test(job));
    }
  }

  private test(job: Job): boolean {
    const { cluster, closed } = this;
    const { partition } = job.owner;
    const reservation = cluster.calendar.reservationOf(job, cluster.nowUs);
    if (closed.has(reservation ?? partition)) {
      this.passOver(job);
      return false;
    }
    const limit = cluster.admission.reasonToHold(job);
    if (limit !== undefined) {
      cluster.setReason(job, limit);
      return false;
    }
    const partitionNodes = this.partitionNodes.get(partition) as NodeSet;
    const hasNodes = this.unclaimed.shares(partitionNodes, Math.max(1, job.shape.demand.nodes));
    if (hasNodes) {
      const allowed = cluster.calendar.restrict(
        this.allowed.setToBoth(this.unclaimed, job.shape.suited),
        job,
        cluster.nowUs,
      );
      const result = cluster.start(job, cluster.place(job, allowed));
      if (result !== 'busy') {
        return result === 'started';
      }
      if (!this.fitsWhenIdle(job, allowed)) {
        cluster.setReason(job, reservation === undefined ? 'ReqNodeNotAvail' : 'Reservation');
        return false;
      }
    }
    cluster.setReason(job, 'Resources');
    if (!hasNodes || mayReserve(cluster, job)) {
      closed.add(reservation ?? partition);
      if (reservation === undefined) {
        this.unclaimed.subtract(partitionNodes);
      }
    }
    return false;
  }

  private passOver(job: Job): void {
    const { cluster } = this;
    if (job.reason !== 'Priority') {
      cluster.setReason(job, cluster.admission.reasonToHold(job) ?? 'Priority');
    }
  }

  private fitsWhenIdle({ shape: { demand } }: Job, nodes: NodeSet): boolean {
    const { site } = this.cluster;
    let missing = demand.needed;
    for (let node = nodes.next(0); node !== NONE && missing > 0; node = nodes.next(node + 1)) {
      missing -= supplyWhenIdle(demand, site.nodes[node] as SiteNode, site);
    }
    return missing <= 0;
  }
}
