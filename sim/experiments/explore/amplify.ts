import type { TaskId } from '../../../src/protocol/ids.js';
import { valueAt } from '../../input/data-document.js';
import type { TaskRange } from '../../scenario/workload/catalog.js';
import type { RunResult } from '../../verdict/result.js';
import type { EventCounts } from './baseline.js';
import type { Failure } from './failure.js';
import type { Amounts, GrowthWatch } from './growth.js';
import type { DrawnKind } from './schedule/draw-schedule.js';
import { kindsFor } from './schedule/draw-schedule.js';
import { drawLongFaults } from './schedule/recurring-faults.js';
import type { Draft } from './shrink/draft.js';
import { namesIn } from './shrink/draft.js';
import { sourceRanges, tasksIn } from './shrink/list-tasks.js';
import type { Trial } from './trial.js';
import { followingCopy, inEpisode, isTiedToTask } from './vary/repeat-faults.js';
import type { ShapedScenario, Shapes } from './vary/shapes.js';

/** A trial that has been run. */
export interface Tried {
  readonly trial: Trial;
  readonly result: RunResult;
  readonly endUs: number;
  readonly growth: GrowthWatch;
  readonly failures: readonly Failure[];
}

interface Bench<Run extends Tried> {
  /** Of the search. A mutated trial has its parent's. */
  readonly seed: number;
  readonly shapes: Shapes;
  readonly kinds: readonly DrawnKind[];
  /** Undefined if the scenario does not allow the trial. */
  run(trial: Trial): Run | undefined;
  /** Of the run that is being looked into. */
  countEvents(): EventCounts;
}

/** If each of so many copies leaves something behind, the scheduler is worth a run in which that would be a leak. */
const PROBING_COPIES = 8;
const EXCESS_OF_A_LEAK = 80;
const LEAST_TASKS_OF_A_LEAK = 200;
const MOST_TASKS = 5000;
const MOST_REPEATED_FAULTS = 6;
const STRETCH = 4;
/** One run does not show work that grows, or a leak that needs no fault. */
const SEEDS_PER_BLIND_REPEAT = 16;
/** Looking into each faint sign of growth in a large run would slow the search of a scheduler that has many. */
const SEEDS_PER_LOOK_AT_TASKS = 4;

/** The positions of the sources that hold these tasks and all that they wait for, and how many tasks those have. */
function sourcesFor(
  names: readonly string[],
  { document, space }: ShapedScenario,
): { sources: number[]; tasks: number } {
  const { workload } = space.scenario;
  const ranges = sourceRanges(document as Draft, workload);
  const sourceOf = (task: TaskId): number =>
    ranges.findIndex(({ first, count }) => task >= first && task < first + count);
  const sources = new Set(names.map((name) => sourceOf(workload.findTask(name) ?? 0)));
  for (const source of sources) {
    for (const task of tasksIn(ranges[source] as TaskRange)) {
      for (const { first } of workload.spec(task).after) {
        sources.add(sourceOf(first));
      }
    }
  }
  const kept = [...ranges.keys()].filter((source) => sources.has(source) || ranges[source]?.count === 0);
  return { sources: kept, tasks: kept.reduce((sum, source) => sum + (ranges[source] as TaskRange).count, 0) };
}

/** Runs a few copies, and then, if each leaves something behind, as many as it takes to show a leak or a decay. */
function multiply<Run extends Tried>(
  trialOf: (copies: number) => Trial,
  tasks: number,
  healthy: Amounts,
  bench: Bench<Run>,
): Run | undefined {
  const probe = trialOf(PROBING_COPIES);
  const growth = bench.run(probe)?.growth;
  const excess = growth?.excessOver(healthy) ?? 0;
  const leaks = excess >= PROBING_COPIES - 1;
  // Any manager that remembers how tasks ended has more to read at each restart.
  const restarts = probe.faults.some(({ kind, worker }) => kind === 'crash' && worker === 'manager');
  const rising = (restarts ? undefined : growth?.risingWork()) ?? new Map<string, number>();
  const enough = EXCESS_OF_A_LEAK * (leaks ? PROBING_COPIES / excess : 1);
  const copies = Math.ceil(Math.max(enough, LEAST_TASKS_OF_A_LEAK / tasks));
  return (leaks || rising.size > 0) && copies * tasks <= MOST_TASKS
    ? priced(bench.run(trialOf(copies)), rising, bench)
    : undefined;
}

/** Repeats the faults that are tied to tasks, on copies of those tasks alone. */
function repeatTasks<Run extends Tried>({ trial, growth }: Tried, bench: Bench<Run>): Run | undefined {
  const shaped = bench.shapes.get(trial.shape) as ShapedScenario;
  const healthy = shaped.space.baseline.finalSizes;
  const faults = trial.faults.filter(isTiedToTask);
  if (bench.seed % SEEDS_PER_LOOK_AT_TASKS !== 0 || faults.length === 0 || growth.excessOver(healthy) === 0) {
    return undefined;
  }
  const names = faults.flatMap((fault) => namesIn([fault.task ?? [], valueAt(fault, ['on', 'task']) ?? []].flat()));
  const { sources, tasks } = sourcesFor(names, shaped);
  const trialOf = (copies: number): Trial => ({
    seed: trial.seed,
    shape: { ...trial.shape, copies, sources },
    faults: Array.from({ length: copies }, (_, copy) => faults.map((fault) => followingCopy(fault, copy))).flat(),
  });
  return multiply(trialOf, tasks, healthy, bench);
}

/** A miniature is small enough to be repeated whole, with all its faults. */
function repeatEpisode<Run extends Tried>({ trial, growth, endUs, result }: Tried, bench: Bench<Run>): Run | undefined {
  const { scenario, baseline } = (bench.shapes.get(trial.shape) as ShapedScenario).space;
  const healthy = baseline.finalSizes;
  const isWorthIt = growth.excessOver(healthy) > 0 || (growth.isMetered && bench.seed % SEEDS_PER_BLIND_REPEAT === 0);
  if (!isWorthIt || result.tasks.unfinished > 0 || trial.faults.length > MOST_REPEATED_FAULTS) {
    return undefined;
  }
  const periodUs = Number((2 * (endUs + 2 * scenario.scheduler.heartbeat.timeoutUs)).toPrecision(2));
  const episode = { periodUs, events: bench.countEvents() };
  const trialOf = (copies: number): Trial => ({
    seed: trial.seed,
    shape: { ...trial.shape, copies, periodUs },
    faults: Array.from({ length: copies }, (_, copy) =>
      trial.faults.map((fault) => inEpisode(fault, copy, episode)),
    ).flat(),
  });
  return multiply(trialOf, scenario.workload.taskCount, healthy, bench);
}

/** If work for each task has gone on rising in a longer run, gives that work a cost, without which it is no decay. */
function priced<Run extends Tried>(
  longer: Run | undefined,
  earlier: ReadonlyMap<string, number>,
  bench: Bench<Run>,
): Run | undefined {
  if (longer === undefined || longer.failures.some(isGrowth)) {
    return longer;
  }
  const { variation, miniature } = longer.trial.shape;
  const { scenario, baseline } = (bench.shapes.get({ variation, miniature }) as ShapedScenario).space;
  const [label, steps = 0] =
    [...longer.growth.risingWork()].find(
      ([each, last]) => last >= 2 * (earlier.get(each) ?? Infinity) && !scenario.costs.steps.has(each),
    ) ?? [];
  // In the end the manager is busy for half of the time, and so still keeps up.
  const eachUs = Number((baseline.lengthUs / scenario.workload.taskCount / 2 / steps).toPrecision(2));
  return label === undefined
    ? longer
    : bench.run({ ...longer.trial, shape: { ...longer.trial.shape, stepCost: { label, eachUs } } });
}

function stretch<Run extends Tried>({ trial, growth }: Tried, bench: Bench<Run>): Run | undefined {
  const rising = growth.risingWork();
  if (rising.size === 0 && growth.excessOver(bench.shapes.asWritten.space.baseline.finalSizes) < PROBING_COPIES) {
    return undefined;
  }
  const shape = { ...trial.shape, copies: STRETCH * (trial.shape.copies as number) };
  const space = bench.shapes.get(shape)?.space;
  const faults = space && drawLongFaults(space, kindsFor(space, bench.kinds), trial.seed, shape, STRETCH);
  return priced(faults && bench.run({ ...trial, shape, faults }), rising, bench);
}

export function isGrowth({ kind }: Failure): boolean {
  return kind === 'leak' || kind === 'decay';
}

/** A leak or a decay shows only over many tasks. Where a run has the first signs of one, this makes a run that would show it. */
export function amplify<Run extends Tried>(tried: Tried, bench: Bench<Run>): Run | undefined {
  const { copies, miniature, periodUs, sources } = tried.trial.shape;
  if (copies === undefined) {
    return miniature === true ? repeatEpisode(tried, bench) : repeatTasks(tried, bench);
  }
  // A saved trial may be the outcome of this already.
  return (periodUs ?? sources) === undefined && tried.trial.shape.stepCost === undefined
    ? stretch(tried, bench)
    : undefined;
}
