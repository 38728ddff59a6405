import { type DataObject, isDataObject } from '../../../input/data-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { type Draft, faultsOf, namesIn, without } from './draft.js';
import { reduceList } from './reduce.js';
import type { Search } from './search.js';
import { lowerCounts } from './sources.js';
import { removeTasks } from './tasks.js';

const HOST_KEYS: readonly string[] = ['worker', 'link', 'hosts', 'from', 'to'];
/** So many workers or tasks are easy to follow. */
const FEW = 3;

interface Worker {
  readonly name: string;
  /** Its position in `cluster.workers`. */
  readonly group: number;
}

/** The new name of each worker, or undefined for one that is gone. */
type Renaming = ReadonlyMap<string, string | undefined>;

function sizeOf({ count = 1, elastic }: DataObject): number {
  return Number(isDataObject(elastic) ? (elastic.max ?? count) : count);
}

function resized(keys: DataObject, count: number): DataObject {
  const { elastic } = keys;
  if (!isDataObject(elastic)) {
    return { ...keys, count };
  }
  return { ...keys, count, elastic: { ...without(elastic, 'max'), min: Math.min(Number(elastic.min ?? 0), count) } };
}

function workersOf(draft: Draft, { cluster }: Scenario): Worker[] {
  const groups = draft.cluster.workers.flatMap((keys, group) => new Array<number>(sizeOf(keys)).fill(group));
  return groups.map((group, worker) => ({ name: cluster.workers[worker]?.name as string, group }));
}

/** Undefined if no host is left. */
function renameHosts(value: unknown, renaming: Renaming): string | string[] | undefined {
  const names = namesIn(value).flatMap((name) => (renaming.has(name) ? (renaming.get(name) ?? []) : name));
  return names.length > 1 ? names : names[0];
}

/** Undefined if the fault, or its trigger, has lost all the hosts under one of its keys. */
function renameIn(keys: DataObject, renaming: Renaming): DataObject | undefined {
  const renamed = Object.entries(keys).map(([key, value]): [string, unknown] => {
    if (key === 'on' && isDataObject(value)) {
      return [key, renameIn(value, renaming)];
    }
    if (key === 'between' && Array.isArray(value)) {
      const ends = value.map((end) => renameHosts(end, renaming));
      return [key, ends.includes(undefined) ? undefined : ends];
    }
    return [key, HOST_KEYS.includes(key) ? renameHosts(value, renaming) : value];
  });
  return renamed.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(renamed);
}

/** Workers are numbered by their order, so those that stay get new names, which the faults follow. */
function withWorkers(draft: Draft, all: readonly Worker[], kept: readonly Worker[]): Draft {
  const renaming = new Map<string, string | undefined>(all.map(({ name }) => [name, undefined]));
  const nextNumbers = new Map<unknown, number>();
  for (const { name, group } of kept) {
    const prefix = String(draft.cluster.workers[group]?.name ?? 'node');
    const number = nextNumbers.get(prefix) ?? 0;
    nextNumbers.set(prefix, number + 1);
    renaming.set(name, `${prefix}${number}`);
  }
  const workers = draft.cluster.workers
    .map((keys, position) => resized(keys, kept.filter(({ group }) => group === position).length))
    .filter((keys) => sizeOf(keys) > 0);
  const faults = faultsOf(draft)
    .map((fault) => renameIn(fault, renaming))
    .filter((fault) => fault !== undefined);
  return { ...draft, cluster: { ...draft.cluster, workers }, faults };
}

/** Keeps this many workers, first of all those that faults name. */
export function withFewWorkers(draft: Draft, scenario: Scenario, count: number): Draft {
  const all = workersOf(draft, scenario);
  const faultsText = JSON.stringify(faultsOf(draft));
  const named = all.filter(({ name }) => faultsText.includes(JSON.stringify(name)));
  const kept = new Set([...new Set([...named, ...all])].slice(0, count));
  return withWorkers(
    draft,
    all,
    all.filter((worker) => kept.has(worker)),
  );
}

export function removeWorkers(search: Search): void {
  const { draft, scenario } = search.best;
  const all = workersOf(draft, scenario);
  reduceList(all, (kept) => kept.length > 0 && search.attempt(withWorkers(draft, all, kept)));
}

/** A copy of each kind of worker, which no fault names. They may join late, once the failure has shown. */
export function withSpareWorkers(draft: Draft, joinAt: unknown): Draft {
  const spares = draft.cluster.workers.map((group) => ({
    ...without(group, 'elastic'),
    count: sizeOf(group),
    name: 'spare',
    joinAt,
  }));
  return { ...draft, cluster: { ...draft.cluster, workers: [...draft.cluster.workers, ...spares] } };
}

/** A bug that needs a worker's number also needs tasks to fill the workers before it, unless those join late. */
export function favourLastWorker(search: Search): void {
  const before = search.best;
  const { draft, scenario } = before;
  const { taskCount } = scenario.workload;
  const last = draft.cluster.workers.at(-1) as DataObject;
  if (scenario.cluster.workers.length <= FEW || taskCount <= FEW) {
    return;
  }
  const others = [...draft.cluster.workers.slice(0, -1), resized(last, sizeOf(last) - 1)];
  const workers = [...others.map((group) => ({ ...group, joinAt: '1min' })), resized(last, 1)];
  if (search.attempt({ ...draft, cluster: { ...draft.cluster, workers } })) {
    lowerCounts(search);
    removeTasks(search);
    search.best = search.best.scenario.workload.taskCount <= FEW ? search.best : before;
  }
}
