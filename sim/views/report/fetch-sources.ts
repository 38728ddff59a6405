import { NONE } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { TransferLog, type TransferRow } from '../../run/output/transfer-log.js';

const MOST_SOURCES = 20;

/** A host from which some transfer failed. It is the true source, whichever peer the error named. */
interface FailingSource {
  readonly source: string;
  readonly failed: number;
  readonly succeeded: number;
  readonly causes: readonly { readonly cause: string; readonly count: number }[];
  /** When the first that failed was asked for. A timeout is reported much later. */
  readonly firstUs: number;
}

export interface FailedFetches {
  readonly total: number;
  readonly sourceCount: number;
  /** The worst first. */
  readonly sources: readonly FailingSource[];
}

interface Tally {
  failed: number;
  succeeded: number;
  firstUs: number;
  readonly causes: Map<string, number>;
}

export class FetchSources {
  private readonly tallies: Map<number, Tally> = new Map();

  constructor(private readonly run: WatchedRun) {
    new TransferLog(run.trace, (row) => this.add(row));
  }

  finish(): FailedFetches {
    const failing = [...this.tallies]
      .filter(([, { failed }]) => failed > 0)
      .sort(([, a], [, b]) => b.failed - a.failed);
    return {
      total: failing.reduce((sum, [, { failed }]) => sum + failed, 0),
      sourceCount: failing.length,
      sources: failing.slice(0, MOST_SOURCES).map(([host, { causes, ...tally }]) => ({
        source: host === NONE ? 'not known' : this.run.names.host(host),
        ...tally,
        causes: [...causes].map(([cause, count]) => ({ cause, count })).sort((a, b) => b.count - a.count),
      })),
    };
  }

  private add({ source, outcome, requestUs, startUs, endUs }: TransferRow): void {
    const tally = getOrCreate(this.tallies, source, () => ({
      failed: 0,
      succeeded: 0,
      firstUs: Infinity,
      causes: new Map(),
    }));
    if (outcome === 'success') {
      tally.succeeded += 1;
    } else {
      tally.failed += 1;
      tally.firstUs = Math.min(tally.firstUs, [requestUs, startUs].find((timeUs) => timeUs !== NONE) ?? endUs);
      tally.causes.set(outcome, (tally.causes.get(outcome) ?? 0) + 1);
    }
  }
}
