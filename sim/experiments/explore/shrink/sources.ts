import type { TaskId } from '../../../../src/protocol/ids.js';
import { type DataObject, type DataPath, isDataObject, valueAt } from '../../../input/data-document.js';
import type { Quantity } from '../../../input/units.js';
import type { TaskRange } from '../../../scenario/workload/catalog.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import { writeSize, writeTime } from './amounts.js';
import { type Draft, lengthOf, withValue } from './draft.js';
import { isGenerated, isListable, kindOf, sourceRanges, tasksIn, withListedTasks } from './list-tasks.js';
import { reduceCount, reduceList } from './reduce.js';
import type { Search } from './search.js';
import { listedTasks } from './tasks.js';

const COUNT_KEYS: readonly string[] = ['count', 'size', 'leaves', 'loopWorkers', 'jobs', 'tasks'];
const RANDOM_SHAPES: readonly string[] = ['uniform', 'exponential', 'lognormal', 'poisson'];
/** These show only over many tasks, so no short list can come of them. */
const TREND_KINDS: readonly unknown[] = ['decay', 'leak', 'starvation'];
/** A list of this many tasks is still easier to follow than the source that it came from. */
const MOST_READABLE_TASKS = 12;

export function removeSources(search: Search): void {
  const { draft } = search;
  reduceList(draft.workload, (workload) => search.attempt({ ...draft, workload }));
}

/** The keys of each generated source, and of each step of a computation. */
function generatorPaths(draft: Draft): DataPath[] {
  return draft.workload.flatMap((source, position) => {
    const path = ['workload', position, kindOf(source)];
    const steps = (valueAt(draft, [...path, 'steps']) ?? []) as readonly unknown[];
    return isGenerated(source) ? [path, ...steps.map((_, step) => [...path, 'steps', step])] : [];
  });
}

/** Makes generated sources shorter. Bags that are paired one to one must change together. */
export function lowerCounts(search: Search): void {
  const paths = generatorPaths(search.draft).flatMap((path) => COUNT_KEYS.map((key) => [...path, key]));
  for (const path of paths) {
    const { draft } = search;
    const count = valueAt(draft, path);
    if (typeof count !== 'number') {
      continue;
    }
    const isPaired = /"(?:after|input)Each"/.test(JSON.stringify(draft.workload));
    const together = isPaired ? paths.filter((other) => other[2] === 'bag' && valueAt(draft, other) === count) : [];
    reduceCount(count, (fewer) =>
      search.attempt([path, ...together].reduce((edited, each) => withValue(edited, each, fewer), draft)),
    );
  }
}

/** Lists the tasks, and lets `reduce` work on the list. Goes back if that leaves more to read than before. */
export function whileListed(search: Search, reduce: () => void): void {
  const before = search.best;
  const { draft, scenario } = before;
  const { workload } = scenario;
  if (TREND_KINDS.includes(search.best.failure?.kind) && draft.workload.some(isGenerated)) {
    return;
  }
  if (isListable(workload) && !search.isOver) {
    const entries = workload.plans.length > 0 ? search.entries() : [];
    const isPlain = (source: DataObject): boolean =>
      kindOf(source) === 'reduction' || (kindOf(source) === 'bag' && !valueAt(source, ['bag', 'throttle']));
    const choices = [(source: DataObject): boolean => kindOf(source) !== 'computations', isPlain, (): boolean => false];
    choices.some((isWanted) => search.attempt(withListedTasks(draft, workload, isWanted, entries)));
  }
  reduce();
  const isLong = listedTasks(search.draft).length > MOST_READABLE_TASKS;
  if (isLong && lengthOf(search.draft.workload) > lengthOf(draft.workload) && draft.workload.some(isGenerated)) {
    search.best = before;
  }
}

function isRandom(value: unknown): boolean {
  return isDataObject(value) && RANDOM_SHAPES.some((shape) => value[shape] !== undefined);
}

/** What each key that takes a distribution came to for a task. */
const DRAWS: Readonly<Record<string, (workload: Workload, task: TaskId) => Quantity>> = {
  duration: (workload, task) => writeTime(workload.durationUs(task)),
  cores: (workload, task) => workload.spec(task).cores,
  memory: (workload, task) => writeSize(workload.spec(task).memoryBytes),
  disk: (workload, task) => writeSize(workload.spec(task).diskBytes),
  'output.size': (workload, task) => writeSize(workload.spec(task).outputs[0]?.bytes ?? 0),
};

/** The tasks that the keys at this path make, in the order of their draws. */
function tasksMadeAt([, position, , , step]: DataPath, draft: Draft, workload: Workload): TaskId[] {
  const range = sourceRanges(draft, workload)[Number(position)] as TaskRange;
  const plan = workload.plans.find(({ first }) => first === range.first);
  if (plan?.kind !== 'computations') {
    return tasksIn(range);
  }
  return plan.computations.flatMap(({ steps }) => tasksIn(steps[Number(step)] ?? { first: 0, count: 0 }));
}

/** In the sources that stay generated, replaces each distribution with one value, or else with those it drew. */
export function fixDraws(search: Search): void {
  for (const path of generatorPaths(search.draft)) {
    for (const [key, drawOf] of Object.entries(DRAWS)) {
      const { draft, scenario } = search.best;
      const keyPath = [...path, ...key.split('.')];
      if (isRandom(valueAt(draft, keyPath))) {
        const drawn = tasksMadeAt(path, draft, scenario.workload).map((task) => drawOf(scenario.workload, task));
        const cycles = [2, 8, drawn.length].map((length) => ({ cycle: drawn.slice(0, length) }));
        search.attemptAny([...drawn.slice(0, 3), ...cycles].map((value) => withValue(draft, keyPath, value)));
      }
    }
    const { draft, scenario } = search.best;
    if (isRandom(valueAt(draft, [...path, 'arrivals']))) {
      const timesUs = tasksMadeAt(path, draft, scenario.workload).map((task) => scenario.workload.submitUs(task));
      const every = writeTime(Math.round(((timesUs.at(-1) ?? 0) - (timesUs[0] ?? 0)) / timesUs.length));
      search.attemptAny([undefined, { every }].map((value) => withValue(draft, [...path, 'arrivals'], value)));
    }
  }
}
