import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import {
  ANY_WORKERS,
  DEFAULT_POOL,
  type FileSpec,
  resolveDependency,
  type TaskSpec,
} from '../../../src/protocol/task.js';
import type { Names } from './names.js';
import type { SchedulerFile, SchedulerTask } from './protocol.js';

function describeFile({ id, bytes, producer, readers, returned }: FileSpec, names: Names): SchedulerFile {
  return {
    name: names.file(id),
    bytes,
    ...(producer !== NONE && { producer: names.task(producer) }),
    readers,
    returned,
  };
}

function describeDependencies(task: TaskId, spec: TaskSpec, names: Names): SchedulerTask['after'] {
  return spec.after.map((dependency) => {
    const { first, count, on } = resolveDependency(task, spec, dependency);
    return { on, tasks: Array.from({ length: count }, (_, position) => names.task(first + position)) };
  });
}

/** It shares nothing with `spec`, so a scheduler may change what it is given. */
export function describeTask(task: TaskId, spec: TaskSpec, names: Names): SchedulerTask {
  const { cores, stage, memoryBytes, diskBytes, gpus, workers, features, limitUs, array, priority, pool } = spec;
  const isThrottled = array !== undefined && array.throttle !== Infinity;
  return {
    cores,
    stage,
    ...(memoryBytes > 0 && { memoryBytes }),
    ...(diskBytes > 0 && { diskBytes }),
    ...(gpus > 0 && { gpus }),
    ...(workers !== 1 && { workers: workers === ANY_WORKERS ? 'any' : workers }),
    ...(features.length > 0 && { requires: [...features] }),
    ...(limitUs !== Infinity && { limitUs }),
    ...(spec.estimateUs !== undefined && { estimateUs: spec.estimateUs }),
    ...(spec.after.length > 0 && { after: describeDependencies(task, spec, names) }),
    ...(spec.inputs.length > 0 && { inputs: spec.inputs.map((file) => describeFile(file, names)) }),
    ...(spec.outputs.length > 0 && { outputs: spec.outputs.map((file) => describeFile(file, names)) }),
    ...(isThrottled && { throttle: { array: names.task(array.first), limit: array.throttle } }),
    ...(priority !== 0 && { priority }),
    ...(pool !== DEFAULT_POOL && { pool }),
  };
}
