import { escapeControls } from '../../input/quote.js';
import { formatDuration, formatNumber, toSeconds } from '../../input/text/quantities.js';
import { amountAxis, composeFigure, type Figure, type Frame, layoutPanels, legendFor } from './figure.js';
import { hoverLayer, type Tip } from './hover.js';
import type { PlottedRun } from './run-plotter.js';
import { commonWidthUs, type NamedSeries, paddedTo, type Step, stepsIn, stepsOfWidth } from './series.js';
import { COLOURS, SERIES_COLOURS, SERIES_DASHES, STACK_COLOURS } from './theme.js';
import { describeWindow, type TimeAxis, timeEncoding } from './time-axis.js';

const PIXELS_PER_STEP = 3;
const HEIGHT_PX = 120;

export interface AxisUnit {
  readonly title: string;
  /** What one unit of the axis is, in the unit of the values. */
  readonly size: number;
}

interface SeriesChart {
  readonly name: string;
  readonly title: string;
  /** The axis's title; or its unit, by the highest value in view. */
  readonly axis: string | ((peak: number) => AxisUnit);
  /** The key of the values in the figure's rows, with their unit. */
  readonly column: string;
  readonly isStacked?: boolean;
  /** The name of a series that bounds the others, and is drawn as a dashed line. */
  readonly ceiling?: string;
  /** The top of the axis, if it is not to follow the data. */
  readonly top?: number;
  readonly maxSteps?: number;
  readonly heightPx?: number;
}

interface SeriesPanel {
  readonly run: Pick<PlottedRun, 'label' | 'endUs' | 'stillFromUs' | 'notes'>;
  readonly lines: readonly NamedSeries[];
  readonly notes?: readonly string[];
}

interface Line {
  readonly name: string;
  readonly steps: readonly Step[];
}

interface Point {
  readonly series: string;
  readonly time: number;
  readonly low: number;
  readonly high: number;
}

function pointsOf(chart: SeriesChart, lines: readonly Line[], time: TimeAxis, unit: AxisUnit): Point[] {
  const floors: number[] = [];
  return lines.flatMap(({ name, steps }) => {
    const points = steps.map(({ startUs, value }, index) => {
      const low = chart.isStacked ? (floors[index] ?? 0) : 0;
      const high = low + value / unit.size;
      floors[index] = high;
      return { series: escapeControls(name), time: startUs / time.unitUs, low, high };
    });
    // A step needs a point at its far end too.
    const endTime = (steps.at(-1)?.endUs ?? 0) / time.unitUs;
    return [...points, ...points.slice(-1).map((last) => ({ ...last, time: endTime }))];
  });
}

function tipsOf(lines: readonly Line[], time: TimeAxis, unit: AxisUnit): Tip[] {
  return (lines[0]?.steps ?? []).map((step) => {
    const values = lines.flatMap(({ name, steps }) => {
      const own = steps.findLast(({ startUs }) => startUs <= step.startUs);
      return own === undefined ? [] : `${lines.length > 1 ? name : unit.title}: ${formatNumber(own.value / unit.size)}`;
    });
    return { ...step, lines: [describeWindow(step, time.calendar), ...values] };
  });
}

function layersOf({ isStacked }: SeriesChart, points: readonly Point[], color: object, strokeDash: object): object[] {
  const filled = isStacked ? points : points.filter(({ series }) => series === points[0]?.series);
  const area = {
    data: { values: filled },
    mark: { type: 'area', interpolate: 'step-after', orient: 'vertical', fillOpacity: isStacked ? 1 : 0.16 },
    encoding: { y2: { field: 'low' }, color },
  };
  const line = { type: 'line', interpolate: 'step-after', strokeWidth: 1.4, strokeJoin: 'round' };
  return isStacked ? [area] : [area, { data: { values: points }, mark: line, encoding: { color, strokeDash } }];
}

/** All runs get steps of one width. One that ends early fills its last step, or a mean over less time would stand out. */
function steppedLines(
  chart: SeriesChart,
  panels: readonly SeriesPanel[],
  time: TimeAxis,
  maxSteps: number,
): [Line[][], number] {
  const levels = panels.flatMap(({ lines }) => lines.filter(({ name }) => name !== chart.ceiling));
  const widthUs = commonWidthUs(
    levels.map(({ series }) => series),
    time,
    maxSteps,
  );
  const lastEndUs = Math.max(...panels.map(({ run }) => run.endUs));
  const stepped = panels.map(({ run, lines }) =>
    lines.map(({ name, series }) => {
      if (name === chart.ceiling) {
        return { name, steps: stepsIn(series, time, maxSteps) };
      }
      const after = run.stillFromUs === undefined ? 0 : (series.values.at(-1) ?? 0);
      const padded = run.endUs < lastEndUs ? paddedTo(series, widthUs, after) : series;
      return { name, steps: stepsOfWidth(padded, time, widthUs) };
    }),
  );
  return [stepped, widthUs];
}

/** Levels over time, with a panel for each run on the same scales. */
export function seriesFigure(chart: SeriesChart, runs: readonly SeriesPanel[], time: TimeAxis, frame: Frame): Figure {
  const { axis, heightPx = HEIGHT_PX } = chart;
  const layout = layoutPanels(frame, runs.length);
  const maxSteps = Math.min(chart.maxSteps ?? Infinity, layout.plotPx / PIXELS_PER_STEP);
  const [stepped, widthUs] = steppedLines(chart, runs, time, maxSteps);
  const highest = Math.max(0, ...stepped.flat().flatMap(({ steps }) => steps.map(({ value }) => value)));
  const unit = typeof axis === 'string' ? { title: axis, size: 1 } : axis(highest);
  const points = stepped.map((lines) => pointsOf(chart, lines, time, unit));
  const top = chart.top ?? (points.flat().reduce((most, { high }) => Math.max(most, high), 0) || 1);
  const domain = [...new Set(runs.flatMap(({ lines }) => lines.map(({ name }) => escapeControls(name))))];
  const palette = chart.isStacked ? STACK_COLOURS : SERIES_COLOURS;
  const range = domain.map((name, index) => (name === chart.ceiling ? COLOURS.black : palette[index % palette.length]));
  const hasLegend = domain.length > 1 || domain[0] !== chart.name;
  const symbol = chart.isStacked
    ? { symbolType: 'square' }
    : { symbolType: 'stroke', symbolStrokeWidth: 1.6, symbolSize: 260 };
  const legend = hasLegend ? { ...legendFor(layout, domain), ...symbol } : null;
  const dashes = domain.map((name, index) =>
    name === chart.ceiling ? [9, 4] : SERIES_DASHES[index % SERIES_DASHES.length],
  );
  const strokeDash = { field: 'series', type: 'nominal', scale: { domain, range: dashes }, legend };
  const color = { field: 'series', type: 'nominal', scale: { domain, range }, legend };
  const encoding = {
    x: timeEncoding(time, layout.plotPx),
    y: {
      field: 'high',
      type: 'quantitative',
      stack: null,
      scale: { domain: [0, top], nice: 4, clamp: true },
      axis: amountAxis(layout, unit.title, top),
    },
  };
  const panels = runs.map(({ run, notes = [] }, index) => {
    const lines = stepped[index] ?? [];
    const hover = hoverLayer(frame, time, heightPx, () => tipsOf(lines, time, unit));
    return {
      run: run.label,
      heightPx,
      view: { encoding, layer: [...layersOf(chart, points[index] ?? [], color, strokeDash), ...hover] },
      rows: lines.flatMap(({ name, steps }) =>
        steps.map(({ startUs, endUs, value }) => {
          return { series: name, start_s: toSeconds(startUs), end_s: toSeconds(endUs), [chart.column]: value };
        }),
      ),
      notes: [`Means over bins of ${formatDuration(widthUs)}.`, ...notes, ...run.notes],
    };
  });
  const figure = composeFigure(chart.name, chart.title, layout, panels);
  return { ...figure, spec: { ...figure.spec, resolve: { scale: { strokeDash: 'shared' } } } };
}
