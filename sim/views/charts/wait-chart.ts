import { escapeControls } from '../../input/quote.js';
import { counted, formatDuration, formatNumber, toSeconds } from '../../input/text/quantities.js';
import { composeFigure, type Figure, type Frame, layoutPanels, leftAxis, legendFor } from './figure.js';
import { TOOLTIP, tipText } from './hover.js';
import { SERIES_COLOURS, SERIES_DASHES } from './theme.js';
import { LABELS_APART, lengthUnitFor } from './time-axis.js';

/** At least `percent` of the tasks waited `waitUs` or less. */
export type WaitPoints = readonly { readonly waitUs: number; readonly percent: number }[];

export interface Waits {
  /** The tasks that started, and those that did not. */
  readonly measured: number;
  readonly unmeasured: number;
  readonly points: WaitPoints;
  /** Of the measured tasks whose wait a log records. */
  readonly recordedPoints: WaitPoints;
}

interface LabelledWaits {
  readonly label: string;
  readonly waits: Waits;
}

interface Curve {
  readonly name: string;
  readonly points: WaitPoints;
}

/** The axis is logarithmic if the longest wait is this many times the upper quartile. */
const LOG_SPAN = 30;
const MOST_DECADES = 5;

function waitScale(all: WaitPoints): { unitUs: number; title: string; scale: object; axis: object } {
  const longestUs = Math.max(1, ...all.map(({ waitUs }) => waitUs));
  const quartileUs = Math.min(...all.filter(({ percent }) => percent >= 75).map(({ waitUs }) => waitUs));
  const shortestUs = Math.min(longestUs, ...all.map(({ waitUs }) => waitUs).filter((waitUs) => waitUs > 0));
  const { name, us: unitUs } = lengthUnitFor(longestUs / 3);
  if (longestUs < LOG_SPAN * Math.max(quartileUs, shortestUs)) {
    return { unitUs, title: `Wait (${name})`, scale: { domain: [0, longestUs / unitUs] }, axis: { tickCount: 6 } };
  }
  const last = Math.ceil(Math.log10(longestUs / unitUs));
  const first = Math.max(last - MOST_DECADES, Math.floor(Math.log10(shortestUs / unitUs)));
  const values = Array.from({ length: last - first + 1 }, (_, decade) => Number(`1e${first + decade}`));
  const scale = { type: 'log', domain: [values[0], values.at(-1)], clamp: true };
  return { unitUs, title: `Wait (${name}, logarithmic; shorter at the edge)`, scale, axis: { values, format: ',~r' } };
}

/** Runs of one log share its record. */
function curvesOf(runs: readonly LabelledWaits[]): Curve[] {
  const records = new Map(runs.map((run) => [JSON.stringify(run.waits.recordedPoints), run]));
  const recorded = [...records.values()].map(({ label, waits }) => {
    return { name: records.size > 1 ? `${label}, recorded` : 'recorded', points: waits.recordedPoints };
  });
  const simulated = runs.map(({ label, waits }) => ({
    name: runs.length > 1 ? label : 'simulated',
    points: waits.points,
  }));
  return [...simulated, ...recorded.filter(({ points }) => points.length > 0)];
}

/** The cumulative distribution of waits, with a line for each run and one for what a log records. */
export function waitFigure(runs: readonly LabelledWaits[], frame: Frame): Figure {
  const layout = layoutPanels(frame, 1);
  const curves = curvesOf(runs);
  const { unitUs, title, scale, axis } = waitScale(curves.flatMap(({ points }) => points));
  const domain = curves.map(({ name }) => escapeControls(name));
  // A logarithmic scale has no place for 0.
  const placeOf = (waitUs: number): number => Math.max(waitUs, 1e-3) / unitUs;
  const values = curves.flatMap(({ points }, index) =>
    [...points.slice(0, 1).map(({ waitUs }) => ({ waitUs, percent: 0 })), ...points].map(({ waitUs, percent }) => {
      return { run: domain[index], wait: placeOf(waitUs), percent };
    }),
  );
  const legend = curves.length > 1 ? { ...legendFor(layout, domain), symbolType: 'stroke', symbolSize: 300 } : null;
  const byRun = (range: readonly unknown[]): object => ({
    field: 'run',
    type: 'nominal',
    scale: { domain, range },
    legend,
  });
  const line = {
    data: { values },
    mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.6 },
    encoding: { order: { field: 'percent' }, color: byRun(SERIES_COLOURS), strokeDash: byRun(SERIES_DASHES) },
  };
  const tips = curves.flatMap(({ name, points }) =>
    [...new Map(points.map((point) => [Math.ceil(point.percent), point])).values()].map(({ waitUs, percent }) => {
      const tip = tipText([
        curves.length > 1 && name,
        `${formatNumber(percent)}% waited ${formatDuration(waitUs)} or less`,
      ]);
      return { wait: placeOf(waitUs), percent, tip };
    }),
  );
  const hover = {
    data: { values: tips },
    mark: { type: 'circle', size: 400, color: 'transparent', clip: true },
    encoding: TOOLTIP,
  };
  const encoding = {
    x: { field: 'wait', type: 'quantitative', scale, axis: { title, ...axis, ...LABELS_APART } },
    y: {
      field: 'percent',
      type: 'quantitative',
      scale: { domain: [0, 100] },
      axis: { ...leftAxis(layout, 'Tasks that waited no longer (%)'), values: [0, 25, 50, 75, 100] },
    },
  };
  const notes = runs.map(({ label, waits: { measured, unmeasured } }) => {
    const rest = unmeasured > 0 ? `; ${counted(unmeasured, 'task')} never started, or came in the warm-up` : '';
    return `${runs.length > 1 ? `${label}: ` : ''}${counted(measured, 'task')}${rest}.`;
  });
  const panel = {
    run: '',
    heightPx: 170,
    view: { encoding, layer: frame.hasTooltips ? [line, hover] : [line] },
    rows: [],
    notes: ['From when a task is eligible to its first start.', ...notes],
  };
  const rows = curves.flatMap(({ name, points }, index) =>
    points.map(({ waitUs, percent }) => ({
      run: runs[index]?.label ?? name,
      wait_s: toSeconds(waitUs),
      tasks_percent: percent,
    })),
  );
  return { ...composeFigure('waits', 'Distribution of waits', layout, [panel]), rows };
}
