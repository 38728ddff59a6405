import { escapeControls } from '../../input/quote.js';
import { formatNumber } from '../../input/text/quantities.js';
import { type Gauge, type GaugeTrack, readingsIn } from './gauge-tracks.js';
import { TOOLTIP, tipText } from './hover.js';
import type { PlottedRun } from './run-plotter.js';
import { textWidthPx } from './text-width.js';
import { FONT_PX } from './theme.js';
import { describeWindow, type TimeWindow } from './time-axis.js';
import { CORNER, type Geometry, laneOf, timesOf, widthPxOf } from './timeline-geometry.js';
import type { TimelinePicture } from './timeline-picture.js';

const FILLS = { below: '#b5b5b5', full: '#b84a00' };

/** The workers' gauge that says most, if each worker has a row of its own to draw it in. */
export function gaugeForLanes({ gauges }: PlottedRun, { aggregation }: TimelinePicture): Gauge | undefined {
  const hasOwnRows = (aggregation?.rowWorkers ?? 1) === 1;
  return hasOwnRows ? gauges.find(({ tracks }) => tracks.some(({ host }) => host >= 0)) : undefined;
}

interface Stretch extends TimeWindow {
  readonly value: number;
}

/** Readings within one pixel become one stretch, at the highest of them. */
function stretchesOf(track: GaugeTrack, geometry: Geometry, runEndUs: number): Stretch[] {
  const readings = readingsIn(track, geometry.time, runEndUs);
  const stretches: Stretch[] = [];
  for (const [index, { timeUs: startUs, value }] of readings.slice(0, -1).entries()) {
    const [last, endUs] = [stretches.at(-1), readings[index + 1]?.timeUs ?? startUs];
    if (last !== undefined && widthPxOf(geometry, last.startUs, endUs) < 1) {
      stretches[stretches.length - 1] = { startUs: last.startUs, endUs, value: Math.max(value, last.value) };
    } else {
      stretches.push({ startUs, endUs, value });
    }
  }
  return stretches;
}

/** A lane along the top of each worker's row, which fills as the gauge nears its limit. */
export function gaugeLayers(gauge: Gauge, run: PlottedRun, picture: TimelinePicture, geometry: Geometry): object[] {
  const highest = Math.max(...gauge.tracks.map(({ peak }) => peak));
  const values = gauge.tracks.flatMap((track) => {
    const { host, hostName, limit } = track;
    const row = host < 0 ? undefined : picture.rowOf(host);
    if (row === undefined) {
      return [];
    }
    const { height, bottom } = laneOf(geometry, row);
    return stretchesOf(track, geometry, run.endUs).map((stretch) => {
      const { startUs, endUs, value } = stretch;
      const isFull = limit !== undefined && value > 0 && value >= limit;
      const level = `${formatNumber(value)}${limit === undefined ? '' : ` of ${formatNumber(limit)}`}`;
      const text = `${level} ${escapeControls(gauge.label)}`;
      const roomPx = (bottom - height) * geometry.rowPx >= FONT_PX.note ? widthPxOf(geometry, startUs, endUs) : 0;
      return {
        ...timesOf(geometry, startUs, endUs),
        height: bottom - (bottom - height) * Math.min(1, value / (limit || highest || 1)),
        bottom,
        paint: isFull ? FILLS.full : FILLS.below,
        text: (isFull && [text, level].find((words) => textWidthPx(words, FONT_PX.note) + 6 <= roomPx)) || '',
        tip: tipText([`${hostName}: ${text}`, describeWindow(stretch, geometry.time.calendar)]),
      };
    });
  });
  const label = { type: 'text', align: 'left', baseline: 'top', dx: 3, dy: 2, fontSize: FONT_PX.note, fill: '#ffffff' };
  return [
    { data: { values }, mark: { type: 'rect', fill: { expr: 'datum.paint' } }, encoding: { ...CORNER, ...TOOLTIP } },
    {
      data: { values: values.filter(({ text }) => text !== '') },
      mark: label,
      encoding: { text: { field: 'text' }, ...TOOLTIP },
    },
  ];
}
