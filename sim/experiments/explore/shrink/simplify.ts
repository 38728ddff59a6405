import { type DataPath, isDataObject, valueAt } from '../../../input/data-document.js';
import type { Quantity } from '../../../input/units.js';
import { DURATION, type Measure, plainerAmounts, SIZE, TIME } from './amounts.js';
import { type Draft, tasksOf, withValue } from './draft.js';
import { reduceCount, reduceList } from './reduce.js';
import type { Reproduction, Search } from './search.js';

const TIME_KEYS = ['at', 'after', 'for', 'by', 'add', 'idle', 'failAfter', 'every'];
const MEASURES: ReadonlyMap<unknown, Measure> = new Map([
  ['duration', DURATION],
  ['mergeDuration', DURATION],
  ...[...TIME_KEYS, 'limit', 'cancelAt', 'joinAt', 'latency'].map((key): [string, Measure] => [key, TIME]),
  ...['size', 'outputSize', 'memory', 'disk'].map((key): [string, Measure] => [key, SIZE]),
]);
const COUNT_KEYS: readonly unknown[] = ['cores', 'gpus', 'nth', 'count', 'fails', 'throttle', 'factor'];
/** Without these a fault or a source would be another, or would hit far more. */
const KEPT_KEYS: readonly unknown[] = ['version', 'kind', 'type', 'nth', 'id', 'use', 'expect', 'workload', 'cluster'];
/** Their values are the user's choice of scheduler: they may go, but not change. */
const SETTINGS: readonly unknown[] = ['scheduler', 'costs', 'parts', 'limits'];
/** The items of a longer list are not edited one by one. */
const MOST_EDITED_ITEMS = 24;

function missedFaults({ reference }: Reproduction): number {
  return reference?.faults.filter(({ fired }) => fired === 0).length ?? 0;
}

/** A user's invariant may break under the shipped scheduler too, and a case without the user's code would test nothing. */
function runsUsersCode({ scenario: { parts, system } }: Reproduction): boolean {
  return system !== undefined || Object.values(parts).some(({ origin }) => origin !== 'bundled');
}

/** Undefined removes the key. A change is no help if a correct scheduler would then miss a fault. */
function attemptValue(search: Search, path: DataPath, value: unknown): boolean {
  const allowed = missedFaults(search.best);
  const edited = withValue(search.draft, path, value);
  const needsUsersCode = runsUsersCode(search.best);
  const isWanted = (next: Reproduction): boolean =>
    missedFaults(next) <= allowed && runsUsersCode(next) === needsUsersCode;
  return !search.isOver && search.attempt(edited, isWanted);
}

function simplifyAmount(search: Search, path: DataPath, value: Quantity): void {
  const key = path.at(-1);
  const isCount = key === 'size' && (path.includes('batches') || path.includes('racks'));
  const measure = isCount ? undefined : MEASURES.get(key);
  if (COUNT_KEYS.includes(key) && Number.isInteger(value)) {
    reduceCount(Number(value), (count) => attemptValue(search, path, count));
  } else if (measure !== undefined && !/^unlimited$/i.test(String(value))) {
    plainerAmounts(measure.read(value), measure).some((amount) => attemptValue(search, path, measure.write(amount)));
  }
}

/** What one value of a distribution could be. */
function samplesOf(value: unknown): unknown[] {
  const shapes = ['cycle', 'uniform', 'exponential'].map((shape) => valueAt(value, [shape]) ?? []);
  return [...shapes, valueAt(value, ['lognormal', 'median']) ?? []].flat().slice(0, 3);
}

function simplifyList(search: Search, path: DataPath, items: readonly unknown[]): void {
  // Other passes remove faults, sources, tasks and workers, with all that names them.
  if (!['faults', 'workload', 'tasks', 'workers'].includes(String(path.at(-1)))) {
    reduceList(items, (kept) => kept.length > 0 && attemptValue(search, path, kept));
  }
  const { length } = valueAt(search.draft, path) as readonly unknown[];
  for (let index = 0; index < (length > MOST_EDITED_ITEMS ? 0 : length); index++) {
    simplifyWithin(search, [...path, index]);
  }
}

function simplifyWithin(search: Search, path: DataPath): void {
  const value = valueAt(search.draft, path);
  if (Array.isArray(value)) {
    simplifyList(search, path, value);
  } else if (samplesOf(value).some((sample) => attemptValue(search, path, sample))) {
    simplifyWithin(search, path);
  } else if (isDataObject(value)) {
    for (const key of Object.keys(value)) {
      const isKept = KEPT_KEYS.includes(key) || path[0] === 'expect' || (path[0] === 'faults' && key === 'count');
      if (isKept || !attemptValue(search, [...path, key], undefined)) {
        simplifyWithin(search, [...path, key]);
      }
    }
  } else if (!SETTINGS.includes(path[0]) && !(path[0] === 'workload' && path.at(-1) === 'after')) {
    simplifyAmount(search, path, value as Quantity);
  }
}

/** Removes a key from all the listed tasks at once, or gives them all one duration. */
export function simplifyTasksTogether(search: Search): void {
  const tasks = search.draft.workload.flatMap((source, position) =>
    tasksOf(source).map((keys, index) => ({ keys, path: ['workload', position, 'tasks', index] })),
  );
  const withEach = (key: string, value: unknown): Draft => ({
    ...search.draft,
    workload: search.draft.workload.map((source) =>
      source.tasks === undefined
        ? source
        : { ...source, tasks: tasksOf(source).map((task) => withValue(task, [key], value)) },
    ),
  });
  const keys = new Set(tasks.flatMap((task) => Object.keys(task.keys)));
  // An output can go only after the inputs that name it.
  for (const key of new Set([...keys].filter((each) => each !== 'outputs').concat('outputs'))) {
    if (tasks.length > 1 && keys.has(key) && key !== 'id') {
      const values = key === 'duration' ? ['10s', '1s', tasks.at(-1)?.keys.duration] : [undefined];
      search.attemptAny(values.map((value) => withEach(key, value)));
    }
  }
}

/** Removes each key that does not matter, and rounds or lowers each value that does. */
export function simplify(search: Search): void {
  simplifyWithin(search, []);
}
