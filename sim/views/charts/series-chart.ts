import { escapeControls } from '../../input/quote.js';
import { formatDuration, toSeconds } from '../../input/text/quantities.js';
import { composeFigure, type Figure, type Frame, layoutPanels, leftAxis, legendFor } from './figure.js';
import { type NamedSeries, type Step, stepsIn, stepWidthUs } from './series.js';
import { COLOURS, SERIES_COLOURS, SERIES_DASHES } from './theme.js';
import { type TimeAxis, timeEncoding } from './time-axis.js';

const PIXELS_PER_STEP = 3;
const HEIGHT_PX = 120;

interface SeriesChart {
  readonly name: string;
  readonly title: string;
  readonly axisTitle: string;
  /** The key of the values in the figure's rows, with their unit. */
  readonly column: string;
  /** What one unit of the axis is, in the unit of the values. */
  readonly axisUnit?: number;
  readonly isStacked?: boolean;
  /** The name of a series that bounds the others, and is drawn as a dashed line. */
  readonly ceiling?: string;
  /** The top of the axis, if it is not to follow the data. */
  readonly top?: number;
  readonly maxSteps?: number;
}

interface SeriesPanel {
  readonly run: string;
  readonly lines: readonly NamedSeries[];
  readonly notes: readonly string[];
}

interface Point {
  readonly series: string;
  readonly time: number;
  readonly low: number;
  readonly high: number;
}

function pointsOf(chart: SeriesChart, lines: readonly { name: string; steps: Step[] }[], time: TimeAxis): Point[] {
  const floors: number[] = [];
  return lines.flatMap(({ name, steps }) => {
    const points = steps.map(({ startUs, value }, index) => {
      const low = chart.isStacked ? (floors[index] ?? 0) : 0;
      const high = low + value / (chart.axisUnit ?? 1);
      floors[index] = high;
      return { series: escapeControls(name), time: startUs / time.unitUs, low, high };
    });
    // A step needs a point at its far end too.
    const endTime = (steps.at(-1)?.endUs ?? 0) / time.unitUs;
    return [...points, ...points.slice(-1).map((last) => ({ ...last, time: endTime }))];
  });
}

function layersOf(
  { isStacked, ceiling = '' }: SeriesChart,
  points: readonly Point[],
  count: number,
  strokeDash: object,
): object[] {
  const levels = { values: points.filter(({ series }) => series !== ceiling) };
  const line = { type: 'line', interpolate: 'step-after', strokeWidth: 1.4, strokeJoin: 'round' };
  const area = {
    data: levels,
    mark: { type: 'area', interpolate: 'step-after', orient: 'vertical', fillOpacity: isStacked ? 0.9 : 0.16 },
    encoding: { y2: { field: 'low' } },
  };
  return [
    ...(isStacked || count <= 2 ? [area] : []),
    ...(isStacked ? [] : [{ data: { values: points }, mark: line, encoding: { strokeDash } }]),
  ];
}

/** Levels over time, with a panel for each run on the same scales. */
export function seriesFigure(chart: SeriesChart, runs: readonly SeriesPanel[], time: TimeAxis, frame: Frame): Figure {
  const layout = layoutPanels(frame, runs.length);
  const maxSteps = Math.min(chart.maxSteps ?? Infinity, layout.plotPx / PIXELS_PER_STEP);
  const stepped = runs.map(({ lines }) =>
    lines.map(({ name, series }) => ({ name, steps: stepsIn(series, time, maxSteps) })),
  );
  const points = stepped.map((lines) => pointsOf(chart, lines, time));
  const peak = points.flat().reduce((most, { high }) => Math.max(most, high), 0);
  const domain = [...new Set(runs.flatMap(({ lines }) => lines.map(({ name }) => escapeControls(name))))];
  const range = domain.map((name, index) =>
    name === chart.ceiling ? COLOURS.black : SERIES_COLOURS[index % SERIES_COLOURS.length],
  );
  const hasLegend = domain.length > 1 || domain[0] !== chart.name;
  const symbol = chart.isStacked
    ? { symbolType: 'square' }
    : { symbolType: 'stroke', symbolStrokeWidth: 1.6, symbolSize: 260 };
  const legend = hasLegend ? { ...legendFor(layout, domain), ...symbol } : null;
  const dashes = domain.map(
    (name, index) => SERIES_DASHES[name === chart.ceiling || domain.length > 2 ? index % SERIES_DASHES.length : 0],
  );
  const strokeDash = { field: 'series', type: 'nominal', scale: { domain, range: dashes }, legend };
  const encoding = {
    x: timeEncoding(time, layout.plotPx),
    y: {
      field: 'high',
      type: 'quantitative',
      stack: null,
      scale: { domain: [0, chart.top ?? (peak || 1)], nice: 4, clamp: true },
      axis: { ...leftAxis(layout, chart.axisTitle), tickCount: 4, format: ',~f' },
    },
    color: { field: 'series', type: 'nominal', scale: { domain, range }, legend },
  };
  const panels = runs.map(({ run, lines: [first], notes }, index) => ({
    run,
    heightPx: HEIGHT_PX,
    view: { encoding, layer: layersOf(chart, points[index] ?? [], domain.length, strokeDash) },
    rows: (stepped[index] ?? []).flatMap(({ name, steps }) =>
      steps.map(({ startUs, endUs, value }) => {
        return { series: name, start_s: toSeconds(startUs), end_s: toSeconds(endUs), [chart.column]: value };
      }),
    ),
    notes: [
      ...(first ? [`Means over bins of ${formatDuration(stepWidthUs(first.series, time, maxSteps))}.`] : []),
      ...notes,
    ],
  }));
  const figure = composeFigure(chart.name, chart.title, layout, panels);
  return { ...figure, spec: { ...figure.spec, resolve: { scale: { strokeDash: 'shared' } } } };
}
