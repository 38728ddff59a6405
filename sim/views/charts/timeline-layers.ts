import { escapeControls } from '../../input/quote.js';
import { formatDuration } from '../../input/text/quantities.js';
import { COLOURS } from './theme.js';
import { clampTo, overlaps, type TimeAxis } from './time-axis.js';
import { ACTIVITY_LABELS, type Incident } from './timeline-data.js';
import type { Bar, TimelinePicture } from './timeline-picture.js';

/** Row n covers the heights from n, at its top, to n + 1. Each of these is a part of that, up to some pixels. */
const MARGIN = { share: 0.07, mostPx: 2.5 };
const STRIP = { share: 0.16, mostPx: 3.5 };

interface SymbolStyle {
  readonly label: string;
  readonly shape: string;
  /** In square pixels. */
  readonly size: number;
}

export const SYMBOL_STYLES: Readonly<Record<Incident['phase'] | 'forsaken', SymbolStyle>> = {
  forsaken: { label: 'given back unstarted', shape: 'M-1,-1L1,1M-1,1L1,-1', size: 24 },
  began: { label: 'a fault begins', shape: 'triangle-right', size: 110 },
  ended: { label: 'a fault ends', shape: 'triangle-left', size: 110 },
  hit: { label: 'a fault hits', shape: 'diamond', size: 60 },
  cancel: { label: 'a client cancels', shape: 'circle', size: 40 },
};

/** What the panels of one figure share. */
interface Geometry {
  readonly time: TimeAxis;
  readonly plotPx: number;
  readonly rowPx: number;
  /** The cores of a full row. */
  readonly rowCores: number;
  readonly hasStrips: boolean;
}

function partOfRow({ share, mostPx }: typeof MARGIN, { rowPx }: Geometry): number {
  return Math.min(share, mostPx / rowPx);
}

function heightOf(geometry: Geometry, row: number, cores: number): number {
  const margin = partOfRow(MARGIN, geometry);
  const floor = margin + (geometry.hasStrips ? 1.25 * partOfRow(STRIP, geometry) : 0);
  return row + 1 - floor - (cores / geometry.rowCores) * (1 - floor - margin);
}

/** Nothing is so short that it does not show. */
function timesOf({ time, plotPx }: Geometry, startUs: number, endUs: number): Record<'time' | 'endTime', number> {
  const leastUs = (0.7 * (time.endUs - time.startUs)) / plotPx;
  const shownEndUs = clampTo(time, Math.max(endUs, startUs + leastUs));
  return {
    time: clampTo(time, Math.min(startUs, shownEndUs - leastUs)) / time.unitUs,
    endTime: shownEndUs / time.unitUs,
  };
}

function barValues(geometry: Geometry, { activity, row, startUs, endUs, low, high }: Bar): object {
  const heights = { height: heightOf(geometry, row, high), bottom: heightOf(geometry, row, low) };
  return { activity: ACTIVITY_LABELS[activity], ...timesOf(geometry, startUs, endUs), ...heights };
}

const CORNER = { x2: { field: 'endTime' }, y2: { field: 'bottom' } };

export function attemptLayer({ bars }: TimelinePicture, geometry: Geometry, fill: object): object {
  const { time, plotPx, rowPx, rowCores } = geometry;
  const values = bars
    .filter(({ startUs, endUs }) => overlaps(time, startUs, endUs))
    .sort((a, b) => Number(a.isFeatured) - Number(b.isFeatured))
    .map((bar) => {
      const { task = '', activity, startUs, endUs, low, high, isFeatured } = bar;
      // An outline parts neighbours, but would hide a bar that is hardly wider than it.
      const isRoomy =
        (endUs - startUs) * plotPx > 2 * (time.endUs - time.startUs) && (high - low) * rowPx > 2.5 * rowCores;
      const outline = isFeatured ? { edge: COLOURS.black, edgePx: 1 } : { edge: 'white', edgePx: isRoomy ? 0.5 : 0 };
      const tip = `${escapeControls(task)}: ${ACTIVITY_LABELS[activity]}, ${formatDuration(endUs - startUs)}`;
      return { ...barValues(geometry, bar), ...outline, task, tip };
    });
  return {
    data: { values },
    mark: { type: 'rect', stroke: { expr: 'datum.edge' }, strokeWidth: { expr: 'datum.edgePx' }, cursor: 'pointer' },
    encoding: { ...CORNER, fill, tooltip: { field: 'tip' } },
  };
}

export function sumLayer({ sums }: TimelinePicture, geometry: Geometry, fill: object): object {
  const lastEndUs = sums.at(-1)?.endUs;
  // A step needs a point at its far end too.
  const ends = sums.filter((bar) => bar.endUs === lastEndUs).map((bar) => ({ ...bar, startUs: bar.endUs }));
  const values = [...sums, ...ends].map((bar) => {
    return { ...barValues(geometry, bar), time: bar.startUs / geometry.time.unitUs, row: bar.row };
  });
  return {
    data: { values },
    mark: { type: 'area', interpolate: 'step-after', orient: 'vertical' },
    encoding: { y2: CORNER.y2, fill, detail: { field: 'row', type: 'nominal' } },
  };
}

export function stripLayer({ strips }: TimelinePicture, geometry: Geometry, fill: object): object {
  const values = strips.map(({ activity, row, startUs, endUs }) => ({
    activity: ACTIVITY_LABELS[activity],
    ...timesOf(geometry, startUs, endUs),
    height: row + 1 - partOfRow(MARGIN, geometry) - partOfRow(STRIP, geometry),
    bottom: row + 1 - partOfRow(MARGIN, geometry),
  }));
  return { data: { values }, mark: { type: 'rect' }, encoding: { ...CORNER, fill } };
}

/** Crosses and incidents share a layer, as they share a legend. The crosses of featured tasks lie over them. */
export function symbolLayers(
  picture: TimelinePicture,
  incidents: readonly Incident[],
  geometry: Geometry,
  shape: object,
): object[] {
  const { time } = geometry;
  const symbol = ({ label, size }: SymbolStyle, timeUs: number, height: number): object => {
    return { time: clampTo(time, timeUs) / time.unitUs, height, symbol: label, size, tip: label };
  };
  const crosses = picture.crosses
    .filter(({ timeUs }) => overlaps(time, timeUs, timeUs))
    .map(({ timeUs, row, height = geometry.rowCores / 2, task, isFeatured }) => ({
      ...symbol(SYMBOL_STYLES.forsaken, timeUs, heightOf(geometry, row, height)),
      ...(task === undefined ? {} : { task, tip: `${escapeControls(task)}: ${SYMBOL_STYLES.forsaken.label}` }),
      isFeatured,
    }));
  const marks = incidents.map(({ timeUs, phase, worker }) => {
    const row = worker < 0 ? undefined : picture.rowOf(worker);
    return symbol(SYMBOL_STYLES[phase], timeUs, row === undefined ? 0 : row + 0.5);
  });
  const layerOf = (values: readonly object[], stroke: string, strokeWidth: number): object => ({
    data: { values },
    mark: { type: 'point', size: { expr: 'datum.size' }, fill: 'white', stroke, strokeWidth, opacity: 1 },
    encoding: { shape, tooltip: { field: 'tip' } },
  });
  return [
    layerOf([...crosses.filter(({ isFeatured }) => !isFeatured), ...marks], COLOURS.black, 1.1),
    layerOf(
      crosses.filter(({ isFeatured }) => isFeatured),
      COLOURS.vermilion,
      1.4,
    ),
  ];
}

/** It draws nothing, but keeps the axes in a window that has no marks. */
export function axisLayer(): object {
  return { data: { values: [] }, mark: { type: 'point' } };
}

export function rowLineLayer(rowCount: number, { plotPx }: Geometry): object {
  return {
    data: { values: Array.from({ length: rowCount }, (_, row) => ({ height: row })) },
    mark: { type: 'rule', color: '#d9d9d9', strokeWidth: 0.6 },
    encoding: { x: { value: 0 }, x2: { value: plotPx } },
  };
}

export function stillnessLayer(stillFromUs: number, rowCount: number, geometry: Geometry): object {
  const values = [{ ...timesOf(geometry, stillFromUs, geometry.time.endUs), height: 0, bottom: rowCount }];
  return { data: { values }, mark: { type: 'rect', color: COLOURS.grey, opacity: 0.15 }, encoding: CORNER };
}
