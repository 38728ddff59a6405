import { type HostId, MANAGER, type WorkerId } from '../../../src/protocol/ids.js';
import type { Route } from '../../scenario/faults/fault.js';
import { placeOf } from '../network/topology.js';

/** The traffic between some hosts and their peers, in one direction or both. */
export class Crossing {
  readonly inside: ReadonlySet<HostId>;

  constructor(
    hosts: readonly HostId[],
    private readonly route: Route,
  ) {
    this.inside = new Set(hosts);
  }

  has(sender: HostId, receiver: HostId): boolean {
    const [from, to] = [placeOf(sender), placeOf(receiver)];
    const direction = this.route.direction;
    return (direction !== 'in' && this.leadsOut(from, to)) || (direction !== 'out' && this.leadsOut(to, from));
  }

  /** The workers whose traffic with the manager crosses here, in either direction. */
  workersCutFromManager(workerCount: number): WorkerId[] {
    const candidates = this.inside.has(MANAGER) ? Array.from({ length: workerCount }, (_, id) => id) : [...this.inside];
    return candidates.filter((worker) => this.has(worker, MANAGER) || this.has(MANAGER, worker));
  }

  private leadsOut(near: HostId, far: HostId): boolean {
    return this.inside.has(near) && (this.route.peers?.has(far) ?? !this.inside.has(far));
  }
}
