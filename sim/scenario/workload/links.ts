import { NONE } from '../../../src/protocol/ids.js';
import type { Dependency, DependencyCondition } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import type { Catalog, OpenFile, TaskRange } from './catalog.js';
import type { TaskKeys } from './source-schema.js';

/** What a task reads and waits for. */
export interface Links {
  readonly inputs: readonly OpenFile[];
  readonly after: readonly Dependency[];
}

export const NO_LINKS: Links = { inputs: [], after: [] };

function ambiguous(name: string, rival: string, place: Place): Error {
  return place.error(`${quote(name)} names both ${rival} and a source`, 'Give the source another name.');
}

function findInputs(catalog: Catalog, name: string, place: Place): readonly OpenFile[] {
  const file = catalog.findFile(name);
  const source = catalog.sources.get(name);
  if (file !== undefined) {
    if (source !== undefined) {
      throw ambiguous(name, 'a file', place);
    }
    return [file];
  }
  if (source === undefined) {
    const close = catalog.fileNames.nearest(name, catalog.sources.keys());
    const suggestion = close === undefined ? '' : `Did you mean ${quote(close)}? `;
    const hint = `${suggestion}List it among a task's "outputs", or under "files" if it starts on the manager.`;
    throw place.error(`the input ${quote(name)} is neither produced nor declared`, hint);
  }
  if (source.outputs.length === 0) {
    throw place.error(
      `the source ${quote(name)} has no outputs to read`,
      'Give it outputs, or wait for it with "after".',
    );
  }
  return source.outputs;
}

function findTasks(catalog: Catalog, name: string, place: Place): TaskRange {
  const task = catalog.taskNames.find(name);
  const source = catalog.sources.get(name);
  if (task !== undefined) {
    if (source !== undefined) {
      throw ambiguous(name, 'a task', place);
    }
    catalog.checkCanBeAwaited(task, name, place);
    return { first: task, count: 1 };
  }
  if (source === undefined) {
    const close = catalog.taskNames.nearest(name, catalog.sources.keys());
    const hint = close === undefined ? "Give a task's id or a source's name." : `Did you mean ${quote(close)}?`;
    throw place.error(`no task or source is named ${quote(name)}`, hint);
  }
  catalog.checkCanBeAwaited(source.first, name, place);
  return source;
}

function dependencyOn({ first, count }: TaskRange, on: DependencyCondition): Dependency {
  return { first, count, on, paired: false };
}

/** Joins the ranges that touch or overlap. */
function joined(ranges: TaskRange[], on: DependencyCondition): Dependency[] {
  const dependencies: Dependency[] = [];
  for (const range of ranges.sort((left, right) => left.first - right.first)) {
    const last = dependencies.at(-1);
    if (last === undefined || range.first > last.first + last.count) {
      dependencies.push(dependencyOn(range, on));
    } else {
      const count = Math.max(last.count, range.first + range.count - last.first);
      dependencies[dependencies.length - 1] = dependencyOn({ first: last.first, count }, on);
    }
  }
  return dependencies;
}

/** Resolves the names in the keys that `taskCount` tasks share, and counts those tasks as readers of their inputs. */
export function resolveLinks(
  catalog: Catalog,
  keys: TaskKeys,
  taskCount: number,
  placeOf: (key: string) => Place,
): Links {
  if ((keys.inputs ?? keys.after ?? keys.afterFailure ?? keys.afterEnd) === undefined) {
    return NO_LINKS;
  }
  const inputs = new Set<OpenFile>();
  for (const [position, name] of keys.inputs?.entries() ?? []) {
    const place = placeOf('inputs').at(position);
    const files = findInputs(catalog, name, place);
    catalog.spend('inputsAndDependencies', files.length * taskCount, place);
    for (const file of files) {
      inputs.add(file);
    }
  }
  const rangesUnder = (key: 'after' | 'afterFailure' | 'afterEnd'): TaskRange[] =>
    (keys[key] ?? []).map((name, position) => {
      const place = placeOf(key).at(position);
      catalog.spend('inputsAndDependencies', taskCount, place);
      return findTasks(catalog, name, place);
    });

  const mustSucceed = rangesUnder('after');
  for (const file of inputs) {
    file.readers += taskCount;
    if (file.producer !== NONE) {
      mustSucceed.push({ first: file.producer, count: 1 });
    }
  }
  // One failure satisfies a whole range, so joining these would change their meaning.
  const mustFail = new Map(rangesUnder('afterFailure').map((range) => [`${range.first}+${range.count}`, range]));
  const after = [
    ...joined(mustSucceed, 'success'),
    ...[...mustFail.values()].map((range) => dependencyOn(range, 'failure')),
    ...joined(rangesUnder('afterEnd'), 'end'),
  ];
  return { inputs: [...inputs], after };
}
