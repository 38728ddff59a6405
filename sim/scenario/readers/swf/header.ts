import { LIMITS } from '../../../input/limits.js';
import { quote } from '../../../input/quote.js';
import { counted, formatCount } from '../../../input/text/quantities.js';
import type { Calendar } from '../job-log.js';
import type { SwfRow } from './row.js';

const SIZE_LINE = /^\s*[;#]+\s*(MaxProcs|MaxNodes)\s*[:=](.*)$/i;
const START_LINE = /^\s*[;#]+\s*UnixStartTime\s*[:=]\s*([1-9]\d{0,9})\s*$/i;
const ZONE_LINE = /^\s*[;#]+\s*TimeZoneString\s*[:=]\s*(\S+)/i;
/** A remark may follow the number, as in "338 (batch partition)". */
const SIZE = /^(\d{1,3}(?:,\d{3})+|\d+)(?:\.0{1,2})?(?![.,]?\d| \d{3}\b|\w)/;
const UNKNOWN = /^(-1|0|unknown|n\/a|\?|)$/i;

/** What the lines above a log's first job say about its machine and its dates. */
export class SwfHeader {
  private readonly sizes: Map<string, { readonly text: string; readonly error: Error }> = new Map();
  private startSeconds: string | undefined;
  private timeZone: string | undefined;

  add(text: string, row: SwfRow): void {
    this.startSeconds ??= START_LINE.exec(text)?.[1];
    this.timeZone ??= ZONE_LINE.exec(text)?.[1];
    const [, key, value] = SIZE_LINE.exec(text) ?? [];
    const stated = value?.trim() ?? '';
    if (key !== undefined && !UNKNOWN.test(stated) && !this.sizes.has(key.toLowerCase())) {
      const problem = `${key} is ${quote(stated)}, which is not a whole number from 1 to ${formatCount(LIMITS.cores)}`;
      const error = row.error(problem, 'Correct it, or give the option "machineCores".');
      this.sizes.set(key.toLowerCase(), { text: stated, error });
    }
  }

  calendar(): Calendar | undefined {
    const { startSeconds, timeZone = 'UTC' } = this;
    return startSeconds === undefined ? undefined : { epochUs: Number(startSeconds) * 1e6, timeZone };
  }

  maxProcs(): number | undefined {
    return this.size('maxprocs');
  }

  /** MaxNodes stands for the cores only if no job shows that a node had several. */
  coresFromNodes(widestCores: number, notes: string[]): number | undefined {
    const nodes = this.size('maxnodes');
    if (nodes === undefined || widestCores > nodes) {
      return undefined;
    }
    notes.push(
      `The log has no MaxProcs, so MaxNodes gives its machine ${counted(nodes, 'core')}. ` +
        'If a node had several, give the option "machineCores".',
    );
    return nodes;
  }

  private size(key: string): number | undefined {
    const stated = this.sizes.get(key);
    if (stated === undefined) {
      return undefined;
    }
    const size = Number(SIZE.exec(stated.text)?.[1]?.replaceAll(',', ''));
    if (!(size >= 1 && size <= LIMITS.cores)) {
      throw stated.error;
    }
    return size;
  }
}
