import { totalBytes } from '../protocol/task.js';
import type { Candidates, Placement, WorkerView } from '../seams/placement.js';
import type { SchedulerSettings } from '../settings.js';

/** On a busy cluster it is quicker to score the few workers with room than to visit every holder of an input. */
const FEW_CANDIDATES = 4;

function cachedBytes(worker: WorkerView, candidates: Candidates): number {
  return totalBytes(candidates.spec.inputs.filter((input) => worker.hasReplica(input.id)));
}

function bestHolder(candidates: Candidates): WorkerView | undefined {
  const allBytes = totalBytes(candidates.spec.inputs);
  const scored = new Set<WorkerView>();
  let best: WorkerView | undefined;
  let bestBytes = -1;
  for (const input of candidates.spec.inputs) {
    for (const holder of candidates.holdersOf(input.id)) {
      const bytes = scored.has(holder) ? -1 : cachedBytes(holder, candidates);
      scored.add(holder);
      if (bytes === allBytes) {
        return holder;
      }
      if (bytes > bestBytes) {
        best = holder;
        bestBytes = bytes;
      }
    }
  }
  return best;
}

function mostCachedBytes(candidates: Candidates): WorkerView | undefined {
  const few = candidates.list(FEW_CANDIDATES + 1);
  if (few.length > FEW_CANDIDATES) {
    return bestHolder(candidates) ?? few[0];
  }
  const scores = few.map((worker) => cachedBytes(worker, candidates));
  return few[scores.indexOf(Math.max(...scores))];
}

export const PLACEMENTS: Readonly<Record<SchedulerSettings['placement'], Placement>> = {
  'cached-bytes': {
    choose: (candidates) => (candidates.spec.inputs.length === 0 ? candidates.first() : mostCachedBytes(candidates)),
  },
  'first-fit': { choose: (candidates) => candidates.first() },
  random: { choose: (candidates) => candidates.random() },
  'most-free': { choose: (candidates) => candidates.mostFree() },
};
