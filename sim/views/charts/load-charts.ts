import { toSeconds } from '../../input/text/quantities.js';
import type { Figure, Frame } from './figure.js';
import type { PlottedRun } from './run-plotter.js';
import { stepsIn } from './series.js';
import { type AxisUnit, seriesFigure } from './series-chart.js';
import type { TimeAxis } from './time-axis.js';

/** With few tasks to a bin, the rate would show only where the edges fell. */
const TASKS_PER_STEP = 4;
const FEWEST_STEPS = 30;
const MOST_STEPS = 5000;
const EXISTING = 'on live workers';

const RATE_UNITS = [
  { name: 's', seconds: 1 },
  { name: 'min', seconds: 60 },
  { name: 'h', seconds: 3600 },
  { name: 'day', seconds: 86_400 },
] as const;

/** The shortest time in which at least one task is done. */
export function rateUnitFor(tasksPerSecond: number): (typeof RATE_UNITS)[number] {
  return RATE_UNITS.find(({ seconds }) => tasksPerSecond === 0 || tasksPerSecond * seconds >= 1) ?? RATE_UNITS[3];
}

/** Only the time in which tasks end counts, so that a burst before a long stall is not smeared out. */
function stepsWorthShowing({ load }: PlottedRun, time: TimeAxis): number {
  const steps = stepsIn(load.tasksPerSecond, time, MOST_STEPS).filter(({ value }) => value > 0);
  const done = steps.reduce((total, { startUs, endUs, value }) => total + value * toSeconds(endUs - startUs), 0);
  const busyUs = (steps.at(-1)?.endUs ?? Infinity) - (steps[0]?.startUs ?? 0);
  return ((done / TASKS_PER_STEP) * (time.endUs - time.startUs)) / busyUs;
}

export function throughputFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const axis = (peak: number): AxisUnit => {
    const { name, seconds } = rateUnitFor(peak);
    return { title: `Done (tasks/${name})`, size: 1 / seconds };
  };
  const maxSteps = Math.max(FEWEST_STEPS, ...runs.map((run) => stepsWorthShowing(run, time)));
  const chart = { name: 'throughput', title: 'Throughput', axis, column: 'tasks_per_s', maxSteps };
  const panels = runs.map((run) => ({ run, lines: [{ name: chart.name, series: run.load.tasksPerSecond }] }));
  return seriesFigure(chart, panels, time, frame);
}

export function queueFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'queue', title: 'Queue length', axis: 'Tasks', column: 'tasks' };
  const panels = runs.map((run) => ({
    run,
    lines: [
      { name: 'ready', series: run.load.readyTasks },
      { name: 'running', series: run.load.runningTasks },
    ],
    notes: ['Ready and running are what the manager believes.'],
  }));
  return seriesFigure(chart, panels, time, frame);
}

export function utilizationFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'utilization', title: 'Utilization', axis: 'Cores', column: 'cores', ceiling: EXISTING };
  const panels = runs.map((run) => {
    const { busyCores, liveCores } = run.load;
    const ceiling = liveCores ? [{ name: EXISTING, series: liveCores }] : [];
    return { run, lines: [{ name: 'computing', series: busyCores }, ...ceiling] };
  });
  return seriesFigure(chart, panels, time, frame);
}
