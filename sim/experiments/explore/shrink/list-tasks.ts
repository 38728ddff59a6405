import { NONE, type TaskId } from '../../../../src/protocol/ids.js';
import {
  ANY_WORKERS,
  DEFAULT_POOL,
  type DependencyCondition,
  resolveDependency,
} from '../../../../src/protocol/task.js';
import type { DataObject } from '../../../input/data-document.js';
import type { TaskRange } from '../../../scenario/workload/catalog.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import { writeSize, writeTime } from './amounts.js';
import { compact, type Draft } from './draft.js';

const SOURCE_KINDS = ['tasks', 'bag', 'batches', 'reduction', 'loops', 'computations', 'file', 'files'] as const;
type SourceKind = (typeof SOURCE_KINDS)[number];

/** A list of more tasks and links than this takes too long to load again and again. */
const MOST_LISTED_ITEMS = 300_000;

export function kindOf(source: DataObject): SourceKind {
  return SOURCE_KINDS.find((kind) => source[kind] !== undefined) as SourceKind;
}

export function isGenerated(source: DataObject): boolean {
  return !['tasks', 'file', 'files'].includes(kindOf(source));
}

export function sourceName(source: DataObject): unknown {
  return isGenerated(source) ? (source[kindOf(source)] as DataObject).name : source.name;
}

/** Spells out the names that sources get from their order, so that their draws outlast the removal of others. */
export function withNamedSources(draft: Draft): Draft {
  const counts = new Map<SourceKind, number>();
  const workload = draft.workload.map((source) => {
    const kind = kindOf(source);
    if (!isGenerated(source) || sourceName(source) !== undefined) {
      return source;
    }
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return { [kind]: { name: count === 1 ? kind : `${kind}${count}`, ...(source[kind] as DataObject) } };
  });
  return { ...draft, workload };
}

function stageEnd(workload: Workload, first: TaskId): TaskId {
  let end = first + 1;
  while (end < workload.taskCount && workload.spec(end).stage === workload.spec(first).stage) {
    end += 1;
  }
  return end;
}

/** A source is a plan or one stage, but for a reduction, whose stages go on to a single root. */
function sourceEnd(workload: Workload, kind: SourceKind, first: TaskId): TaskId {
  if (kind === 'files') {
    return first;
  }
  const plan = workload.plans.find((each) => each.first === first);
  if (plan !== undefined) {
    return first + plan.taskCount;
  }
  const end = stageEnd(workload, first);
  return kind === 'reduction' && end - first > 1 ? sourceEnd(workload, kind, end) : end;
}

/** The tasks of each source. */
export function sourceRanges(draft: Draft, workload: Workload): TaskRange[] {
  let next = 0;
  return draft.workload.map((source) => {
    const first = next;
    next = sourceEnd(workload, kindOf(source), first);
    return { first, count: next - first };
  });
}

export function tasksIn({ first, count }: TaskRange): TaskId[] {
  return Array.from({ length: count }, (_, offset) => first + offset);
}

/** Leaves out the producers of its inputs, which it waits for anyway. */
function awaited(workload: Workload, task: TaskId, on: DependencyCondition): string[] {
  const spec = workload.spec(task);
  const producers = new Set(on === 'success' ? spec.inputs.map(({ producer }) => producer) : []);
  return spec.after
    .filter((dependency) => dependency.on === on)
    .flatMap((dependency) => tasksIn(resolveDependency(task, spec, dependency)))
    .filter((parent) => !producers.has(parent))
    .map((parent) => workload.taskName(parent));
}

function unless<Value>(usual: Value, value: Value, write: (value: Value) => unknown = (same) => same): unknown {
  return value === usual ? undefined : write(value);
}

export function listedTask(
  workload: Workload,
  task: TaskId,
  submitUs: number,
  cancelUs: number | undefined,
): DataObject {
  const spec = workload.spec(task);
  const outputs = spec.outputs.map(({ id, bytes, returned }) =>
    compact({ name: workload.fileName(id), size: unless(0, bytes, writeSize), returned: unless(false, returned) }),
  );
  return compact({
    id: workload.taskName(task),
    duration: writeTime(workload.durationUs(task)),
    at: unless(0, submitUs, writeTime),
    cores: unless(1, spec.cores),
    memory: unless(0, spec.memoryBytes, writeSize),
    disk: unless(0, spec.diskBytes, writeSize),
    gpus: unless(0, spec.gpus),
    workers: unless(1, spec.workers, (workers) => (workers === ANY_WORKERS ? 'any' : workers)),
    requires: spec.features,
    priority: unless(0, spec.priority),
    pool: unless(DEFAULT_POOL, spec.pool),
    limit: unless(Infinity, spec.limitUs, writeTime),
    estimate: spec.estimateUs === undefined ? undefined : writeTime(spec.estimateUs),
    fails: unless(0, workload.failingRuns(task), (runs) => runs === Infinity || runs),
    command: workload.command(task),
    cancelAt: cancelUs === undefined ? undefined : writeTime(cancelUs),
    inputs: spec.inputs.map(({ id }) => workload.fileName(id)),
    outputs,
    after: awaited(workload, task, 'success'),
    afterFailure: awaited(workload, task, 'failure'),
    afterEnd: awaited(workload, task, 'end'),
  });
}

export function isListable(workload: Workload): boolean {
  let items = 0;
  for (let task = 0; task < workload.taskCount && items <= MOST_LISTED_ITEMS; task++) {
    const { inputs, after } = workload.spec(task);
    items += after.reduce((sum, { paired, count }) => sum + (paired ? 1 : count), 1 + inputs.length);
  }
  return items <= MOST_LISTED_ITEMS;
}

/**
 * Writes out, one by one and with their draws made, the tasks of the sources that `isWanted` picks and of every file.
 * A task that a client submits gets the time that it had in `entries`.
 */
export function withListedTasks(
  draft: Draft,
  workload: Workload,
  isWanted: (source: DataObject) => boolean,
  entries: readonly TraceEntry[] = [],
): Draft {
  const cancelsUs = new Map(workload.cancels.map(({ task, atUs }) => [task, atUs]));
  const seenUs = new Map(entries.filter(({ kind }) => kind === 'submitted').map(({ task, timeUs }) => [task, timeUs]));
  const list = (task: TaskId): DataObject[] => {
    const submitUs = workload.submitUs(task) === NONE ? seenUs.get(workload.taskName(task)) : workload.submitUs(task);
    return submitUs === undefined ? [] : [listedTask(workload, task, submitUs, cancelsUs.get(task))];
  };
  const ranges = sourceRanges(draft, workload);
  const sources = draft.workload.flatMap((source, position) => {
    if (isGenerated(source) && !isWanted(source)) {
      return [source];
    }
    const tasks = tasksIn(ranges[position] as TaskRange).flatMap(list);
    return tasks.length === 0 ? [] : [compact({ name: sourceName(source), tasks })];
  });
  const files = workload.files
    .filter(({ producer }) => producer === NONE)
    .map(({ id, bytes }) => ({ name: workload.fileName(id), size: writeSize(bytes) }));
  return { ...draft, workload: [...(files.length === 0 ? [] : [{ files }]), ...sources] };
}
