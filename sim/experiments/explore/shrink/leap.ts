import type { DataObject } from '../../../input/data-document.js';
import { type Draft, namesIn } from './draft.js';
import type { Search } from './search.js';
import { keepingTasks, listedTasks, parentFinder } from './tasks.js';
import { withFewWorkers } from './workers.js';

const SMALL_TASK_COUNTS: readonly number[] = [2, 3, 5];
const SMALL_WORKER_COUNTS: readonly number[] = [1, 2, 3];
const MOST_SUSPECTS = 2;
const LARGEST_FAMILY = 16;

/** A task and its nearest ancestors. */
function familyOf(task: string, tasks: readonly DataObject[]): string[] {
  const parentsOf = parentFinder(tasks);
  const family = new Set([task]);
  for (const member of family) {
    for (const parent of parentsOf(member).slice(0, LARGEST_FAMILY - family.size)) {
      family.add(parent);
    }
  }
  return [...family];
}

function withOneCoreEach(draft: Draft): Draft {
  const workers = draft.cluster.workers.map((group) => ({ ...group, cores: 1 }));
  return { ...draft, cluster: { ...draft.cluster, workers } };
}

/**
 * A failure that needs a full cluster, or two tasks on one worker, lets neither a task nor a worker go alone.
 * So this tries a few tasks on a few workers, all in one step.
 */
export function leapToSmall(search: Search): void {
  const { draft, scenario } = search.best;
  const tasks = listedTasks(draft);
  const ids = tasks.flatMap(({ id }) => namesIn(id));
  if (ids.length <= Math.max(...SMALL_TASK_COUNTS)) {
    return;
  }
  const suspects = [...(search.best.failure?.tasks.slice(0, MOST_SUSPECTS) ?? []), ...ids.slice(-1)];
  const selections = [
    ...suspects.map((task) => familyOf(task, tasks)),
    ...SMALL_TASK_COUNTS.flatMap((count) => [ids.slice(0, count), ids.slice(-count)]),
  ];
  const candidates = selections
    .filter((selection) => selection.length < ids.length)
    .map((selection) => keepingTasks(draft, selection))
    .flatMap((few) => [...SMALL_WORKER_COUNTS.map((count) => withFewWorkers(few, scenario, count)), few]);
  search.attemptAny([...candidates, ...candidates.map(withOneCoreEach)]);
}
