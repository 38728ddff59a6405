import { CLIENT, type HostId, MANAGER, NONE } from '../../../src/protocol/ids.js';
import type { ClusterConfig, LinkConfig, RackConfig, WorkerConfig } from '../../scenario/scenario.js';
import type { FlowNetwork, LinkId } from './flow-network.js';

/** The two directions of one cable: `up` leads towards the central switch. */
interface Cable {
  readonly up: LinkId;
  readonly down: LinkId;
}

/** The client sits beside the manager, and shares its link. */
export function placeOf(host: HostId): HostId {
  return host === CLIENT ? MANAGER : host;
}

/** Hosts on a central switch, or on racks whose uplinks lead to it. */
export class Topology {
  /** The longest time that a message takes between the manager and a worker. */
  readonly maxLatencyUs: number;
  /** Absent if they are all the same. */
  private readonly managerLatenciesUs: Float64Array | undefined;
  /** A cable joins the flow network when it is first used. */
  private readonly hostCables: Map<HostId, Cable> = new Map();
  private readonly rackCables: Map<number, Cable> = new Map();
  /** For each link, its own bandwidth and those that faults set. */
  private readonly ceilings: number[][] = [];

  constructor(
    private readonly cluster: ClusterConfig,
    private readonly network: FlowNetwork,
  ) {
    const latenciesUs = Float64Array.from(cluster.workers, (_, worker) => this.addUpLatencyUs(MANAGER, worker));
    this.maxLatencyUs = latenciesUs.reduce((most, latencyUs) => Math.max(most, latencyUs), 0);
    const areAlike = latenciesUs.every((latencyUs) => latencyUs === this.maxLatencyUs);
    this.managerLatenciesUs = areAlike ? undefined : latenciesUs;
  }

  latencyUs(from: HostId, to: HostId): number {
    if (from === CLIENT || to === CLIENT || from === to) {
      return placeOf(from) === placeOf(to) ? 0 : this.latencyUs(placeOf(from), placeOf(to));
    }
    if (from !== MANAGER && to !== MANAGER) {
      return this.addUpLatencyUs(from, to);
    }
    return this.managerLatenciesUs?.[Math.max(from, to)] ?? this.maxLatencyUs;
  }

  private addUpLatencyUs(from: HostId, to: HostId): number {
    const ownLinksUs = this.hostLink(from).latencyUs + this.hostLink(to).latencyUs;
    const [fromRack, toRack] = [this.rackOf(from), this.rackOf(to)];
    return fromRack === toRack
      ? ownLinksUs
      : ownLinksUs + this.uplinkLatencyUs(fromRack) + this.uplinkLatencyUs(toRack);
  }

  route(from: HostId, to: HostId): LinkId[] {
    const route = [this.hostCable(from).up];
    const [fromRack, toRack] = [this.rackOf(from), this.rackOf(to)];
    if (fromRack !== toRack && fromRack !== NONE) {
      route.push(this.rackCable(fromRack).up);
    }
    if (fromRack !== toRack && toRack !== NONE) {
      route.push(this.rackCable(toRack).down);
    }
    route.push(this.hostCable(to).down);
    return route;
  }

  private hostLink(host: HostId): LinkConfig {
    return host === MANAGER ? this.cluster.managerLink : (this.cluster.workers[host] as WorkerConfig).link;
  }

  private uplink(rack: number): LinkConfig {
    return (this.cluster.racks[rack] as RackConfig).uplink;
  }

  hostCable(host: HostId): Cable {
    return this.hostCables.get(host) ?? this.lay(this.hostCables, host, this.hostLink(host));
  }

  rackCable(rack: number): Cable {
    return this.rackCables.get(rack) ?? this.lay(this.rackCables, rack, this.uplink(rack));
  }

  /** Lowers a link's bandwidth to at most this, until the function that it returns is called. */
  limit(link: LinkId, bytesPerSecond: number): () => void {
    const ceilings = this.ceilings[link] as number[];
    const apply = (): void => this.network.setBandwidth(link, Math.min(...ceilings));
    ceilings.push(bytesPerSecond);
    apply();
    return (): void => {
      ceilings.splice(ceilings.lastIndexOf(bytesPerSecond), 1);
      apply();
    };
  }

  private rackOf(host: HostId): number {
    return host === MANAGER ? NONE : (this.cluster.workers[host] as WorkerConfig).rack;
  }

  private uplinkLatencyUs(rack: number): number {
    return rack === NONE ? 0 : this.uplink(rack).latencyUs;
  }

  private lay(cables: Map<number, Cable>, key: number, { bytesPerSecond }: LinkConfig): Cable {
    const cable = { up: this.network.addLink(bytesPerSecond), down: this.network.addLink(bytesPerSecond) };
    this.ceilings[cable.up] = [bytesPerSecond];
    this.ceilings[cable.down] = [bytesPerSecond];
    cables.set(key, cable);
    return cable;
  }
}
