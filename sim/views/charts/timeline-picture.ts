import type { TimeWindow } from './time-axis.js';
import type { Activity, NamedTransfer } from './timeline-data.js';

export interface Bar extends TimeWindow {
  readonly activity: Activity;
  readonly row: number;
  /** In cores, from the bottom of the row. */
  readonly low: number;
  readonly high: number;
  /** Absent from a sum. */
  readonly task?: string;
  /** Only for a sum by colour. */
  readonly group?: number | undefined;
  readonly isFeatured?: boolean;
}

/** One or more forsaken attempts. Many last milliseconds, and a bar would not show. */
export interface Cross {
  readonly timeUs: number;
  readonly row: number;
  /** In cores, from the bottom of the row. Absent for its middle. */
  readonly height?: number;
  readonly task?: string;
  readonly isFeatured?: boolean;
}

/** A time in which a row's workers have a transfer under way. */
export interface Strip extends TimeWindow {
  readonly activity: Activity;
  readonly row: number;
  /** None for a sum. */
  readonly transfers: NamedTransfer[];
}

/** What a timeline shows within one window of time. */
export interface TimelinePicture {
  readonly rowLabels: readonly string[];
  /** Undefined for a worker that has no row. */
  rowOf(worker: number): number | undefined;
  /** The most cores that one row shows at once. */
  readonly peakCores: number;
  /** What the workers of each row have, if that is known. */
  readonly rowCapacities: readonly number[] | undefined;
  /** Single attempts. Among sums, these are the featured tasks'. */
  readonly bars: readonly Bar[];
  /** For each row and activity, a bar for every bin. */
  readonly sums: readonly Bar[];
  readonly crosses: readonly Cross[];
  readonly strips: readonly Strip[];
  readonly aggregation: { readonly binUs: number; readonly rowWorkers: number } | undefined;
}

/** Joins the strips of a row that lie within `gapUs` of one another. */
export function joinStrips(strips: readonly Strip[], gapUs: number): Strip[] {
  const joined: Strip[] = [];
  for (const strip of strips.toSorted((a, b) => a.activity - b.activity || a.row - b.row || a.startUs - b.startUs)) {
    const last = joined.at(-1);
    if (last?.row === strip.row && last.activity === strip.activity && strip.startUs - last.endUs <= gapUs) {
      last.transfers.push(...strip.transfers);
      joined[joined.length - 1] = { ...last, endUs: Math.max(last.endUs, strip.endUs) };
    } else {
      joined.push(strip);
    }
  }
  return joined;
}
