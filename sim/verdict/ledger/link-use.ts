import { type HostId, MANAGER, NONE, type TransferId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import type { ClusterConfig, LinkConfig, RackConfig, WorkerConfig } from '../../scenario/scenario.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { Period } from './period.js';

type Direction = 'in' | 'out';

interface Traffic extends Record<Direction, number> {
  readonly name: string;
  readonly link: LinkConfig;
}

interface BusiestLink {
  /** Such as `manager out` or `rack0 in`. */
  readonly name: string;
  /** How long its bytes would take at its full bandwidth. */
  readonly busyUs: number;
}

/** The bytes that have crossed each host's link and each rack's uplink, each way. */
export class LinkUse {
  private readonly hosts: Map<HostId, Traffic> = new Map();
  private readonly racks: Map<number, Traffic> = new Map();
  private readonly startsUs: Map<TransferId, number> = new Map();

  constructor(
    trace: Trace,
    private readonly cluster: ClusterConfig,
    private readonly period: Period,
  ) {
    trace.on(RecordKind.TransferStarted, ({ id, timeUs }) => this.startsUs.set(id, timeUs));
    trace.on(RecordKind.TransferEnded, (record) => this.ended(record));
  }

  /** Absent if no bytes crossed a link that has a limit. */
  get busiest(): BusiestLink | undefined {
    let busiest: BusiestLink | undefined;
    for (const traffic of [...this.hosts.values(), ...this.racks.values()]) {
      for (const direction of ['out', 'in'] as const) {
        const busyUs = (traffic[direction] / traffic.link.bytesPerSecond) * US_PER_SECOND;
        if (busyUs > (busiest?.busyUs ?? 0)) {
          busiest = { name: `${traffic.name} ${direction}`, busyUs };
        }
      }
    }
    return busiest;
  }

  /** A transfer that spans the end of the warm-up counts in proportion to its time after it. */
  private ended({ id, host: from, peer: to, timeUs, value }: TraceRecord): void {
    const startUs = this.startsUs.get(id) ?? timeUs;
    this.startsUs.delete(id);
    const bytes = (value * this.period.overlapUs(startUs, timeUs)) / Math.max(1, timeUs - startUs);
    this.hostTraffic(from).out += bytes;
    this.hostTraffic(to).in += bytes;
    const [fromRack, toRack] = [this.rackOf(from), this.rackOf(to)];
    if (fromRack !== toRack && fromRack !== NONE) {
      this.rackTraffic(fromRack).out += bytes;
    }
    if (fromRack !== toRack && toRack !== NONE) {
      this.rackTraffic(toRack).in += bytes;
    }
  }

  private rackOf(host: HostId): number {
    return this.cluster.workers[host]?.rack ?? NONE;
  }

  private hostTraffic(host: HostId): Traffic {
    return getOrCreate(this.hosts, host, () => {
      const { workers, managerLink } = this.cluster;
      const { name, link } =
        host === MANAGER ? { name: 'manager', link: managerLink } : (workers[host] as WorkerConfig);
      return { name, link, in: 0, out: 0 };
    });
  }

  private rackTraffic(rack: number): Traffic {
    return getOrCreate(this.racks, rack, () => {
      const { name, uplink } = this.cluster.racks[rack] as RackConfig;
      return { name, link: uplink, in: 0, out: 0 };
    });
  }
}
