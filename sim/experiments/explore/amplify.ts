import type { TaskId } from '../../../src/protocol/ids.js';
import type { DataObject } from '../../input/data-document.js';
import { valueAt } from '../../input/data-document.js';
import type { TaskRange } from '../../scenario/workload/catalog.js';
import type { Failure } from './failure.js';
import type { GrowthWatch } from './growth.js';
import { isForGood } from './guide/mutate.js';
import type { FaultKeys } from './schedule/aim.js';
import { EVENTS_WITH_WORKER } from './schedule/aim.js';
import type { DrawnKind } from './schedule/draw-schedule.js';
import { kindsFor } from './schedule/draw-schedule.js';
import { drawRecurringFaults } from './schedule/recurring-faults.js';
import type { Draft } from './shrink/draft.js';
import { namesIn } from './shrink/draft.js';
import { sourceRanges, tasksIn } from './shrink/list-tasks.js';
import type { Trial } from './trial.js';
import { prefixOfCopy } from './vary/repeat.js';
import type { ShapedScenario, Shapes } from './vary/shapes.js';
import { withEdited } from './vary/source-keys.js';

/** A trial that has been run. */
export interface Tried {
  readonly trial: Trial;
  readonly growth: GrowthWatch;
  readonly failures: readonly Failure[];
}

interface Bench<Run extends Tried> {
  readonly shapes: Shapes;
  readonly kinds: readonly DrawnKind[];
  /** Undefined if the scenario does not allow the trial. */
  run(trial: Trial): Run | undefined;
}

/** If each of so many copies leaves something behind, the scheduler is worth a run in which that would be a leak. */
const PROBING_COPIES = 6;
const EXCESS_OF_A_LEAK = 80;
const LEAST_TASKS_OF_A_LEAK = 200;
const MOST_TASKS = 5000;
const STRETCH = 4;

/** Of a fault that follows one task wherever and whenever it runs, and that ends. */
function isTiedToTask(fault: FaultKeys): boolean {
  const task = fault.on === undefined && fault.at === undefined ? fault.task : valueAt(fault, ['on', 'task']);
  return task !== undefined && !isForGood(fault);
}

function copyOfFault(fault: FaultKeys, copy: number): FaultKeys {
  const renamed = (keys: DataObject): DataObject => withEdited(keys, ['task'], (task) => prefixOfCopy(copy) + task);
  const on = fault.on as DataObject | undefined;
  const follows = EVENTS_WITH_WORKER.has(String(on?.event)) && fault.worker !== 'manager' && fault.nth === undefined;
  const aimed = follows ? withEdited(fault, ['worker', 'link'], () => 'trigger') : fault;
  return withEdited(renamed(aimed), ['on'], () => renamed(on as DataObject));
}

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

/** Repeats the faults that are tied to tasks, on as many copies of those tasks as it takes to show a leak. */
function repeatFaults<Run extends Tried>({ trial, growth }: Tried, bench: Bench<Run>): Run | undefined {
  const shaped = bench.shapes.get(trial.shape) as ShapedScenario;
  const healthy = shaped.space.baseline.finalSizes;
  const faults = trial.faults.filter(isTiedToTask);
  if (faults.length === 0 || growth.excessOver(healthy) === 0) {
    return undefined;
  }
  const names = faults.flatMap((fault) => namesIn([fault.task ?? [], valueAt(fault, ['on', 'task']) ?? []].flat()));
  const { sources, tasks } = sourcesFor(names, shaped);
  const runCopies = (copies: number): Run | undefined =>
    bench.run({
      seed: trial.seed,
      shape: { ...trial.shape, copies, sources },
      faults: Array.from({ length: copies }, (_, copy) => faults.map((fault) => copyOfFault(fault, copy))).flat(),
    });
  const excess = runCopies(PROBING_COPIES)?.growth.excessOver(healthy) ?? 0;
  if (excess < PROBING_COPIES - 1) {
    return undefined;
  }
  const copies = Math.ceil(Math.max((EXCESS_OF_A_LEAK * PROBING_COPIES) / excess, LEAST_TASKS_OF_A_LEAK / tasks));
  return copies * tasks > MOST_TASKS ? undefined : runCopies(copies);
}

/** Makes a long run longer. If its work for each task then goes on rising, gives that work a cost, without which it is no decay. */
function stretch<Run extends Tried>({ trial, growth }: Tried, bench: Bench<Run>): Run | undefined {
  const { scenario, baseline } = bench.shapes.asWritten.space;
  const rising = growth.risingWork();
  if (rising.size === 0 && growth.excessOver(baseline.finalSizes) < PROBING_COPIES) {
    return undefined;
  }
  const shape = { copies: STRETCH * (trial.shape.copies as number) };
  const space = bench.shapes.get(shape)?.space;
  const faults = space && drawRecurringFaults(space, kindsFor(space, bench.kinds), trial.seed, STRETCH);
  const longer = faults && bench.run({ ...trial, shape, faults });
  const [label, steps = 0] =
    [...(longer?.growth.risingWork() ?? [])].find(
      ([each, last]) => last >= 2 * (rising.get(each) ?? Infinity) && !scenario.costs.steps.has(each),
    ) ?? [];
  if (longer === undefined || label === undefined || longer.failures.some(isGrowth)) {
    return longer;
  }
  // In the end the manager is busy for half of the time, and so still keeps up.
  const eachUs = Number((baseline.lengthUs / scenario.workload.taskCount / 2 / steps).toPrecision(2));
  return bench.run({ ...longer.trial, shape: { ...shape, stepCost: { label, eachUs } } });
}

export function isGrowth({ kind }: Failure): boolean {
  return kind === 'leak' || kind === 'decay';
}

/** A leak or a decay shows only over many tasks. Where a run has the first signs of one, this makes a run that would show it. */
export function amplify<Run extends Tried>(tried: Tried, bench: Bench<Run>): Run | undefined {
  return tried.trial.shape.copies === undefined ? repeatFaults(tried, bench) : stretch(tried, bench);
}
