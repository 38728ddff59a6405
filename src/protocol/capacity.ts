import { ANY_WORKERS, fitsWithin, hasFeatures, type Resources, type TaskSpec } from './task.js';

/** A number of identical workers. */
export interface WorkerKind {
  readonly capacity: Resources;
  readonly features: readonly string[];
  readonly count: number;
}

/** What a task asks of its workers. */
export type Demands = Resources & Pick<TaskSpec, 'workers' | 'features'>;

/** The least that one worker must have free to take part in a task. */
export function leastShare(spec: Demands): Resources {
  if (spec.workers !== ANY_WORKERS) {
    return spec;
  }
  return { cores: 1, memoryBytes: spec.memoryBytes, diskBytes: spec.diskBytes, gpus: spec.gpus };
}

/** Over all the workers that the task takes. */
export function totalCores(spec: Demands): number {
  return spec.workers === ANY_WORKERS ? spec.cores : spec.cores * spec.workers;
}

/** Whether the workers that can run the one task at some time could run the other instead. */
export function needsAtLeast(spec: Demands, other: Demands): boolean {
  const isAsWide = other.workers === ANY_WORKERS ? spec.workers === ANY_WORKERS : spec.workers >= other.workers;
  return isAsWide && fitsWithin(other, spec) && hasFeatures(other.features, spec.features);
}

export function canTakePart(spec: Demands, worker: Omit<WorkerKind, 'count'>): boolean {
  return fitsWithin(leastShare(spec), worker.capacity) && hasFeatures(spec.features, worker.features);
}

/** Whether these workers could run the task if they had nothing else to do. */
export function couldRun(spec: Demands, kinds: Iterable<WorkerKind>): boolean {
  const gathersCores = spec.workers === ANY_WORKERS;
  let missing = gathersCores ? spec.cores : spec.workers;
  for (const kind of kinds) {
    if (canTakePart(spec, kind)) {
      missing -= gathersCores ? kind.count * kind.capacity.cores : kind.count;
      if (missing <= 0) {
        return true;
      }
    }
  }
  return false;
}
