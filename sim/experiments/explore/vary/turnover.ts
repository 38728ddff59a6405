import type { DataObject } from '../../../input/data-document.js';
import type { Draft } from '../shrink/draft.js';
import { without } from '../shrink/draft.js';

const VISITOR = 'visitor';
/** In a usual long run, that is well above what a scheduler may hold of anything. */
const TASKS_PER_VISITOR = 10;

export function isVisitor(worker: string): boolean {
  return worker.startsWith(VISITOR);
}

/** Adds many workers like the first, to come and go. A worker that returns has its old name, and so leaves nothing more behind. */
export function withVisitors(draft: Draft, taskCount: number): Draft {
  const { workers } = draft.cluster;
  const visitors = {
    ...without(workers[0] as DataObject, 'elastic', 'joinAt'),
    name: VISITOR,
    count: Math.ceil(taskCount / TASKS_PER_VISITOR),
  };
  return { ...draft, cluster: { ...draft.cluster, workers: [...workers, visitors] } };
}
