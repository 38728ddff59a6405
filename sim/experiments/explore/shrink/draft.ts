import type { DataObject, DataPath } from '../../../input/data-document.js';

/** A scenario as plain data, known to be valid. Edits return a new one and share what they leave alone. */
export interface Draft extends DataObject {
  readonly cluster: DataObject & { readonly workers: readonly DataObject[] };
  readonly workload: readonly DataObject[];
  readonly faults?: readonly DataObject[];
}

export function without(object: DataObject, ...keys: readonly string[]): DataObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Leaves out the keys that hold nothing, or an empty list. */
export function compact(object: DataObject): DataObject {
  const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}

/** Undefined removes the key or the item. */
export function withValue<Data>(data: Data, [step, ...rest]: DataPath, value: unknown): Data {
  if (step === undefined) {
    return value as Data;
  }
  const inner = withValue((data as DataObject)[step], rest, value);
  if (Array.isArray(data)) {
    return data.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner])) as Data;
  }
  return (inner === undefined ? without(data as DataObject, String(step)) : { ...data, [step]: inner }) as Data;
}

export function faultsOf(draft: Draft): readonly DataObject[] {
  return draft.faults ?? [];
}

export function tasksOf(source: DataObject): readonly DataObject[] {
  return (source.tasks as readonly DataObject[] | undefined) ?? [];
}

/** The value of a key that takes a name or a list of names. */
export function namesIn(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}

/** The length of its text, which is what a reader has to get through. */
export function lengthOf(data: unknown): number {
  return JSON.stringify(data).length;
}
