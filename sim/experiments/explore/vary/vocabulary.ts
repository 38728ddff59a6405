import { NONE } from '../../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../../src/protocol/task.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import type { DataObject } from '../../../input/data-document.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import { without } from '../shrink/draft.js';
import { listedTask } from '../shrink/list-tasks.js';

const DEPENDENCY_KEYS = { success: 'after', end: 'afterEnd', failure: 'afterFailure' } as const;
const KEYS_OF_RELATIONS: readonly string[] = [
  'id',
  'at',
  'inputs',
  'outputs',
  'fails',
  ...Object.values(DEPENDENCY_KEYS),
];

/** Tasks that ask the same of a worker. */
export interface TaskKind {
  readonly spec: TaskSpec;
  /** The keys of each, but for those that tie it to other tasks, to files or to a time. */
  readonly examples: DataObject[];
}

/** All that a workload asks of its scheduler. A scheduler need not support anything else. */
export interface Vocabulary {
  readonly kinds: readonly TaskKind[];
  readonly dependencyKeys: readonly string[];
  /** The values of `fails`. */
  readonly failures: readonly unknown[];
  readonly hasCancels: boolean;
  readonly hasThrottles: boolean;
  /** Of the files that start on the manager, of all outputs, and of those that are returned. */
  readonly givenBytes: readonly number[];
  readonly outputBytes: readonly number[];
  readonly returnedBytes: readonly number[];
  readonly readsOutputs: boolean;
}

export function vocabularyOf(workload: Workload): Vocabulary {
  const kinds = new Map<string, TaskKind>();
  const dependencyKeys = new Set<string>();
  const failures = new Set<unknown>();
  let hasThrottles = false;
  for (let task = 0; task < workload.taskCount; task++) {
    const spec = workload.spec(task);
    const keys = listedTask(workload, task, 0, undefined);
    const example = without(keys, ...KEYS_OF_RELATIONS);
    getOrCreate(kinds, JSON.stringify(without(example, 'duration')), () => ({ spec, examples: [] })).examples.push(
      example,
    );
    for (const { on } of spec.after) {
      dependencyKeys.add(DEPENDENCY_KEYS[on]);
    }
    failures.add(keys.fails);
    hasThrottles ||= (spec.array?.throttle ?? Infinity) !== Infinity;
  }
  const bytesOf = (files: readonly FileSpec[]): number[] => [...new Set(files.map(({ bytes }) => bytes))];
  const outputs = workload.files.filter(({ producer }) => producer !== NONE);
  return {
    kinds: [...kinds.values()],
    dependencyKeys: [...dependencyKeys],
    failures: [...failures].filter((fails) => fails !== undefined),
    hasCancels: workload.cancels.length > 0,
    hasThrottles,
    givenBytes: bytesOf(workload.files.filter(({ producer }) => producer === NONE)),
    outputBytes: bytesOf(outputs),
    returnedBytes: bytesOf(outputs.filter(({ returned }) => returned)),
    readsOutputs: outputs.some(({ readers }) => readers > 0),
  };
}
