import { printable, quote } from '../../input/quote.js';
import { listSome } from '../../input/text/quantities.js';
import type { Setting } from './settings.js';

const MOST_LISTED = 5;

function describe({ value, location: { file, line } }: Setting, detail: string = ''): string {
  return `${quote(value)} (${file}:${line}${detail})`;
}

/** What was assumed of one file's reservations or outages. A long file still gives few notes. */
export class SpellNotes {
  private readonly dropped: string[] = [];
  private readonly narrowed: string[] = [];
  private readonly inOtherZone: string[] = [];

  constructor(private readonly plural: 'reservations' | 'outages') {}

  addUnknownNodes(head: Setting, unknown: readonly string[], hasOthers: boolean): void {
    const described = describe(head, `: no node ${printable(listSome(unknown, MOST_LISTED))}`);
    (hasOthers ? this.narrowed : this.dropped).push(described);
  }

  addOtherZone(head: Setting): void {
    this.inOtherZone.push(describe(head));
  }

  all(isLogLocal: boolean): string[] {
    const zones = isLogLocal
      ? `The log's dates have no zone, and are read as UTC beside the absolute times of these ${this.plural}. Write both alike`
      : `Unlike the log's times, the dates of these ${this.plural} have no zone, and are read as UTC. If they are local, add an offset such as +01:00`;
    const kinds: [string, string[]][] = [
      [`These ${this.plural} are left out, since the site has none of their nodes`, this.dropped],
      [`These ${this.plural} hold only those of their nodes that the site has`, this.narrowed],
      [zones, this.inOtherZone],
    ];
    return kinds
      .filter(([, named]) => named.length > 0)
      .map(([text, named]) => `${text}: ${listSome(named, MOST_LISTED)}.`);
  }
}
