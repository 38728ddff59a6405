import type { Axis } from '../../../experiments/sweep/axis.js';
import { axisName, axisTitle } from '../../../experiments/sweep/axis-title.js';
import { seedCount } from '../../../experiments/sweep/grid.js';
import { metricTitle, metricWords } from '../../../experiments/sweep/metric-title.js';
import type { NamedReport, SweepReport } from '../../../experiments/sweep/report.js';
import type { PointSummary } from '../../../experiments/sweep/summary.js';
import { counted, formatCount } from '../../../input/text/quantities.js';
import { capitalized } from '../../../input/text/words.js';
import {
  composeFigure,
  type Figure,
  FOLDER_FRAME,
  type Frame,
  layoutPanels,
  leftAxis,
  legendFor,
  type PanelLayout,
} from '../figure.js';
import { COLOURS, SERIES_COLOURS } from '../theme.js';
import { type ChartLayout, type ChartPlace, chartLabel, layoutOf, MOST_SERIES, placeOf } from './chart-layout.js';

const MOST_PANELS = 12;
const MOST_CHARTED_POINTS = 5000;
/** Beyond this, a dot for each point would hide the line. */
const MOST_DOTS = 60;
const MOST_LEVEL_LABELS = 5;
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

export function acrossEncoding({ across, scale, names }: ChartLayout): object {
  const title = across === undefined ? null : axisTitle(across, names, 'amounts');
  if (scale === undefined) {
    const axis = { labelAngle: (across?.values.length ?? 0) > MOST_LEVEL_LABELS ? -40 : 0 };
    return { field: 'x', type: 'nominal', sort: null, title, scale: { paddingInner: 0.6, paddingOuter: 0.3 }, axis };
  }
  const type = isGeometric(scale.amounts) ? 'log' : 'linear';
  const ticks = scale.amounts.length <= 12 ? { values: scale.amounts } : { tickCount: 10 };
  const axis = { ...ticks, format: ',~f', labelOverlap: 'greedy' };
  return { field: 'x', type: 'quantitative', title, scale: { type, zero: false, nice: false, padding: 12 }, axis };
}

function colourEncoding({ colour, scale, names }: ChartLayout, series: readonly string[], room: PanelLayout): object {
  if (colour === undefined) {
    return { color: { value: COLOURS.blue } };
  }
  // A value keeps its colour in the chart of differences, where the baseline is absent.
  const labels = colour.values.map(chartLabel);
  const palette = SERIES_COLOURS;
  const range = series.map((label) => palette[labels.indexOf(label) % palette.length]);
  const legend = {
    title: axisTitle(colour, names, 'labels'),
    titleLimit: room.plotPx,
    symbolOpacity: 1,
    ...legendFor(room, series),
  };
  const color = { field: 'series', type: 'nominal', scale: { domain: series, range }, legend };
  return scale === undefined ? { color, xOffset: { field: 'series', sort: null } } : { color };
}

function layersOf(
  layout: ChartLayout,
  series: readonly string[],
  yTitle: string,
  hasZero: boolean,
  room: PanelLayout,
): object[] {
  const y = (field: string): object => ({
    field,
    type: 'quantitative',
    scale: { zero: true },
    axis: { ...leftAxis(room, yTitle), format: ',~f', tickCount: 6 },
  });
  const shared = { x: acrossEncoding(layout), ...colourEncoding(layout, series, room) };
  const mean = { ...shared, y: y('mean') };
  const interval = { ...shared, y: y('low'), y2: { field: 'high' } };
  const zero = { data: { values: [{}] }, mark: { type: 'rule', color: COLOURS.grey }, encoding: { y: { datum: 0 } } };
  const dots = {
    transform: [{ filter: 'datum.isOk && datum.undoneTasks === 0' }],
    mark: { type: 'circle', size: 36, opacity: 1 },
    encoding: mean,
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
          { transform, mark: { type: 'line', strokeWidth: 1.5 }, encoding: mean },
        ];
  const hasDots = (layout.scale?.amounts.length ?? 0) <= MOST_DOTS;
  return [...(hasZero ? [zero] : []), ...spread, ...(hasDots ? [dots] : []), crosses];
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
  const yTitle = metricTitle(metric, of === 'differences');
  const views = panels.map((panel) => ({
    run: panel,
    heightPx: Math.round(Math.min(300, Math.max(190, 0.4 * room.plotPx))),
    view: {
      data: { values: marks.filter((mark) => mark.panel === panel) },
      layer: layersOf(layout, series, yTitle, of === 'differences', room),
    },
    rows: [],
    notes: notes.filter(([applies]) => applies).map(([, note]) => note),
  }));
  const figure = composeFigure(of === 'metrics' ? metric : `${metric}-difference`, text, room, views);
  const rows = marks.map(({ panel, series, x, mean, low, high, isOk, undoneTasks }) => {
    return {
      panel,
      series,
      x,
      mean: mean ?? '',
      low: low ?? '',
      high: high ?? '',
      all_ok: String(isOk),
      undone_tasks: undoneTasks,
    };
  });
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
