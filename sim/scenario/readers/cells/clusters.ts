import type { Place } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { printable, quote } from '../../../input/quote.js';
import { counted, listSome } from '../../../input/text/quantities.js';
import { optionHint } from './cell.js';

export const OTHER_CLUSTER = 'on another cluster';
const EVERY_CLUSTER = 'all';
const MOST_LISTED = 10;

/** Jobs of different clusters never competed, so a file that has several needs the option `cluster`. */
export class ClusterChoice {
  private readonly seen: Set<string> = new Set();

  constructor(
    private readonly wanted: string | undefined,
    private readonly options: Place,
  ) {}

  keeps(cluster: string | undefined): boolean {
    if (cluster === undefined) {
      return true;
    }
    this.seen.add(cluster);
    return this.wanted === undefined || this.wanted === EVERY_CLUSTER || this.wanted === cluster;
  }

  /** Call it after the last row. */
  check(file: string): void {
    const { wanted, seen, options } = this;
    const names = [...seen];
    if (wanted === undefined && names.length > 1) {
      const problem = `the jobs ran on ${counted(names.length, 'cluster')}: ${printable(listSome(names.map(quote), MOST_LISTED))}`;
      const choices = [...names.slice(0, MOST_LISTED).map(printable), EVERY_CLUSTER];
      throw new InputError(problem, optionHint(options, 'cluster', choices), { file });
    }
    if (wanted !== undefined && wanted !== EVERY_CLUSTER && !seen.has(wanted)) {
      const hint =
        names.length === 0 ? 'The file names no cluster. Remove this option.' : suggest(wanted, names, 'clusters');
      throw options.at('cluster').error(`no job ran on the cluster ${quote(wanted)}`, hint);
    }
  }
}
