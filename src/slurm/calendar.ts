import { NodeSet } from '../support/node-set.js';
import type { Job } from './job.js';
import type { Outage, Reservation, Site } from './site.js';

/** Says which nodes are in service, and which are reserved. Time only moves on. */
export class Calendar {
  /** Those that take jobs now. */
  readonly inService: NodeSet;
  /** Those that have not ended, by their start. */
  reservations: readonly Reservation[];
  private readonly connected: NodeSet;
  private outages: readonly Outage[] = [];
  /** The latest start first. */
  private readonly comingOutages: Outage[];
  private readonly changesUs: number[];
  private readonly nodeSets: ReadonlyMap<Reservation, NodeSet>;
  private readonly lastEndsUs: Map<string, number> = new Map();

  constructor(private readonly site: Site) {
    const count = site.nodes.length;
    this.inService = new NodeSet(count);
    this.connected = new NodeSet(count);
    this.reservations = site.reservations.toSorted((a, b) => a.startUs - b.startUs);
    this.nodeSets = new Map(site.reservations.map((each) => [each, new NodeSet(count, each.nodes)]));
    this.comingOutages = site.outages.toSorted((a, b) => b.startUs - a.startUs);
    const timesUs = [...site.reservations, ...site.outages].flatMap(({ startUs, endUs }) => [startUs, endUs]);
    this.changesUs = [...new Set(timesUs)].filter(Number.isFinite).sort((a, b) => b - a);
    for (const { name, endUs } of this.reservations) {
      this.lastEndsUs.set(name, endUs);
    }
  }

  /** Infinity if nothing more begins or ends. */
  get nextChangeUs(): number {
    return this.changesUs.at(-1) ?? Infinity;
  }

  setConnected(isConnected: (node: number) => boolean): void {
    for (const node of this.site.nodes.keys()) {
      this.connected[isConnected(node) ? 'add' : 'delete'](node);
    }
    this.refresh();
  }

  /** Returns the outages that have just begun. */
  advanceTo(nowUs: number): Outage[] {
    const begun: Outage[] = [];
    while (this.nextChangeUs <= nowUs) {
      this.changesUs.pop();
    }
    while ((this.comingOutages.at(-1)?.startUs ?? Infinity) <= nowUs) {
      begun.push(this.comingOutages.pop() as Outage);
    }
    this.outages = [...this.outages, ...begun].filter(({ endUs }) => endUs > nowUs);
    this.reservations = this.reservations.filter(({ endUs }) => endUs > nowUs);
    this.refresh();
    return begun;
  }

  /** The reservation that the job must run in. One that outlasts its reservation runs as any other, and is not lost. */
  reservationOf({ shape: { reservation } }: Job, nowUs: number): string | undefined {
    return reservation !== undefined && (this.lastEndsUs.get(reservation) ?? 0) > nowUs ? reservation : undefined;
  }

  /** Keeps the nodes on which reservations let the job run from `startUs` to its limit. */
  restrict(nodes: NodeSet, job: Job, startUs: number): NodeSet {
    const own = this.reservationOf(job, startUs);
    const endUs = startUs + job.plannedUs;
    let isInOwn = false;
    for (const reservation of this.reservations) {
      if (reservation.startUs >= endUs) {
        break;
      }
      if (reservation.endUs <= startUs) {
        continue;
      }
      if (reservation.name !== own) {
        nodes.subtract(this.nodeSets.get(reservation) as NodeSet);
      } else if (reservation.startUs <= startUs) {
        nodes.setToBoth(nodes, this.nodeSets.get(reservation) as NodeSet);
        isInOwn = true;
      }
    }
    if (own !== undefined && !isInOwn) {
      nodes.subtract(nodes);
    }
    return nodes;
  }

  /** The first time after `afterUs` at which a reservation may give the job more nodes. */
  nextOpeningUs(job: Job, afterUs: number): number {
    let firstUs = Infinity;
    for (const reservation of this.reservations) {
      if (reservation.startUs > firstUs) {
        break;
      }
      const opensUs =
        reservation.name === job.shape.reservation && reservation.startUs > afterUs
          ? reservation.startUs
          : reservation.endUs;
      if (opensUs > afterUs && job.shape.suited.shares(this.nodeSets.get(reservation) as NodeSet)) {
        firstUs = Math.min(firstUs, opensUs);
      }
    }
    return firstUs;
  }

  private refresh(): void {
    this.inService.setToBoth(this.connected, this.connected);
    for (const { nodes } of this.outages) {
      this.inService.deleteAll(nodes);
    }
  }
}
