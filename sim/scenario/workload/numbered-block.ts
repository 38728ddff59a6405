import type { TaskArray, TaskSpec } from '../../../src/protocol/task.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { Place } from '../../input/data-document.js';
import type { OpenFile, TaskRange } from './catalog.js';
import type { Links } from './links.js';
import type { SourceDraws } from './source-draws.js';
import type { TaskKeys } from './source-schema.js';
import { checkCancelTime, type DrawnDemands, makeSpec, NOTHING, type TaskBlock } from './task-block.js';

/** Tasks that are generated from one set of keys: a bag, batches, one level of a reduction, and the like. */
export interface NumberedTasks extends TaskRange {
  readonly keys: TaskKeys;
  readonly stage: number;
  readonly array?: TaskArray;
  /** The same for all, or each task's own. */
  readonly links: Links | ((index: number) => Links);
  /** One for each task, or none. */
  readonly outputs: readonly OpenFile[];
  /** How many tasks were made from these keys already. */
  readonly drawnBefore?: number;
}

function hasMixedDemands({ cores, memory, disk }: TaskKeys): boolean {
  return [cores, memory, disk].some((demand) => typeof demand === 'object');
}

/** Whether these keys alone make tasks take memory one by one. */
export function makesDistinctTasks(keys: TaskKeys): boolean {
  return hasMixedDemands(keys) || keys.cancelAt !== undefined;
}

function buildSpecs(tasks: NumberedTasks, draws: SourceDraws): TaskSpec[] {
  const { keys, count, links, outputs, array, stage, drawnBefore } = tasks;
  const cores = draws.series('cores', keys.cores ?? 1, count, drawnBefore);
  const memory = draws.series('memory', keys.memory ?? 0, count, drawnBefore);
  const disk = draws.series('disk', keys.disk ?? 0, count, drawnBefore);
  const demandsOf = (index: number): DrawnDemands => ({
    cores: cores(index),
    memoryBytes: memory(index),
    diskBytes: disk(index),
  });
  const specOf = (index: number): TaskSpec => {
    const ownLinks = typeof links === 'function' ? links(index) : links;
    const ownOutputs = outputs.length === 0 ? NOTHING : outputs.slice(index, index + 1);
    return makeSpec(keys, demandsOf(index), ownLinks, ownOutputs, array, stage);
  };

  if (typeof links === 'function' || outputs.length > 0) {
    return Array.from({ length: count }, (_, index) => specOf(index));
  }
  if (!hasMixedDemands(keys)) {
    return [specOf(0)];
  }
  const specsByDemands = new Map<string, TaskSpec>();
  return Array.from({ length: count }, (_, index) =>
    getOrCreate(specsByDemands, `${cores(index)} ${memory(index)} ${disk(index)}`, () => specOf(index)),
  );
}

export function numberedBlock(tasks: NumberedTasks, draws: SourceDraws, place: Place): TaskBlock {
  const { first, count, keys } = tasks;
  const { at = 0, fails = 0, cancelAt } = keys;
  checkCancelTime(keys, place.at('cancelAt'));
  return {
    first,
    count,
    specs: buildSpecs(tasks, draws),
    durationUs: draws.series('duration', keys.duration, count, tasks.drawnBefore),
    submitUs: () => at,
    failingRuns: () => fails,
    command: () => keys.command,
    cancels:
      cancelAt === undefined
        ? NOTHING
        : Array.from({ length: count }, (_, index) => ({ task: first + index, atUs: cancelAt })),
    placeOf: (_index, key) => place.at(key),
  };
}
