import type { TaskId } from '../../../src/protocol/ids.js';
import { resolveDependency } from '../../../src/protocol/task.js';
import { printable } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import type { BlockWorkload } from './block-workload.js';

const UNSEEN = 0;
const ON_PATH = 1;
const CLEARED = 2;
const MOST_SHOWN = 20;

/** A task on the search's path, and how far through its parents the search has come. */
interface Visit {
  readonly task: TaskId;
  dependency: number;
  parent: number;
}

/** Without one there can be no cycle, and a large bag need not be searched task by task. */
function hasForwardDependency(workload: BlockWorkload): boolean {
  return workload.blocks.some((block) =>
    block.specs.some(({ after }, index) => after.some(({ first, count }) => first + count > block.first + index)),
  );
}

/** A depth-first search with its own stack. Each task in the result waits for the next, and the last for the first. */
function findCycle(workload: BlockWorkload): TaskId[] | undefined {
  const marks = new Uint8Array(workload.taskCount);
  // How many tasks from each are known to be cleared, so that a range is walked once however many wait for it.
  const clearedFrom = new Int32Array(workload.taskCount);
  const path: Visit[] = [];
  const enter = (task: TaskId): void => {
    marks[task] = ON_PATH;
    path.push({ task, dependency: 0, parent: 0 });
  };

  for (let start = 0; start < workload.taskCount; start++) {
    if (marks[start] === UNSEEN) {
      enter(start);
    }
    for (let visit = path.at(-1); visit !== undefined; visit = path.at(-1)) {
      const spec = workload.spec(visit.task);
      const dependency = spec.after[visit.dependency];
      if (dependency === undefined) {
        marks[visit.task] = CLEARED;
        path.pop();
        continue;
      }
      const { first, count } = resolveDependency(visit.task, spec, dependency);
      const cleared = Math.max(visit.parent, clearedFrom[first] as number);
      clearedFrom[first] = cleared;
      if (cleared >= count) {
        visit.dependency += 1;
        visit.parent = 0;
        continue;
      }
      const parent = first + cleared;
      visit.parent = cleared + 1;
      if (marks[parent] === ON_PATH) {
        const tasks = path.map(({ task }) => task);
        return tasks.slice(tasks.indexOf(parent));
      }
      if (marks[parent] === UNSEEN) {
        enter(parent);
      }
    }
  }
  return undefined;
}

/** The key through which a task waits for a parent. */
function keyOfEdge(workload: BlockWorkload, task: TaskId, parent: TaskId): string {
  const spec = workload.spec(task);
  const edge = spec.after.find((dependency) => {
    const { first, count } = resolveDependency(task, spec, dependency);
    return first <= parent && parent < first + count;
  });
  if (spec.inputs.some(({ producer }) => producer === parent)) {
    return edge?.paired ? 'inputEach' : 'inputs';
  }
  return edge?.paired
    ? 'afterEach'
    : { success: 'after', failure: 'afterFailure', end: 'afterEnd' }[edge?.on ?? 'success'];
}

export function checkCycles(workload: BlockWorkload): void {
  const [task, ...others] = (hasForwardDependency(workload) ? findCycle(workload) : undefined) ?? [];
  if (task === undefined) {
    return;
  }
  const names = [task, ...others.slice(0, MOST_SHOWN)].map((member) => printable(workload.taskName(member)));
  if (others.length > MOST_SHOWN) {
    names.push(`(${formatCount(others.length - MOST_SHOWN)} more)`);
  }
  const place = workload.placeOf(task, keyOfEdge(workload, task, others[0] ?? task));
  const hint = 'Each of these tasks waits for the next, or reads its output. Remove one of those links.';
  throw place.error(`dependency cycle: ${[...names, names[0]].join(' -> ')}`, hint);
}
