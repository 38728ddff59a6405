import { append } from '../../../src/support/maps.js';
import { escapeControls } from '../../input/quote.js';
import { counted, formatDuration, formatNumber } from '../../input/text/quantities.js';
import { TOOLTIP, tipText } from './hover.js';
import { textWidthPx } from './text-width.js';
import { COLOURS, FONT_PX } from './theme.js';
import { describeWindow, overlaps } from './time-axis.js';
import { inkOn, type Shade } from './timeline-colours.js';
import { ACTIVITY_LABELS } from './timeline-data.js';
import { CORNER, type Geometry, heightOf, stripOf, timesOf, widthPxOf } from './timeline-geometry.js';
import type { Bar, Strip, TimelinePicture } from './timeline-picture.js';

const DIMMED = 0.3;
const MOST_TRANSFERS_TOLD = 4;

/** How one panel's marks look. */
export interface Look {
  /** The encoding of the field `shade`. */
  readonly fill: object;
  shadeOf(mark: Pick<Bar, 'activity' | 'group' | 'task'>): Shade;
  /** If there are any, all other marks are dimmed. */
  readonly highlighted: ReadonlySet<string>;
  /** More about a task, for its tooltip. */
  describe(task: string): string | undefined;
}

function boxOf(
  geometry: Geometry,
  { row, startUs, endUs, low, high }: Bar,
): Record<'time' | 'endTime' | 'height' | 'bottom', number> {
  const heights = { height: heightOf(geometry, row, high), bottom: heightOf(geometry, row, low) };
  return { ...timesOf(geometry, startUs, endUs), ...heights };
}

function opacityOf({ highlighted }: Look, task: string = ''): number {
  return highlighted.size === 0 || highlighted.has(task) ? 1 : DIMMED;
}

function sizePxOf(geometry: Geometry, bar: Bar): [widthPx: number, heightPx: number] {
  const { height, bottom } = boxOf(geometry, bar);
  return [widthPxOf(geometry, bar.startUs, bar.endUs), (bottom - height) * geometry.rowPx];
}

/** An attempt that holds several ranges of cores is named in the first that has room. */
function nameLayer(bars: readonly Bar[], geometry: Geometry, look: Look, tipOf: (bar: Bar) => string): object {
  const named = new Set<string>();
  const values = bars.flatMap((bar) => {
    const text = escapeControls(bar.task ?? '');
    const key = `${bar.row} ${bar.startUs} ${text}`;
    const [widthPx, heightPx] = sizePxOf(geometry, bar);
    const fits = heightPx >= FONT_PX.note - 1 && widthPx > 6 && widthPx >= textWidthPx(text, FONT_PX.note) + 5;
    if (!fits || named.has(key)) {
      return [];
    }
    named.add(key);
    const { time, height, bottom } = boxOf(geometry, bar);
    const ink = opacityOf(look, bar.task) < 1 ? '#555555' : inkOn(look.shadeOf(bar));
    return { time, height: (height + bottom) / 2, text, ink, task: bar.task, tip: tipOf(bar) };
  });
  const place = { align: 'left', baseline: 'middle', dx: 3, dy: 0.5 };
  return {
    data: { values },
    mark: { type: 'text', ...place, fontSize: FONT_PX.note, fill: { expr: 'datum.ink' }, cursor: 'pointer' },
    encoding: { text: { field: 'text' }, ...TOOLTIP },
  };
}

export function attemptLayers(
  { bars, rowLabels, aggregation }: TimelinePicture,
  geometry: Geometry,
  look: Look,
): object[] {
  const isOutlined = ({ isFeatured, task = '' }: Bar): boolean => isFeatured === true || look.highlighted.has(task);
  const shown = bars
    .filter(({ startUs, endUs }) => overlaps(geometry.time, startUs, endUs))
    .sort((a, b) => Number(isOutlined(a)) - Number(isOutlined(b)));
  const tipOf = (bar: Bar): string => {
    const { task = '', activity, row, startUs, endUs } = bar;
    const place = (aggregation?.rowWorkers ?? 1) === 1 ? `${rowLabels[row]}, ` : '';
    return tipText([
      `${task}: ${ACTIVITY_LABELS[activity]}, ${formatDuration(endUs - startUs)}`,
      place + describeWindow(bar, geometry.time.calendar),
      look.describe(task),
    ]);
  };
  const values = shown.map((bar) => {
    const { task } = bar;
    // An outline parts neighbours, but would hide a bar that is hardly wider than it.
    const isRoomy = sizePxOf(geometry, bar).every((sizePx) => sizePx > 2);
    const outline = isOutlined(bar) ? { edge: COLOURS.black, edgePx: 1 } : { edge: 'white', edgePx: isRoomy ? 0.5 : 0 };
    const opacity = opacityOf(look, task);
    return { ...boxOf(geometry, bar), shade: look.shadeOf(bar).label, ...outline, opacity, task, tip: tipOf(bar) };
  });
  const style = {
    stroke: { expr: 'datum.edge' },
    strokeWidth: { expr: 'datum.edgePx' },
    opacity: { expr: 'datum.opacity' },
  };
  return [
    {
      data: { values },
      mark: { type: 'rect', ...style, cursor: 'pointer' },
      encoding: { ...CORNER, fill: look.fill, ...TOOLTIP },
    },
    nameLayer(shown, geometry, look, tipOf),
  ];
}

export function sumLayer({ sums }: TimelinePicture, geometry: Geometry, look: Look): object {
  const lastEndUs = sums.at(-1)?.endUs;
  // A step needs a point at its far end too.
  const ends = sums.filter((bar) => bar.endUs === lastEndUs).map((bar) => ({ ...bar, startUs: bar.endUs }));
  const values = [...sums, ...ends].map((bar) => {
    const time = bar.startUs / geometry.time.unitUs;
    return { ...boxOf(geometry, bar), time, shade: look.shadeOf(bar).label, row: bar.row };
  });
  return {
    data: { values },
    mark: { type: 'area', interpolate: 'step-after', orient: 'vertical', fillOpacity: opacityOf(look) },
    encoding: { y2: CORNER.y2, fill: look.fill, detail: { field: 'row', type: 'nominal' } },
  };
}

/** An unseen cell over each bin of each row, with its sums. */
export function sumTipLayer(
  { sums, rowLabels, rowCapacities }: TimelinePicture,
  geometry: Geometry,
  look: Look,
): object {
  const cells = new Map<string, Bar[]>();
  for (const bar of sums.filter(({ low, high }) => high > low)) {
    append(cells, `${bar.row} ${bar.startUs}`, bar);
  }
  const values = [...cells.values()].map((bars) => {
    const { row, startUs, endUs, high } = bars.at(-1) as Bar;
    const capacity = rowCapacities === undefined ? '' : ` of ${formatNumber(rowCapacities[row] ?? 0)}`;
    const tip = tipText([
      `${rowLabels[row]}: ${formatNumber(high)}${capacity} cores held`,
      describeWindow({ startUs, endUs }, geometry.time.calendar),
      ...bars.map((bar) => `${look.shadeOf(bar).label}: ${formatNumber(bar.high - bar.low)}`),
    ]);
    return { ...timesOf(geometry, startUs, endUs), height: row, bottom: row + 1, tip };
  });
  return { data: { values }, mark: { type: 'rect', fill: 'transparent' }, encoding: { ...CORNER, ...TOOLTIP } };
}

function stripTip(strip: Strip, { time }: Geometry): string {
  const { transfers, activity } = strip;
  const told = transfers.slice(0, MOST_TRANSFERS_TOLD);
  return tipText([
    transfers.length === 0 ? ACTIVITY_LABELS[activity] : counted(transfers.length, ACTIVITY_LABELS[activity]),
    describeWindow(strip, time.calendar),
    ...told.map(({ file, source, outcome }) => `${file}${source && ` from ${source}`}: ${outcome}`),
  ]);
}

export function stripLayer({ strips }: TimelinePicture, geometry: Geometry, look: Look): object {
  const values = strips.map((strip) => ({
    shade: look.shadeOf(strip).label,
    ...timesOf(geometry, strip.startUs, strip.endUs),
    ...stripOf(geometry, strip.row),
    tip: stripTip(strip, geometry),
  }));
  return {
    data: { values },
    mark: { type: 'rect', opacity: opacityOf(look) },
    encoding: { ...CORNER, fill: look.fill, ...TOOLTIP },
  };
}
