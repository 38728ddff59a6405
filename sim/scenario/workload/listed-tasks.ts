import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { Dependency, TaskSpec } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import type { Catalog, OpenFile } from './catalog.js';
import { resolveLinks } from './links.js';
import type { SourceDraws } from './source-draws.js';
import type { DeclaredFile, ListedTask } from './source-schema.js';
import { checkCancelTime, type LinkSource, makeSpec, NOTHING, type TaskBlock } from './task-block.js';

/** Tasks given one by one, in a scenario or in an imported file. */
export interface TaskList {
  readonly tasks: readonly ListedTask[];
  /** Where a key of the task at `index` was written. */
  placeOf(index: number, key: string): Place;
}

function checkFileIsNew(catalog: Catalog, name: string, isOutput: boolean, place: Place): void {
  const producer = catalog.findFile(name)?.producer;
  if (producer === undefined) {
    return;
  }
  if (producer === NONE) {
    const problem = `the file ${quote(name)} is already declared as starting on the manager`;
    throw place.error(problem, 'Rename or remove one of the two.');
  }
  const rival = quote(catalog.taskNames.nameOf(producer));
  const problem = isOutput ? `is produced twice: here and by task ${rival}` : `is already produced by task ${rival}`;
  throw place.error(`the file ${quote(name)} ${problem}`, 'Give each file its own name.');
}

/** Declares files that start on the manager. */
export function declareFiles(catalog: Catalog, files: readonly DeclaredFile[], draws: SourceDraws, place: Place): void {
  catalog.spend('files', files.length, place);
  for (const [index, { name, size }] of files.entries()) {
    checkFileIsNew(catalog, name, false, place.at(index, 'name'));
    catalog.addFile(name, draws.one('size', size, index), NONE, false);
  }
}

function declareOutputs(
  catalog: Catalog,
  list: TaskList,
  index: number,
  task: TaskId,
  draws: SourceDraws,
): readonly OpenFile[] {
  const outputs = list.tasks[index]?.outputs?.map(({ name, size = 0, returned = false }, position) => {
    const place = list.placeOf(index, 'outputs').at(position);
    catalog.spend('files', 1, place);
    checkFileIsNew(catalog, name, true, place);
    return catalog.addFile(name, draws.one('outputs', size, index), task, returned);
  });
  return outputs ?? NOTHING;
}

function sameItems<Item>(
  left: readonly Item[],
  right: readonly Item[],
  same: (a: Item, b: Item) => boolean = Object.is,
): boolean {
  return left.length === right.length && left.every((item, index) => same(item, right[index] as Item));
}

function sameDependency(left: Dependency, right: Dependency): boolean {
  return left.first === right.first && left.count === right.count && left.on === right.on;
}

function areAlike(left: TaskSpec, right: TaskSpec): boolean {
  return (
    left.cores === right.cores &&
    left.memoryBytes === right.memoryBytes &&
    left.diskBytes === right.diskBytes &&
    left.gpus === right.gpus &&
    left.workers === right.workers &&
    left.limitUs === right.limitUs &&
    left.estimateUs === right.estimateUs &&
    left.priority === right.priority &&
    left.pool === right.pool &&
    sameItems(left.outputs, right.outputs) &&
    sameItems(left.features, right.features) &&
    sameItems(left.inputs, right.inputs) &&
    sameItems(left.after, right.after, sameDependency)
  );
}

function linkTasks(
  catalog: Catalog,
  list: TaskList,
  declared: { first: TaskId; stage: number; outputs: readonly (readonly OpenFile[])[] },
  draws: SourceDraws,
): TaskBlock {
  const { tasks, placeOf } = list;
  const specs: TaskSpec[] = [];
  const durationsUs = new Float64Array(tasks.length);
  const cancels: { task: TaskId; atUs: number }[] = [];
  for (const [index, task] of tasks.entries()) {
    const demands = {
      cores: draws.one('cores', task.cores ?? 1, index),
      memoryBytes: draws.one('memory', task.memory ?? 0, index),
      diskBytes: draws.one('disk', task.disk ?? 0, index),
    };
    const links = resolveLinks(catalog, task, 1, (key) => placeOf(index, key));
    const spec = makeSpec(task, demands, links, declared.outputs[index] ?? NOTHING, undefined, declared.stage);
    const previous = specs.at(-1);
    specs.push(previous !== undefined && areAlike(previous, spec) ? previous : spec);
    durationsUs[index] = draws.one('duration', task.duration, index);
    if (task.cancelAt !== undefined) {
      checkCancelTime(task, placeOf(index, 'cancelAt'));
      cancels.push({ task: declared.first + index, atUs: task.cancelAt });
    }
  }
  return {
    first: declared.first,
    count: tasks.length,
    specs,
    durationUs: (index) => durationsUs[index] as number,
    submitUs: (index) => tasks[index]?.at ?? 0,
    failingRuns: (index) => tasks[index]?.fails ?? 0,
    command: (index) => tasks[index]?.command,
    cancels,
    placeOf,
  };
}

/** Other tasks can name the list as a whole only if it has a `name`. */
export function declareTaskList(
  catalog: Catalog,
  list: TaskList,
  name: string | undefined,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  const count = list.tasks.length;
  catalog.spend('tasks', count, place);
  catalog.spend('distinctTasks', count, place);
  const first = catalog.taskNames.size;
  const outputs = list.tasks.map(({ id }, index) => {
    if (catalog.taskNames.find(id) !== undefined) {
      const hint = 'Give each task its own id. An imported file can be given a "prefix".';
      throw list.placeOf(index, 'id').error(`two tasks have the id ${quote(id)}`, hint);
    }
    return declareOutputs(catalog, list, index, catalog.taskNames.add(id), draws);
  });
  if (name !== undefined) {
    catalog.addSource(
      name,
      { first, count, outputs: outputs.flat(), outputsOf: (index) => outputs[index] ?? NOTHING },
      place,
    );
  }
  const stage = catalog.nextStage();
  return (): TaskBlock[] => [linkTasks(catalog, list, { first, stage, outputs }, draws)];
}
