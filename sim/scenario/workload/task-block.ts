import { DEFAULT_POOL, type TaskArray, type TaskSpec } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import type { TaskRange } from './catalog.js';
import type { Links } from './links.js';
import type { Series } from './source-draws.js';
import type { TaskKeys } from './source-schema.js';
import type { ClientPlan, TaskHistory } from './workload.js';

/** Consecutive tasks from one source. Its functions take a task's position in the block. */
export interface TaskBlock extends TaskRange {
  /** One for each task, or just one that all share. */
  readonly specs: readonly TaskSpec[];
  readonly durationUs: Series;
  readonly submitUs: Series;
  readonly failingRuns: Series;
  readonly command?: (index: number) => string | undefined;
  readonly cancels: readonly { readonly task: number; readonly atUs: number }[];
  readonly plan?: ClientPlan;
  readonly history?: TaskHistory;
  /** Where the user wrote one of the task's keys. */
  placeOf(index: number, key: string): Place;
}

/** The second step in building a source, to be taken once every source has declared its names. */
export type LinkSource = () => TaskBlock[];

/** The demands that may be drawn at random. */
export interface DrawnDemands {
  readonly cores: number;
  readonly memoryBytes: number;
  readonly diskBytes: number;
}

export const NOTHING: readonly never[] = [];

/** Every spec is made here, so that all have one shape in the JavaScript engine. */
export function makeSpec(
  keys: TaskKeys,
  demands: DrawnDemands,
  links: Links,
  outputs: TaskSpec['outputs'],
  array: TaskArray | undefined,
  stage: number,
): TaskSpec {
  const { limit = Infinity, estimate = Infinity } = keys;
  return {
    cores: Math.max(1, demands.cores),
    memoryBytes: demands.memoryBytes,
    diskBytes: demands.diskBytes,
    gpus: keys.gpus ?? 0,
    workers: keys.workers ?? 1,
    features: keys.requires ?? NOTHING,
    limitUs: limit,
    estimateUs: estimate < limit ? estimate : undefined,
    inputs: links.inputs,
    outputs,
    after: links.after,
    array,
    priority: keys.priority ?? 0,
    stage,
    pool: keys.pool ?? DEFAULT_POOL,
  };
}

export function checkCancelTime(keys: TaskKeys, place: Place): void {
  if (keys.cancelAt !== undefined && keys.cancelAt < (keys.at ?? 0)) {
    const hint = '"cancelAt" counts from the start of the run, as "at" does.';
    throw place.error('the cancel comes before the task is submitted', hint);
  }
}
