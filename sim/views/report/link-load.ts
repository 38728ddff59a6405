import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { IntColumn, NumberColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { formatBytes, toSeconds } from '../../input/text/quantities.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { TransferLog, type TransferRow } from '../../run/output/transfer-log.js';
import type { ClusterConfig } from '../../scenario/scenario.js';
import { type Step, seriesOfSteps } from '../charts/series.js';
import type { TimeWindow } from '../charts/time-axis.js';
import type { RunData } from './run-data.js';

const MOST_LINKS = 3;

/** One direction of a host's link or of a rack's uplink. */
interface Link {
  readonly name: string;
  readonly bytesPerSecond: number;
  bytes: number;
}

/** Keeps each transfer, since which links are the busiest is known only at the end. */
export class LinkLoad {
  private readonly links: Map<string, Link> = new Map();
  private readonly sources: IntColumn = new IntColumn();
  private readonly destinations: IntColumn = new IntColumn();
  private readonly startsUs: NumberColumn = new NumberColumn();
  private readonly endsUs: NumberColumn = new NumberColumn();
  private readonly bytes: NumberColumn = new NumberColumn();
  private count: number = 0;

  constructor(
    private readonly run: WatchedRun,
    private readonly cluster: ClusterConfig | undefined,
  ) {
    new TransferLog(run.trace, (row) => this.add(row));
  }

  /** The links that would need longest for their bytes; of those with no limit, the ones that carried most. */
  busiest(window: TimeWindow): Pick<RunData, 'links' | 'linkCount'> {
    const seconds = ({ bytes, bytesPerSecond }: Link): number => bytes / bytesPerSecond;
    const ranked = [...this.links.values()].sort((a, b) => seconds(b) - seconds(a) || b.bytes - a.bytes);
    const links = ranked.slice(0, MOST_LINKS).map((link) => {
      const limit = Number.isFinite(link.bytesPerSecond) ? ` (limit ${formatBytes(link.bytesPerSecond)}/s)` : '';
      const series = seriesOfSteps(this.stepsOn(link), window);
      // Mean rates can add up to more than the link ever carried.
      const values = series.values.map((rate) => Math.min(rate, link.bytesPerSecond));
      return { name: link.name + limit, series: { ...series, values } };
    });
    return { links, linkCount: ranked.length };
  }

  private add({ source, destination, startUs, endUs, bytes }: TransferRow): void {
    if (bytes > 0 && startUs !== NONE && endUs > startUs) {
      const transfer = this.count++;
      this.sources.set(transfer, source);
      this.destinations.set(transfer, destination);
      this.startsUs.set(transfer, startUs);
      this.endsUs.set(transfer, endUs);
      this.bytes.set(transfer, bytes);
      for (const link of this.route(source, destination)) {
        link.bytes += bytes;
      }
    }
  }

  private *stepsOn(link: Link): Generator<Step> {
    for (let transfer = 0; transfer < this.count; transfer++) {
      if (this.route(this.sources.get(transfer), this.destinations.get(transfer)).includes(link)) {
        const [startUs, endUs] = [this.startsUs.get(transfer), this.endsUs.get(transfer)];
        yield { startUs, endUs, value: this.bytes.get(transfer) / toSeconds(endUs - startUs) };
      }
    }
  }

  private route(source: number, destination: number): Link[] {
    const leavesRack = this.cluster?.workers[source]?.rack !== this.cluster?.workers[destination]?.rack;
    return [...this.linksAt(source, 'out', leavesRack), ...this.linksAt(destination, 'in', leavesRack)];
  }

  private linksAt(host: number, direction: string, leavesRack: boolean): Link[] {
    // A log may not name a transfer's source.
    if (host === NONE) {
      return [];
    }
    const linkOf = (owner: string, bytesPerSecond: number = Infinity): Link => {
      const name = `${owner} ${direction}`;
      return getOrCreate(this.links, name, () => ({ name, bytesPerSecond, bytes: 0 }));
    };
    const worker = this.cluster?.workers[host];
    const own = linkOf(
      this.run.names.host(host),
      (host === MANAGER ? this.cluster?.managerLink : worker?.link)?.bytesPerSecond,
    );
    const rack = leavesRack ? this.cluster?.racks[worker?.rack ?? NONE] : undefined;
    return rack === undefined ? [own] : [own, linkOf(rack.name, rack.uplink.bytesPerSecond)];
  }
}
