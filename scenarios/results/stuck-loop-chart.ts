import type { TopLevelSpec } from 'vega-lite';
import { formatNumber } from '../../sim/input/text/quantities.js';
import type { RunResult } from '../../sim/verdict/result.js';
import { COLOURS } from '../../sim/views/charts/theme.js';
import { TaskState } from '../../src/protocol/task-state.js';
import { label, titled, VARIANT_COLOURS, VARIANTS, type Variant, variantSteps } from './chart-parts.js';
import { type Step, stepsWithin } from './steps.js';

export interface LoopRun {
  readonly result: RunResult;
  readonly unfinished: readonly Step[];
  /** Of the task that the figure follows. */
  readonly states: readonly Step[];
  readonly refusalSeconds: readonly number[];
}

export interface LoopStory extends Readonly<Record<Variant, LoopRun>> {
  readonly task: string;
  /** When the task came back to the manager, in the faulty run. */
  readonly cycleSeconds: readonly number[];
}

/** The run is a hundred times as long as its healthy part, so the time axis is broken into windows. */
interface Window {
  readonly from: number;
  readonly to: number;
  readonly width: number;
  readonly notes: Readonly<Record<Measure, readonly object[]>>;
}

type Measure = 'unfinished' | 'states';

const SHOWN_STATES: readonly TaskState[] = [
  TaskState.WAITING,
  TaskState.READY,
  TaskState.RUNNING,
  TaskState.WAITING_RETRIEVAL,
  TaskState.RETRIEVED,
  TaskState.DONE,
];

const UNFINISHED_TICKS: readonly number[] = [0, 1, 3, 10, 30, 100];

const FAULTY = { color: VARIANT_COLOURS.faulty };
const FIXED = { color: VARIANT_COLOURS.fixed };

function startWindow({ faulty, fixed }: LoopStory): Window {
  const endSeconds = fixed.result.makespanSeconds;
  const refusalSeconds = faulty.refusalSeconds[0] as number;
  const to = Math.ceil(endSeconds * 1.5);
  const rule = {
    data: { values: [{}] },
    mark: { type: 'rule', color: COLOURS.grey, strokeDash: [2, 2] },
    encoding: { x: { datum: refusalSeconds, type: 'quantitative' } },
  };
  const cause = ['With the bug, a worker runs', 'out of file descriptors'];
  return {
    from: 0,
    to,
    width: 270,
    notes: {
      unfinished: [
        rule,
        label(refusalSeconds, faulty.result.tasks.total, cause, { dx: 6, dy: -6, color: '#555555' }),
        label(endSeconds, 0, `Fixed: ${formatNumber(endSeconds)} s`, { ...FIXED, dx: 6, dy: -10 }),
      ],
      states: [
        rule,
        label(to, TaskState.RUNNING, 'waits for an input', { ...FAULTY, align: 'right', dy: 12 }),
        label(endSeconds, TaskState.DONE, 'Fixed', { ...FIXED, dx: -20, dy: 11 }),
      ],
    },
  };
}

function firstCyclesWindow({ faulty, cycleSeconds }: LoopStory): Window {
  const [first = 0, second = 0] = cycleSeconds.slice(-2);
  const period = second - first;
  const regularFrom = cycleSeconds.find((time, cycle) => (cycleSeconds[cycle + 1] ?? 0) - time < 1.1 * period) ?? 0;
  const from = Math.floor(regularFrom - 1.5 * period);
  const { unfinished } = faulty.result.tasks;
  const note = ['Sent to a worker that lacks the input,', `and given back, every ${formatNumber(period)} s`];
  return {
    from,
    to: from + Math.round(8 * period),
    width: 230,
    notes: {
      unfinished: [label(from, unfinished, `Faulty: ${unfinished} tasks never finish`, { ...FAULTY, dx: 6, dy: -11 })],
      states: [label(from, TaskState.DONE, note, { ...FAULTY, dx: 6, dy: 10 })],
    },
  };
}

function lastWindow({ faulty: { result }, cycleSeconds }: LoopStory): Window {
  const to = result.makespanSeconds;
  const note = [`After ${cycleSeconds.length} cycles,`, `the verdict: ${result.verdict}`];
  return {
    from: Math.floor(to - 55),
    to,
    width: 110,
    notes: { unfinished: [], states: [label(to, TaskState.DONE, note, { ...FAULTY, align: 'right', dy: 10 })] },
  };
}

function verticalEncoding({ task, faulty }: LoopStory, measure: Measure, isLeftmost: boolean): object {
  const bare = isLeftmost
    ? { minExtent: 128, maxExtent: 128 }
    : { title: null, labels: false, ticks: false, domain: false };
  if (measure === 'unfinished') {
    return {
      scale: { type: 'symlog', domain: [0, 1.5 * faulty.result.tasks.total], nice: false },
      axis: {
        title: ['Unfinished tasks', '(log scale)'],
        titleX: -50,
        values: UNFINISHED_TICKS,
        tickCount: UNFINISHED_TICKS.length,
        ...bare,
      },
    };
  }
  const names = JSON.stringify(SHOWN_STATES.map((state) => TaskState[state]));
  return {
    scale: { domain: [TaskState.WAITING - 0.4, TaskState.DONE + 0.4], nice: false, zero: false },
    axis: {
      title: `State of task ${task}`,
      values: SHOWN_STATES,
      tickCount: SHOWN_STATES.length,
      labelExpr: `${names}[datum.value - ${TaskState.WAITING}]`,
      ...bare,
    },
  };
}

function panel(story: LoopStory, measure: Measure, { from, to, width, notes }: Window): object {
  const values = VARIANTS.filter((variant) => story[variant].result.makespanSeconds > from).flatMap((variant) => {
    const until = Math.min(to, story[variant].result.makespanSeconds);
    return stepsWithin(story[variant][measure], from, until).map((step) => ({ ...step, variant }));
  });
  const isLowest = measure === 'states';
  const x = {
    scale: { domain: [from, to], nice: false, zero: false },
    axis: {
      title: isLowest ? 'Simulated time (s)' : null,
      labels: isLowest,
      grid: false,
      tickCount: Math.ceil(width / 90),
      labelOverlap: false,
      labelFlush: false,
    },
  };
  const steps = variantSteps(values, x, verticalEncoding(story, measure, from === 0), false);
  return { width, height: measure === 'states' ? 190 : 170, layer: [steps, ...notes[measure]] };
}

export function stuckLoopChart(story: LoopStory): TopLevelSpec {
  const windows = [startWindow(story), firstCyclesWindow(story), lastWindow(story)];
  const { tasks, seed } = story.faulty.result;
  const notes = [
    `A reduction of ${tasks.total} tasks with TaskVine's bug (cctools issue 4038) and without it, at seed ${seed}.`,
    'The time axis is broken: the start, the first cycles, and the last.',
  ];
  return titled('A leak on a worker that looks healthy sends tasks round for ever', notes, {
    bounds: 'flush',
    columns: windows.length,
    spacing: { row: 22, column: 22 },
    concat: (['unfinished', 'states'] as const).flatMap((measure) =>
      windows.map((each) => panel(story, measure, each)),
    ),
  });
}
