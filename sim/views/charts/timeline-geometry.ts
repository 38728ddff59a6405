import { clampTo, type TimeAxis } from './time-axis.js';

/** Row n covers the heights from n, at its top, to n + 1. Each of these is a part of that, up to some pixels. */
const MARGIN = { share: 0.07, mostPx: 2.5 };
const STRIP = { share: 0.16, mostPx: 3.5 };
const LANE = { share: 0.25, mostPx: 15 };

/** Where things lie in one panel. From its top, a row has a lane for a gauge, its cores, and a strip for transfers. */
export interface Geometry {
  readonly time: TimeAxis;
  readonly plotPx: number;
  readonly rowPx: number;
  /** The cores that fill each row. */
  readonly rowCores: readonly number[];
  readonly hasStrips: boolean;
  readonly hasLanes: boolean;
}

/** The fields of a rectangle's data. */
export type Heights = Record<'height' | 'bottom', number>;

export const CORNER = { x2: { field: 'endTime' }, y2: { field: 'bottom' } } as const;

function partOfRow({ share, mostPx }: typeof MARGIN, { rowPx }: Geometry): number {
  return Math.min(share, mostPx / rowPx);
}

export function laneOf(geometry: Geometry, row: number): Heights {
  const height = row + partOfRow(MARGIN, geometry);
  return { height, bottom: height + (geometry.hasLanes ? partOfRow(LANE, geometry) : 0) };
}

export function stripOf(geometry: Geometry, row: number): Heights {
  const bottom = row + 1 - partOfRow(MARGIN, geometry);
  return { height: bottom - partOfRow(STRIP, geometry), bottom };
}

export function heightOf(geometry: Geometry, row: number, cores: number): number {
  const floor = stripOf(geometry, row).bottom - (geometry.hasStrips ? 1.25 * partOfRow(STRIP, geometry) : 0);
  const ceiling = laneOf(geometry, row).bottom + (geometry.hasLanes ? 1 / geometry.rowPx : 0);
  return floor - (cores / (geometry.rowCores[row] ?? 1)) * (floor - ceiling);
}

/** Nothing is so short that it does not show. */
export function timesOf(
  { time, plotPx }: Geometry,
  startUs: number,
  endUs: number,
): Record<'time' | 'endTime', number> {
  const leastUs = (0.7 * (time.endUs - time.startUs)) / plotPx;
  const shownEndUs = clampTo(time, Math.max(endUs, startUs + leastUs));
  return {
    time: clampTo(time, Math.min(startUs, shownEndUs - leastUs)) / time.unitUs,
    endTime: shownEndUs / time.unitUs,
  };
}

export function widthPxOf({ time, plotPx }: Geometry, startUs: number, endUs: number): number {
  return ((clampTo(time, endUs) - clampTo(time, startUs)) * plotPx) / (time.endUs - time.startUs);
}
