import { type DataObject, isDataObject } from '../../../input/data-document.js';
import { compact, type Draft, faultsOf, lengthOf, namesIn, tasksOf, without } from './draft.js';
import { isGenerated, kindOf, sourceName } from './list-tasks.js';
import { reduceList } from './reduce.js';
import type { Search } from './search.js';

const TASK_LINKS: readonly string[] = ['after', 'afterFailure', 'afterEnd'];
const LEAST_FOLDED = 4;

export function listedTasks(draft: Draft): DataObject[] {
  return draft.workload.flatMap(tasksOf);
}

function fileNames(files: unknown): string[] {
  return ((files ?? []) as readonly DataObject[]).map(({ name }) => String(name));
}

/** Gives the tasks that one waits for, or whose outputs it reads. */
export function parentFinder(tasks: readonly DataObject[]): (id: string) => string[] {
  const byId = new Map(tasks.map((task) => [String(task.id), task]));
  const producers = new Map(tasks.flatMap(({ id, outputs }) => fileNames(outputs).map((file) => [file, String(id)])));
  return (id: string): string[] => {
    const task = byId.get(id) ?? {};
    const read = namesIn(task.inputs).flatMap((file) => producers.get(file) ?? []);
    return [...read, ...TASK_LINKS.flatMap((key) => namesIn(task[key]))];
  };
}

function taskNamedBy(fault: DataObject): unknown {
  return fault.task ?? (isDataObject(fault.on) ? fault.on.task : undefined);
}

/** Removes listed tasks, and whatever names them or their outputs. Declared files that no list reads go too. */
function withoutTasks(draft: Draft, dropped: readonly DataObject[]): Draft {
  const gone = new Set(dropped.map(({ id }) => String(id)));
  const goneFiles = new Set(dropped.flatMap(({ outputs }) => fileNames(outputs)));
  const isKept = ({ id }: DataObject): boolean => !gone.has(String(id));
  const isEmptied = (source: DataObject): boolean => kindOf(source) === 'tasks' && !tasksOf(source).some(isKept);
  const goneSources = new Set(draft.workload.filter(isEmptied).flatMap((source) => namesIn(sourceName(source))));
  const unlinked = (keys: DataObject): DataObject => {
    const links = [...TASK_LINKS, 'inputs'].map((key) => {
      const lost = key === 'inputs' ? goneFiles : gone;
      return [key, namesIn(keys[key]).filter((name) => !lost.has(name) && !goneSources.has(name))];
    });
    return compact({ ...keys, ...Object.fromEntries(links) });
  };
  const workload = draft.workload
    .filter((source) => !isEmptied(source))
    .map((source) => {
      const kind = kindOf(source);
      if (kind === 'tasks') {
        return { ...source, tasks: tasksOf(source).filter(isKept).map(unlinked) };
      }
      return isGenerated(source) ? { [kind]: unlinked(source[kind] as DataObject) } : source;
    });
  const faults = faultsOf(draft).filter((fault) => !namesIn(taskNamedBy(fault)).some((task) => gone.has(task)));
  return withoutUnreadFiles({ ...draft, workload, faults });
}

function withoutUnreadFiles(draft: Draft): Draft {
  const generators = draft.workload.filter(isGenerated).map((source) => source[kindOf(source)] as DataObject);
  const read = new Set([...listedTasks(draft), ...generators].flatMap(({ inputs }) => namesIn(inputs)));
  const workload = draft.workload.flatMap((source) => {
    const files = (source.files as readonly DataObject[] | undefined)?.filter(({ name }) => read.has(String(name)));
    if (files === undefined) {
      return [source];
    }
    return files.length === 0 ? [] : [{ files }];
  });
  return { ...draft, workload };
}

/** Of the listed tasks, keeps only these and those that faults name. */
export function keepingTasks(draft: Draft, names: readonly string[]): Draft {
  const kept = new Set([...names, ...faultsOf(draft).flatMap((fault) => namesIn(taskNamedBy(fault)))]);
  const dropped = listedTasks(draft).filter(({ id }) => !kept.has(String(id)));
  return withoutTasks(draft, dropped);
}

export function removeTasks(search: Search): void {
  const { draft } = search;
  const all = listedTasks(draft);
  reduceList(all, (kept) => {
    const keptSet = new Set(kept);
    const dropped = all.filter((task) => !keptSet.has(task));
    return !search.isOver && search.attempt(withoutTasks(draft, dropped));
  });
}

/** Splits a list into runs of tasks that differ only in their ids. A task that something names stands alone. */
function runsOfEquals(tasks: readonly DataObject[], isNamed: (id: unknown) => boolean): DataObject[][] {
  const runs: DataObject[][] = [];
  let lastKey: string | undefined;
  for (const task of tasks) {
    const key = isNamed(task.id) ? undefined : JSON.stringify(without(task, 'id'));
    if (key === undefined || key !== lastKey) {
      runs.push([]);
    }
    runs.at(-1)?.push(task);
    lastKey = key;
  }
  return runs;
}

/** Where a failure needs many tasks but none in particular, writes them as bags. */
export function foldTasks(search: Search): void {
  const { draft } = search;
  const named = new Set([
    ...faultsOf(draft).flatMap((fault) => namesIn(taskNamedBy(fault))),
    ...listedTasks(draft).flatMap((task) => TASK_LINKS.flatMap((key) => namesIn(task[key]))),
  ]);
  let bagCount = 0;
  const workload = draft.workload.flatMap((source) => {
    const runs = runsOfEquals(tasksOf(source), (id) => named.has(String(id)));
    if (runs.every((run) => run.length < LEAST_FOLDED)) {
      return [source];
    }
    const sources: DataObject[] = [];
    for (const run of runs) {
      if (run.length >= LEAST_FOLDED) {
        bagCount += 1;
        sources.push({ bag: { name: `many${bagCount}`, count: run.length, ...without(run[0] as DataObject, 'id') } });
      } else {
        const earlier = sources.at(-1)?.tasks === undefined ? [] : tasksOf(sources.pop() as DataObject);
        sources.push({ tasks: [...earlier, ...run] });
      }
    }
    return sources;
  });
  if (lengthOf(workload) < lengthOf(draft.workload)) {
    search.attempt({ ...draft, workload });
  }
}

/** Joins neighbouring lists of tasks. */
export function joinLists(search: Search): void {
  const { draft } = search;
  const workload: DataObject[] = [];
  for (const source of draft.workload) {
    const joins = source.tasks !== undefined && workload.at(-1)?.tasks !== undefined;
    workload.push(joins ? { tasks: [...tasksOf(workload.pop() as DataObject), ...tasksOf(source)] } : source);
  }
  if (workload.length < draft.workload.length) {
    search.attempt({ ...draft, workload });
  }
}
