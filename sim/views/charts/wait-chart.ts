import { escapeControls } from '../../input/quote.js';
import { counted, toSeconds } from '../../input/text/quantities.js';
import { composeFigure, type Figure, type Frame, layoutPanels, leftAxis, legendFor } from './figure.js';
import { SERIES_COLOURS, SERIES_DASHES } from './theme.js';
import { timeUnitFor } from './time-axis.js';

export interface Waits {
  /** The tasks that started, and those that did not. */
  readonly measured: number;
  readonly unmeasured: number;
  /** At least `percent` of the measured tasks waited `waitUs` or less. */
  readonly points: readonly { readonly waitUs: number; readonly percent: number }[];
}

interface LabelledWaits {
  readonly label: string;
  readonly waits: Waits;
}

/** The axis is logarithmic if the longest wait is this many times the upper quartile. */
const LOG_SPAN = 30;
const MOST_DECADES = 6;

function waitScale(runs: readonly LabelledWaits[]): { unitUs: number; title: string; scale: object; axis: object } {
  const all = runs.flatMap(({ waits }) => waits.points);
  const longestUs = Math.max(1, ...all.map(({ waitUs }) => waitUs));
  const quartileUs = Math.min(...all.filter(({ percent }) => percent >= 75).map(({ waitUs }) => waitUs));
  const shortestUs = Math.min(longestUs, ...all.map(({ waitUs }) => waitUs).filter((waitUs) => waitUs > 0));
  if (longestUs < LOG_SPAN * Math.max(quartileUs, shortestUs)) {
    const unit = timeUnitFor(longestUs);
    return {
      unitUs: unit.us,
      title: `Wait (${unit.name})`,
      scale: { domain: [0, longestUs / unit.us] },
      axis: { tickCount: 6 },
    };
  }
  const last = Math.ceil(Math.log10(toSeconds(longestUs)));
  const first = Math.max(last - MOST_DECADES, Math.floor(Math.log10(toSeconds(shortestUs))));
  const values = Array.from({ length: last - first + 1 }, (_, decade) => Number(`1e${first + decade}`));
  const scale = { type: 'log', domain: [values[0], values.at(-1)], clamp: true };
  return {
    unitUs: 1e6,
    title: 'Wait (s, logarithmic; shorter ones at the edge)',
    scale,
    axis: { values, format: ',~r', labelOverlap: 'greedy' },
  };
}

/** The cumulative distribution of waits, with a line for each run. */
export function waitFigure(runs: readonly LabelledWaits[], frame: Frame): Figure {
  const layout = layoutPanels(frame, 1);
  const { unitUs, title, scale, axis } = waitScale(runs);
  const domain = runs.map(({ label }) => escapeControls(label));
  const values = runs.flatMap(({ waits: { points } }, index) =>
    [...points.slice(0, 1).map(({ waitUs }) => ({ waitUs, percent: 0 })), ...points].map(({ waitUs, percent }) => {
      // A logarithmic scale has no place for 0.
      return { run: domain[index], wait: Math.max(waitUs, 1e-3) / unitUs, percent };
    }),
  );
  const legend = runs.length > 1 ? { ...legendFor(layout, domain), symbolType: 'stroke', symbolSize: 300 } : null;
  const byRun = (range: readonly unknown[]): object => ({
    field: 'run',
    type: 'nominal',
    scale: { domain, range },
    legend,
  });
  const view = {
    data: { values },
    mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.6 },
    encoding: {
      x: { field: 'wait', type: 'quantitative', scale, axis: { title, ...axis } },
      y: {
        field: 'percent',
        type: 'quantitative',
        scale: { domain: [0, 100] },
        axis: { ...leftAxis(layout, 'Tasks that waited no longer (%)'), values: [0, 25, 50, 75, 100] },
      },
      order: { field: 'percent' },
      color: byRun(SERIES_COLOURS),
      strokeDash: byRun(SERIES_DASHES),
    },
  };
  const notes = runs.map(({ label, waits: { measured, unmeasured } }) => {
    const rest = unmeasured > 0 ? `; ${counted(unmeasured, 'task')} never started, or came in the warm-up` : '';
    return `${runs.length > 1 ? `${label}: ` : ''}${counted(measured, 'task')}${rest}.`;
  });
  const panel = {
    run: '',
    heightPx: 170,
    view,
    rows: [],
    notes: ['From when a task is eligible to its first start.', ...notes],
  };
  const rows = runs.flatMap(({ label, waits }) =>
    waits.points.map(({ waitUs, percent }) => ({ run: label, wait_s: toSeconds(waitUs), tasks_percent: percent })),
  );
  return { ...composeFigure('waits', 'Distribution of waits', layout, [panel]), rows };
}
