import type { DataObject } from '../../../input/data-document.js';
import type { Quantity } from '../../../input/units.js';
import { parseTimeUs } from '../../../input/units.js';
import { writeTime } from '../shrink/amounts.js';
import { tasksOf } from '../shrink/draft.js';
import { isGenerated, kindOf } from '../shrink/list-tasks.js';

/** Edits the keys of a generated source, or of each task in a list. Other sources stay as they are. */
export function withTaskKeys(source: DataObject, edit: (keys: DataObject) => DataObject): DataObject {
  const kind = kindOf(source);
  if (kind === 'tasks') {
    return { ...source, tasks: tasksOf(source).map(edit) };
  }
  return isGenerated(source) ? { [kind]: edit(source[kind] as DataObject) } : source;
}

/** Edits the values of those of the keys that are there. */
export function withEdited(keys: DataObject, names: readonly string[], edit: (value: unknown) => unknown): DataObject {
  return Object.fromEntries(
    Object.entries(keys).map(([key, value]) => [key, names.includes(key) ? edit(value) : value]),
  );
}

export function laterBy(time: unknown, delayUs: number): Quantity {
  return writeTime(parseTimeUs((time ?? 0) as Quantity) + delayUs);
}
