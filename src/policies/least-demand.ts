import { type Demands, leastShare } from '../protocol/capacity.js';
import { fitsWithin, type Resources } from '../protocol/task.js';

/** What a task needs on one worker. */
interface Need extends Resources {
  /** Unlike `cores`, it counts all the cores of a task that gathers them from any workers. */
  readonly askedCores: number;
}

/**
 * A few needs, such that each of some tasks needs as much as one of them. If none has room, no task has. One alone would
 * not do: a task with few cores and another with little memory would pass for one that fits anywhere.
 */
export type LeastDemand = readonly Need[];

export const NO_DEMAND: LeastDemand = [];

const MOST_NEEDS = 16;

function isAtMost(need: Need, other: Need): boolean {
  return need.askedCores <= other.askedCores && fitsWithin(need, other);
}

function standsFor(demand: LeastDemand, need: Need): boolean {
  return demand.some((own) => isAtMost(own, need));
}

function lowerNeed(need: Need, other: Need = need): Need {
  return {
    cores: Math.min(need.cores, other.cores),
    memoryBytes: Math.min(need.memoryBytes, other.memoryBytes),
    diskBytes: Math.min(need.diskBytes, other.diskBytes),
    gpus: Math.min(need.gpus, other.gpus),
    askedCores: Math.min(need.askedCores, other.askedCores),
  };
}

/** Each pair of neighbours becomes one need. */
function halved(demand: LeastDemand): LeastDemand {
  const sorted = demand.toSorted((a, b) => a.askedCores - b.askedCores || a.memoryBytes - b.memoryBytes);
  return sorted.flatMap((need, position) => (position % 2 === 0 ? [lowerNeed(need, sorted[position + 1])] : []));
}

/** It is the first itself, if the second adds nothing to that. */
export function leastOfBoth(demand: LeastDemand, other: LeastDemand): LeastDemand {
  if (other.every((need) => standsFor(demand, need))) {
    return demand;
  }
  const added = other.filter((need) => !standsFor(demand, need));
  const both = [...demand.filter((need) => !standsFor(added, need)), ...added];
  return both.length > MOST_NEEDS ? halved(both) : both;
}

export function demandOf(task: Demands): LeastDemand {
  const { cores, memoryBytes, diskBytes, gpus } = leastShare(task);
  return [{ cores, memoryBytes, diskBytes, gpus, askedCores: task.cores }];
}
