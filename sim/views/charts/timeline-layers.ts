import { formatDuration } from '../../input/text/quantities.js';
import { TOOLTIP, tipText } from './hover.js';
import { COLOURS, FONT_PX, INK } from './theme.js';
import { clampTo, describeTime, overlaps, type TimeWindow } from './time-axis.js';
import type { Incident } from './timeline-data.js';
import { CORNER, type Geometry, heightOf, timesOf, widthPxOf } from './timeline-geometry.js';
import type { TimelinePicture } from './timeline-picture.js';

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

/** Crosses and incidents share a layer, as they share a legend. The crosses of featured tasks lie over them. */
export function symbolLayers(
  picture: TimelinePicture,
  incidents: readonly Incident[],
  geometry: Geometry,
  shape: object,
): object[] {
  const { time } = geometry;
  const symbol = ({ label, size }: SymbolStyle, timeUs: number, height: number, subject?: string): object => {
    const tip = tipText([subject === undefined ? label : `${subject}: ${label}`, describeTime(timeUs, time.calendar)]);
    return { time: clampTo(time, timeUs) / time.unitUs, height, symbol: label, size, tip };
  };
  const crosses = picture.crosses
    .filter(({ timeUs }) => overlaps(time, timeUs, timeUs))
    .map(({ timeUs, row, height = (geometry.rowCores[row] ?? 1) / 2, task, isFeatured }) => ({
      ...symbol(SYMBOL_STYLES.forsaken, timeUs, heightOf(geometry, row, height), task),
      ...(task === undefined ? {} : { task }),
      isFeatured,
    }));
  const marks = incidents.map(({ timeUs, phase, worker, subject }) => {
    const row = worker < 0 ? undefined : picture.rowOf(worker);
    return symbol(SYMBOL_STYLES[phase], timeUs, row === undefined ? 0 : row + 0.5, subject);
  });
  const layerOf = (values: readonly object[], stroke: string, strokeWidth: number): object => ({
    data: { values },
    mark: { type: 'point', size: { expr: 'datum.size' }, fill: 'white', stroke, strokeWidth, opacity: 1 },
    encoding: { shape, ...TOOLTIP },
  });
  return [
    layerOf([...crosses.filter(({ isFeatured }) => !isFeatured), ...marks], COLOURS.black, 1.1),
    layerOf(
      crosses.filter(({ isFeatured }) => isFeatured),
      COLOURS.vermilion,
      2.2,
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
  const values = [
    { ...timesOf(geometry, stillFromUs, geometry.time.endUs), height: 0, bottom: rowCount, tip: 'No task moves' },
  ];
  return {
    data: { values },
    mark: { type: 'rect', color: COLOURS.grey, opacity: 0.15 },
    encoding: { ...CORNER, ...TOOLTIP },
  };
}

/** A dashed line through the time that each of some tasks spent in the queue, up to its first bar. */
export function queuedLayers(
  queued: readonly (TimeWindow & { readonly task: string })[],
  { bars }: TimelinePicture,
  geometry: Geometry,
): object[] {
  const values = queued
    .filter(({ startUs, endUs }) => widthPxOf(geometry, startUs, endUs) > 2)
    .map(({ task, startUs, endUs }) => {
      const bar = bars.find((one) => one.task === task);
      const height = bar === undefined ? 0 : heightOf(geometry, bar.row, (bar.low + bar.high) / 2);
      const tip = tipText([`${task} waits ${formatDuration(endUs - startUs)}`]);
      const text = queued.length === 1 && widthPxOf(geometry, startUs, endUs) > 7 * tip.length ? tip : '';
      return { ...timesOf(geometry, startUs, endUs), height, task, tip, text };
    });
  const label = { type: 'text', align: 'left', dy: -8, fontSize: FONT_PX.label, fontWeight: 'bold', color: INK };
  return [
    {
      data: { values },
      mark: { type: 'rule', color: INK, strokeWidth: 2, strokeDash: [5, 3] },
      encoding: { x2: CORNER.x2, ...TOOLTIP },
    },
    { data: { values }, mark: label, encoding: { text: { field: 'text' } } },
  ];
}
