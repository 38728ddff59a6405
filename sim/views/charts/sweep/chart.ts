import type { Axis } from '../../../experiments/sweep/axis.js';
import { axisName, axisTitle } from '../../../experiments/sweep/axis-title.js';
import { seedCount } from '../../../experiments/sweep/grid.js';
import { metricTitle, metricWords } from '../../../experiments/sweep/metric-title.js';
import type { NamedReport, SweepReport } from '../../../experiments/sweep/report.js';
import type { PointSummary } from '../../../experiments/sweep/summary.js';
import { counted, formatCount } from '../../../input/text/quantities.js';
import { capitalized } from '../../../input/text/words.js';
import {
  amountAxis,
  columnName,
  composeFigure,
  type DataRow,
  type Figure,
  FOLDER_FRAME,
  type Frame,
  layoutPanels,
  legendFor,
  type PanelLayout,
} from '../figure.js';
import { textWidthPx } from '../text-width.js';
import { COLOURS, FONT_PX, SERIES_COLOURS, SERIES_DASHES, SERIES_SHAPES } from '../theme.js';
import { LABELS_APART } from '../time-axis.js';
import { type ChartLayout, type ChartPlace, chartLabel, layoutOf, MOST_SERIES, placeOf } from './chart-layout.js';

const MOST_PANELS = 12;
const MOST_CHARTED_POINTS = 5000;
/** Beyond this, a dot for each point would hide the line. */
const MOST_DOTS = 60;
const SECONDS_PER_HOUR = 3600;
/** From this many seconds, an axis is in hours. */
const HOURS_FROM_SECONDS = 3 * SECONDS_PER_HOUR;
/** Amounts that grow by a factor and span more than this go on a logarithmic scale. */
const LOG_SPAN = 16;

/** Users' text is only ever a value in these fields or a title, never a field's name or an expression. */
interface Mark extends ChartPlace {
  readonly mean: number | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly isOk: boolean;
  readonly undoneTasks: number;
}

function marksOf(report: SweepReport, layout: ChartLayout, metric: string, of: 'metrics' | 'differences'): Mark[] {
  return report.points
    .filter((summary) => summary[of] !== null)
    .map((summary) => {
      const { mean = null, low = null, high = null } = summary[of]?.[metric] ?? {};
      const isOk = summary.verdicts.ok === seedCount(report);
      // No metric is negative, though the interval of a skewed one can reach below zero.
      const drawnLow = of === 'metrics' && low !== null ? Math.max(0, low) : low;
      return {
        ...placeOf(report, layout, summary.point),
        mean,
        low: drawnLow,
        high,
        isOk,
        undoneTasks: summary.undoneTasks,
      };
    });
}

function isGeometric(amounts: readonly number[]): boolean {
  const sorted = amounts.toSorted((a, b) => a - b);
  const [least = 0, middle = 0, most = 0] = [sorted[0], sorted[sorted.length >> 1], sorted.at(-1)];
  return least > 0 && most / least >= LOG_SPAN && middle < most / 3;
}

export function acrossEncoding({ across, scale, names }: ChartLayout, { plotPx }: PanelLayout): object {
  const title = across === undefined ? null : axisTitle(across, names, 'amounts');
  if (scale === undefined) {
    const widthsPx = (across?.values ?? []).map((value) => textWidthPx(chartLabel(value), FONT_PX.label));
    const roomPx = plotPx / Math.max(1, widthsPx.length);
    const slant = roomPx < 2 * FONT_PX.label ? -90 : -40;
    const isCrowded = widthsPx.some((widthPx) => widthPx + 6 > roomPx);
    const axis = isCrowded
      ? { labelAngle: slant, labelLimit: 110, labelOverlap: roomPx < FONT_PX.label }
      : { labelAngle: 0 };
    return { field: 'x', type: 'nominal', sort: null, title, scale: { paddingInner: 0.6, paddingOuter: 0.3 }, axis };
  }
  const type = isGeometric(scale.amounts) ? 'log' : 'linear';
  const ticks = scale.amounts.length <= 12 ? { values: scale.amounts } : { tickCount: 10 };
  const axis = { ...ticks, format: ',~f', ...LABELS_APART };
  return { field: 'x', type: 'quantitative', title, scale: { type, zero: false, nice: false, padding: 12 }, axis };
}

/** Each series has its own colour, dashes and shape, so that it differs in print without colour. */
function seriesEncodings(
  { colour, scale, names }: ChartLayout,
  series: readonly string[],
  room: PanelLayout,
): Record<'all' | 'line' | 'dot', object> {
  if (colour === undefined) {
    return { all: { color: { value: COLOURS.blue } }, line: {}, dot: {} };
  }
  const labels = colour.values.map(chartLabel);
  const legend = {
    title: axisTitle(colour, names, 'labels'),
    titleLimit: room.plotPx,
    symbolOpacity: 1,
    ...legendFor(room, series),
    ...(!hasDots(scale) && { symbolType: 'stroke', symbolSize: 300 }),
  };
  // A value keeps its look in the chart of differences, where the baseline is absent.
  const from = (looks: readonly unknown[]): object => {
    const range = series.map((label) => looks[labels.indexOf(label) % looks.length]);
    return { field: 'series', type: 'nominal', scale: { domain: series, range }, legend };
  };
  const dashesOf = (label: string): object => {
    return {
      test: { field: 'series', equal: label },
      value: SERIES_DASHES[labels.indexOf(label) % SERIES_DASHES.length],
    };
  };
  return {
    all: { color: from(SERIES_COLOURS), ...(scale === undefined && { xOffset: { field: 'series', sort: null } }) },
    // In a legend of shapes, dashes would only fray their edges.
    line: hasDots(scale)
      ? { strokeDash: { condition: series.map(dashesOf), value: [] } }
      : { strokeDash: from(SERIES_DASHES) },
    dot: { shape: from(SERIES_SHAPES) },
  };
}

function hasDots(scale: ChartLayout['scale']): boolean {
  return (scale?.amounts.length ?? 0) <= MOST_DOTS;
}

function layersOf(
  layout: ChartLayout,
  series: readonly string[],
  axis: object,
  hasZero: boolean,
  room: PanelLayout,
): object[] {
  const y = (field: string): object => ({ field, type: 'quantitative', scale: { zero: true }, axis });
  const looks = seriesEncodings(layout, series, room);
  const shared = { x: acrossEncoding(layout, room), ...looks.all };
  const mean = { ...shared, y: y('mean') };
  const interval = { ...shared, y: y('low'), y2: { field: 'high' } };
  const zero = { data: { values: [{}] }, mark: { type: 'rule', color: COLOURS.grey }, encoding: { y: { datum: 0 } } };
  const dots = {
    transform: [{ filter: 'datum.isOk && datum.undoneTasks === 0' }],
    mark: { type: 'point', filled: true, size: 44, opacity: 1 },
    encoding: { ...mean, ...looks.dot },
  };
  const crosses = {
    transform: [{ filter: '!datum.isOk || datum.undoneTasks > 0' }],
    mark: { type: 'point', shape: 'M-1,-1L1,1M-1,1L1,-1', size: 70, opacity: 1 },
    encoding: mean,
  };
  // A line through a point that did less work would show a trend that is not there.
  const transform = [{ filter: 'datum.undoneTasks === 0' }];
  const spread =
    layout.scale === undefined
      ? [{ mark: { type: 'rule', strokeWidth: 2 }, encoding: interval }]
      : [
          { transform, mark: { type: 'area', opacity: 0.2 }, encoding: interval },
          { transform, mark: { type: 'line', strokeWidth: 1.5 }, encoding: { ...mean, ...looks.line } },
        ];
  return [...(hasZero ? [zero] : []), ...spread, ...(hasDots(layout.scale) ? [dots] : []), crosses];
}

/** The columns of an estimate, named for what it measures and in its own unit. */
export function estimateColumns(
  title: string,
  { mean, low, high }: Record<'mean' | 'low' | 'high', number | null>,
): DataRow {
  const name = columnName(title);
  return { [name]: mean ?? '', [`${name}_low95`]: low ?? '', [`${name}_high95`]: high ?? '' };
}

function rowOf({ across, colour, names }: ChartLayout, title: string, mark: Mark, hasPanels: boolean): DataRow {
  return {
    ...(hasPanels && { panel: mark.panel }),
    ...(colour && { [columnName(axisTitle(colour, names, 'labels'))]: mark.series }),
    [across === undefined ? 'scenario' : columnName(axisTitle(across, names, 'amounts'))]: mark.x,
    ...estimateColumns(title, mark),
    all_ok: String(mark.isOk),
    undone_tasks: mark.undoneTasks,
  };
}

export function describeMethod(report: Pick<SweepReport, 'seeds'>): string {
  const seeds = seedCount(report);
  return seeds === 1 ? 'one seed, so no intervals' : `means of ${counted(seeds, 'seed')}, with 95% intervals`;
}

function firstOf(marks: readonly Mark[], key: 'series' | 'panel', most: number): string[] {
  return [...new Set(marks.map((mark) => mark[key]))].slice(0, most);
}

function chart(
  { report, names }: NamedReport,
  metric: string,
  of: 'metrics' | 'differences',
  text: string,
  frame: Frame,
): Figure {
  const layout = layoutOf(report, names);
  const all = marksOf(report, layout, metric, of);
  const [series, panels] = [firstOf(all, 'series', MOST_SERIES), firstOf(all, 'panel', MOST_PANELS)];
  const marks = all
    .filter((mark) => series.includes(mark.series) && panels.includes(mark.panel))
    .slice(0, MOST_CHARTED_POINTS);
  const notes: [boolean, string][] = [
    [true, `${report.name}: ${describeMethod(report)}${of === 'differences' ? ', paired by seed' : ''}.`],
    [marks.some(({ isOk, mean }) => !isOk && mean !== null), 'A cross marks a point at which some run was not ok.'],
    [
      marks.some(({ undoneTasks, mean }) => undoneTasks > 0 && mean !== null),
      'A cross with no line leaves tasks undone that another point finishes.',
    ],
    [
      marks.some(({ mean }) => mean === null),
      of === 'differences' && report.points.some(({ comparable }) => !comparable)
        ? 'Points with no figure, or that do more or less of the work than the baseline, are left out.'
        : 'Points at which no run gave a figure are left out.',
    ],
    [marks.length < all.length, `Only ${formatCount(marks.length)} of ${formatCount(all.length)} points are shown.`],
  ];
  const room = layoutPanels(frame, panels.length);
  const top = Math.max(
    0,
    ...marks.flatMap(({ mean, low, high }) => [mean, low, high].map((figure) => Math.abs(figure ?? 0))),
  );
  const unit = metric.endsWith('Seconds') && top >= HOURS_FROM_SECONDS ? SECONDS_PER_HOUR : 1;
  const axis = amountAxis(room, metricTitle(metric, of === 'differences', unit === 1 ? undefined : 'h'), top / unit, 6);
  const scaled = (figure: number | null): number | null => (figure === null ? null : figure / unit);
  const drawn = marks.map((mark) => ({
    ...mark,
    mean: scaled(mark.mean),
    low: scaled(mark.low),
    high: scaled(mark.high),
  }));
  const views = panels.map((panel) => ({
    run: panel,
    heightPx: Math.round(Math.min(300, Math.max(190, 0.4 * room.plotPx))),
    view: {
      data: { values: drawn.filter((mark) => mark.panel === panel) },
      layer: layersOf(layout, series, axis, of === 'differences', room),
    },
    rows: [],
    notes: notes.filter(([applies]) => applies).map(([, note]) => note),
  }));
  const figure = composeFigure(of === 'metrics' ? metric : `${metric}-difference`, text, room, views);
  const rows = marks.map((mark) => rowOf(layout, metricTitle(metric, of === 'differences'), mark, panels.length > 1));
  return { ...figure, rows, spec: { ...figure.spec, resolve: { scale: { y: 'shared' } } } };
}

/** The mean of a metric at each point, with its 95% interval as a band or a bar. */
export function metricFigure(sweep: NamedReport, metric: string, frame: Frame = FOLDER_FRAME): Figure {
  return chart(sweep, metric, 'metrics', capitalized(metricWords(metric)), frame);
}

/** The same for the paired differences from the baseline. Undefined if the sweep compares nothing. */
export function differenceFigure(sweep: NamedReport, metric: string, frame: Frame = FOLDER_FRAME): Figure | undefined {
  const { report, names } = sweep;
  const { baseline } = report.view;
  const isCompared = ({ differences, comparable }: PointSummary): boolean =>
    differences !== null && (comparable || differences[metric] !== null);
  if (baseline === null || !report.points.some(isCompared)) {
    return undefined;
  }
  const { path, values } = report.axes[baseline.axis] as Axis;
  const compared = `${axisName(path, names)} = ${chartLabel(values[baseline.value])}`;
  const title = `${capitalized(metricWords(metric))}: difference from ${compared}`;
  return chart(sweep, metric, 'differences', title, frame);
}
