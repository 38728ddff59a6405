import type { Calendar } from '../../scenario/readers/job-log.js';
import type { Figure, Frame } from '../charts/figure.js';
import { gaugeFigure } from '../charts/gauge-chart.js';
import { groupWaitFigure, WAIT_GROUPINGS } from '../charts/group-wait-chart.js';
import { queueFigure, throughputFigure, utilizationFigure } from '../charts/load-charts.js';
import { pathFigure } from '../charts/path-chart.js';
import type { PlottedRun } from '../charts/run-plotter.js';
import { cycleFigure } from '../charts/sequence-diagram.js';
import { stateFigure } from '../charts/state-diagram.js';
import { type TimeAxis, type TimeWindow, timeAxis } from '../charts/time-axis.js';
import { type TimelineRun, timelineFigure } from '../charts/timeline-chart.js';
import { waitFigure } from '../charts/wait-chart.js';
import { workFigure } from '../charts/work-chart.js';
import { demandFigure, linkFigure, managerFigure } from './load-figures.js';
import { wholeWindow } from './opening.js';
import type { RunData } from './run-data.js';

type Runs = readonly RunData[];

/** What a reader has chosen to see. */
export interface ViewOptions {
  readonly window?: TimeWindow | undefined;
  /** The same runs, with their colours and tooltips. */
  readonly timelineRuns?: readonly TimelineRun[];
  readonly highlighted?: ReadonlySet<string>;
}

export interface RunChart {
  readonly name: string;
  /** The charts `over time` follow the window; the others always show the whole run. */
  readonly section: 'over time' | 'loop' | 'waits' | 'in sum';
  /** If so, it is left out where any of the runs has one of `VERDICTS_OF_LOGIC`. */
  readonly isOfHealthyTasks?: true;
  /** Whether it can be drawn of the run. */
  exists(run: RunData): boolean;
  /** Whether it also says something of this kind of run, with this verdict. */
  matters(run: RunData): boolean;
  draw(runs: Runs, time: TimeAxis, frame: Frame, view: ViewOptions): Figure;
}

/** A link, a manager or a cluster that is less busy than this holds nothing up. */
const TELLING_SHARE = 0.05;
const FEWEST_FOR_A_RATE = 10;
const FEWEST_FOR_A_DISTRIBUTION = 5;

const always = (): boolean => true;
const lasts = ({ startUs, endUs }: TimeWindow): boolean => endUs > startUs;
const hasAttempts = (run: RunData): boolean => lasts(run) && run.timeline.attemptCount > 0;
const hasBusyManager = ({ verdict, busyShares }: RunData): boolean =>
  verdict === 'decay' || busyShares.manager >= TELLING_SHARE;
/** In a loop, a leak or a broken rule, how long the healthy tasks took is beside the point. */
const VERDICTS_OF_LOGIC: readonly RunData['verdict'][] = ['livelock', 'leak', 'violation', 'stall'];

/** Whether a timeline would be all but blank at any zoom. */
function hasFaintSums({ timeline: { sums, workerCores = [] }, load, troubles }: RunData): boolean {
  const cores = workerCores.reduce((sum, each) => sum + each, 0);
  return (
    sums !== undefined && troubles.length === 0 && load.busyCores.values.every((busy) => busy < TELLING_SHARE * cores)
  );
}

function gaugeCharts(runs: Runs): RunChart[] {
  const labels = [...new Set(runs.flatMap(({ gauges }) => gauges.map(({ label }) => label)))];
  return labels.map((label, position) => {
    const name = position === 0 ? 'gauge' : `gauge-${position + 1}`;
    const draw: RunChart['draw'] = (all, time, frame) => gaugeFigure(name, label, all, time, frame);
    return { name, section: 'over time', exists: always, matters: lasts, draw };
  });
}

const MANAGER_LOAD: RunChart = {
  name: 'manager-load',
  section: 'over time',
  exists: (run) => run.managerLoad.length > 0,
  matters: hasBusyManager,
  draw: managerFigure,
};

const THROUGHPUT: RunChart = {
  name: 'throughput',
  section: 'over time',
  exists: always,
  matters: (run) => lasts(run) && run.jobs === undefined && run.doneTasks >= FEWEST_FOR_A_RATE,
  draw: throughputFigure,
};

/** But for the gauges', in the order of a report. */
const RUN_CHARTS: readonly RunChart[] = [
  {
    name: 'demand',
    section: 'over time',
    exists: (run) => run.jobs !== undefined,
    matters: ({ jobs }) =>
      [jobs?.queuedCores, jobs?.recordedQueuedCores].some((series) => series?.values.some(Boolean)),
    draw: demandFigure,
  },
  {
    name: 'timeline',
    section: 'over time',
    exists: always,
    matters: (run) => hasAttempts(run) && !hasFaintSums(run),
    draw: (runs, time, frame, view) => timelineFigure(view.timelineRuns ?? runs, time, frame, view.highlighted),
  },
  THROUGHPUT,
  {
    name: 'queue',
    section: 'over time',
    exists: always,
    matters: (run) => run.jobs === undefined && run.load.readyTasks.values.some((tasks) => tasks >= 0.5),
    draw: queueFigure,
  },
  {
    name: 'utilization',
    section: 'over time',
    exists: always,
    // The timeline of one worker shows the same.
    matters: (run) =>
      (run.timeline.workerNames.length > 1 || hasFaintSums(run)) && run.load.busyCores.values.some(Boolean),
    draw: utilizationFigure,
  },
  {
    name: 'links',
    section: 'over time',
    exists: (run) => run.links.length > 0,
    matters: (run) => run.isFromLog || run.isLive || run.busyShares.link >= TELLING_SHARE,
    draw: linkFigure,
  },
  MANAGER_LOAD,
  {
    name: 'states',
    section: 'loop',
    // With nothing to draw over time, it shows how far the tasks got.
    exists: (run) => run.hasLoop || (!hasAttempts(run) && run.verdict !== 'ok' && run.moves.length > 0),
    matters: always,
    draw: (runs, _, frame) => stateFigure(runs, frame),
  },
  {
    name: 'lap',
    section: 'loop',
    exists: (run) => run.lastCycle !== undefined,
    matters: always,
    draw: (runs, _, frame) =>
      cycleFigure(
        runs.flatMap(({ label, lastCycle }) => (lastCycle ? [{ label, lastCycle }] : [])),
        frame,
      ),
  },
  {
    name: 'waits',
    isOfHealthyTasks: true,
    section: 'waits',
    exists: (run) => run.waits.measured > 0,
    matters: (run) => {
      const { measured, points, recordedPoints } = run.waits;
      return measured >= FEWEST_FOR_A_DISTRIBUTION && Math.max(points.length, recordedPoints.length) > 1;
    },
    draw: (runs, _, frame) => waitFigure(runs, frame),
  },
  ...WAIT_GROUPINGS.map(
    (by): RunChart => ({
      name: `waits-by-${by}`,
      section: 'waits',
      exists: ({ jobs }) => (jobs?.groups[by].length ?? 0) > 1,
      matters: ({ jobs }) =>
        jobs?.groups[by].some((group) => group.meanWaitSeconds || group.recordedMeanWaitSeconds) === true,
      draw: (runs, _, frame) =>
        groupWaitFigure(
          by,
          runs.map(({ label, jobs }) => ({
            label,
            groups: jobs?.groups[by] ?? [],
            typicalWaitUs: jobs?.typicalWaitUs ?? 0,
          })),
          frame,
        ),
    }),
  ),
  {
    name: 'manager-work',
    section: 'in sum',
    exists: (run) => Object.keys(run.work).length > 0,
    matters: hasBusyManager,
    draw: (runs, _, frame) => workFigure(runs, frame),
  },
  {
    name: 'critical-path',
    isOfHealthyTasks: true,
    section: 'in sum',
    exists: (run) => run.path !== undefined,
    matters: (run) => lasts(run) && (run.path?.rows.length ?? 0) > 1,
    draw: (runs, time, frame) =>
      pathFigure(
        runs.flatMap(({ label, path }) => (path ? [{ label, path }] : [])),
        time,
        frame,
      ),
  },
];

/** Every chart that can be drawn of the runs. What shows the cause of their verdict comes first. */
export function everyChart(runs: Runs): RunChart[] {
  const leading = runs.some(({ verdict }) => verdict === 'decay') ? [THROUGHPUT, MANAGER_LOAD] : [];
  return [...new Set([...gaugeCharts(runs), ...leading, ...RUN_CHARTS])].filter((chart) => runs.some(chart.exists));
}

/** Those that are worth a reader's time. */
export function chartsFor(runs: Runs): RunChart[] {
  const isAboutTime = runs.every(({ verdict, jobs }) => jobs !== undefined || !VERDICTS_OF_LOGIC.includes(verdict));
  return everyChart(runs).filter(
    (chart) => (isAboutTime || !chart.isOfHealthyTasks) && runs.some((run) => chart.exists(run) && chart.matters(run)),
  );
}

/** Runs share an axis of dates only if they agree on them. */
export function sharedCalendar(runs: Runs): Calendar | undefined {
  const calendar = runs[0]?.calendar;
  return runs.every((run) => run.calendar?.epochUs === calendar?.epochUs) ? calendar : undefined;
}

/** Beside others, a run in which no time passes would be an empty panel, so it is a note instead. */
function lasting<Run extends PlottedRun>(runs: readonly Run[]): readonly Run[] {
  const kept = runs.filter(lasts);
  const labelsOf = (some: readonly Run[]): string => some.map(({ label }) => label).join(' and ');
  const note = `This shows only ${labelsOf(kept)}: no time passes in ${labelsOf(runs.filter((run) => !lasts(run)))}.`;
  return kept.length === 0 || kept.length === runs.length
    ? runs
    : kept.map((run) => ({ ...run, notes: [...run.notes, note] }));
}

export function drawChart(chart: RunChart, runs: Runs, frame: Frame, view: ViewOptions = {}): Figure {
  const clock = runs.some((run) => run.isFromLog || run.isLive) ? 'Time' : 'Simulated time';
  const isOverTime = chart.section === 'over time';
  const time = timeAxis(clock, wholeWindow(runs), isOverTime ? view.window : undefined, sharedCalendar(runs));
  if (!isOverTime) {
    return chart.draw(runs, time, frame, view);
  }
  return chart.draw(lasting(runs), time, frame, { ...view, timelineRuns: lasting(view.timelineRuns ?? runs) });
}

/** The figures that are worth showing. Several runs stand side by side on the same scales. */
export function runFigures(runs: Runs, frame: Frame, window?: TimeWindow): Figure[] {
  return chartsFor(runs).map((chart) => drawChart(chart, runs, frame, { window }));
}
