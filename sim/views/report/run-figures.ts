import { formatCount } from '../../input/text/quantities.js';
import type { Figure, Frame } from '../charts/figure.js';
import { queueFigure, throughputFigure, utilizationFigure } from '../charts/load-charts.js';
import { pathFigure } from '../charts/path-chart.js';
import { cycleFigure } from '../charts/sequence-diagram.js';
import { seriesFigure } from '../charts/series-chart.js';
import { stateFigure } from '../charts/state-diagram.js';
import { type TimeAxis, type TimeWindow, timeAxis } from '../charts/time-axis.js';
import { timelineFigure } from '../charts/timeline-chart.js';
import { waitFigure } from '../charts/wait-chart.js';
import { workFigure } from '../charts/work-chart.js';
import type { RunData } from './run-data.js';

type Runs = readonly RunData[];

export interface RunChart {
  readonly name: string;
  /** The charts `over time` follow the window; the others always show the whole run. */
  readonly section: 'loop' | 'over time' | 'in sum';
  /** Whether the run has anything for it to show. */
  suits(run: RunData): boolean;
  draw(runs: Runs, time: TimeAxis, frame: Frame): Figure;
}

const RATE_UNITS: readonly string[] = ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s'];

function linkFigure(runs: Runs, time: TimeAxis, frame: Frame): Figure {
  const peak = Math.max(1, ...runs.flatMap(({ links }) => links.map(({ series }) => Math.max(...series.values))));
  const order = Math.min(RATE_UNITS.length - 1, Math.floor(Math.log10(peak) / 3));
  const axis = { axisTitle: `Traffic (${RATE_UNITS[order]})`, axisUnit: Number(`1e${3 * order}`) };
  const panels = runs.map(({ label, links, linkCount, notes }) => ({
    run: label,
    lines: links,
    notes: [
      "An estimate: each transfer counts at its mean rate, and the sum is cut off at the link's limit.",
      ...(linkCount > links.length
        ? [`The ${links.length} busiest of ${formatCount(linkCount)} links and directions.`]
        : []),
      ...notes,
    ],
  }));
  return seriesFigure({ name: 'links', title: 'Link load', column: 'bytes_per_s', ...axis }, panels, time, frame);
}

function managerFigure(runs: Runs, time: TimeAxis, frame: Frame): Figure {
  const chart = {
    name: 'manager-load',
    title: "The manager's load",
    axisTitle: 'Busy (% of time)',
    column: 'percent',
    isStacked: true,
    top: 100,
  };
  const panels = runs.map(({ label, managerLoad, notes }) => {
    return { run: label, lines: managerLoad, notes: ["Work is spread evenly between the trace's samples.", ...notes] };
  });
  return seriesFigure(chart, panels, time, frame);
}

const always = (): boolean => true;

/** Every chart of a run, in the order of a report. */
const RUN_CHARTS: readonly RunChart[] = [
  { name: 'states', section: 'loop', suits: (run) => run.hasLoop, draw: (runs, _, frame) => stateFigure(runs, frame) },
  {
    name: 'lap',
    section: 'loop',
    suits: (run) => run.lastCycle !== undefined,
    draw: (runs, _, frame) =>
      cycleFigure(
        runs.flatMap(({ label, lastCycle }) => (lastCycle ? [{ label, lastCycle }] : [])),
        frame,
      ),
  },
  { name: 'timeline', section: 'over time', suits: always, draw: timelineFigure },
  { name: 'throughput', section: 'over time', suits: always, draw: throughputFigure },
  { name: 'queue', section: 'over time', suits: always, draw: queueFigure },
  { name: 'utilization', section: 'over time', suits: always, draw: utilizationFigure },
  { name: 'links', section: 'over time', suits: (run) => run.links.length > 0, draw: linkFigure },
  { name: 'manager-load', section: 'over time', suits: (run) => run.managerLoad.length > 0, draw: managerFigure },
  {
    name: 'manager-work',
    section: 'in sum',
    suits: (run) => Object.keys(run.work).length > 0,
    draw: (runs, _, frame) => workFigure(runs, frame),
  },
  {
    name: 'waits',
    section: 'in sum',
    suits: (run) => run.waits.measured > 0,
    draw: (runs, _, frame) => waitFigure(runs, frame),
  },
  {
    name: 'critical-path',
    section: 'in sum',
    suits: (run) => run.path !== undefined,
    draw: (runs, time, frame) =>
      pathFigure(
        runs.flatMap(({ label, path }) => (path ? [{ label, path }] : [])),
        time,
        frame,
      ),
  },
];

export function chartsFor(runs: Runs): RunChart[] {
  return RUN_CHARTS.filter((chart) => runs.some(chart.suits));
}

/** From the first run's start to the last one's end. */
export function wholeWindow(runs: Runs): TimeWindow {
  return { startUs: Math.min(...runs.map((run) => run.startUs)), endUs: Math.max(...runs.map((run) => run.endUs)) };
}

export function drawChart(chart: RunChart, runs: Runs, frame: Frame, window?: TimeWindow): Figure {
  const clock = runs.some((run) => run.isFromLog || run.isLive) ? 'Time' : 'Simulated time';
  return chart.draw(
    runs,
    timeAxis(clock, wholeWindow(runs), chart.section === 'over time' ? window : undefined),
    frame,
  );
}

/** Every figure that the runs have something for. Several runs stand side by side on the same scales. */
export function runFigures(runs: Runs, frame: Frame, window?: TimeWindow): Figure[] {
  return chartsFor(runs).map((chart) => drawChart(chart, runs, frame, window));
}
