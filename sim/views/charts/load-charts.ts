import { toSeconds } from '../../input/text/quantities.js';
import type { Figure, Frame } from './figure.js';
import type { PlottedRun } from './run-plotter.js';
import { stepsIn } from './series.js';
import { seriesFigure } from './series-chart.js';
import type { TimeAxis } from './time-axis.js';

/** With few tasks to a bin, the rate would show only where the edges fell. */
const TASKS_PER_STEP = 4;
const FEWEST_STEPS = 30;
const EXISTING = 'on live workers';

const RATE_UNITS = [
  { name: 's', seconds: 1 },
  { name: 'h', seconds: 3600 },
] as const;

/** Only the time in which tasks end counts, so that a burst before a long stall is not smeared out. */
function stepsWorthShowing({ load }: PlottedRun, time: TimeAxis): number {
  const steps = stepsIn(load.tasksPerSecond, time, Infinity).filter(({ value }) => value > 0);
  const done = steps.reduce((total, { startUs, endUs, value }) => total + value * toSeconds(endUs - startUs), 0);
  const busyUs = (steps.at(-1)?.endUs ?? Infinity) - (steps[0]?.startUs ?? 0);
  return ((done / TASKS_PER_STEP) * (time.endUs - time.startUs)) / busyUs;
}

export function throughputFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const unit = RATE_UNITS[toSeconds(time.unitUs) > 1 ? 1 : 0];
  const chart = {
    name: 'throughput',
    title: 'Throughput',
    axisTitle: `Done (tasks/${unit.name})`,
    axisUnit: 1 / unit.seconds,
    column: 'tasks_per_s',
    maxSteps: Math.max(FEWEST_STEPS, ...runs.map((run) => stepsWorthShowing(run, time))),
  };
  const panels = runs.map(({ label, load, notes }) => {
    return { run: label, lines: [{ name: chart.name, series: load.tasksPerSecond }], notes };
  });
  return seriesFigure(chart, panels, time, frame);
}

export function queueFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'queue', title: 'Queue length', axisTitle: 'Tasks', column: 'tasks' };
  const panels = runs.map(({ label, load, notes }) => ({
    run: label,
    lines: [
      { name: 'ready', series: load.readyTasks },
      { name: 'running', series: load.runningTasks },
    ],
    notes: ['Ready and running are what the manager believes.', ...notes],
  }));
  return seriesFigure(chart, panels, time, frame);
}

export function utilizationFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'utilization', title: 'Utilization', axisTitle: 'Cores', column: 'cores', ceiling: EXISTING };
  const panels = runs.map(({ label, load: { busyCores, liveCores }, notes }) => ({
    run: label,
    lines: [{ name: 'computing', series: busyCores }, ...(liveCores ? [{ name: EXISTING, series: liveCores }] : [])],
    notes,
  }));
  return seriesFigure(chart, panels, time, frame);
}
