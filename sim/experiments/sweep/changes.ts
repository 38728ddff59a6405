import { type DataObject, isDataObject } from '../../input/data-document.js';

/** Replaces the value at a path. With no value, it removes the key. */
export type Change = readonly [path: readonly string[], value?: unknown];

function haveSameShape(from: unknown, to: unknown): boolean {
  const areLists = Array.isArray(from) && Array.isArray(to) && from.length === to.length;
  if (areLists || !isDataObject(from) || !isDataObject(to)) {
    return areLists;
  }
  // Changes keep old keys in their order and put new ones last, and the order of keys may matter to a scenario.
  const kept = Object.keys(from).filter((key) => Object.hasOwn(to, key));
  const keys = Object.keys(to);
  return kept.every((key, position) => key === keys[position]);
}

/** What turns one JSON value into another. */
export function changesBetween(from: unknown, to: unknown, path: readonly string[] = []): Change[] {
  if (from === to) {
    return [];
  }
  if (!haveSameShape(from, to)) {
    return [to === undefined ? [path] : [path, to]];
  }
  const [before, after] = [new Map(Object.entries(from as DataObject)), new Map(Object.entries(to as DataObject))];
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].flatMap((key) => changesBetween(before.get(key), after.get(key), [...path, key]));
}

function changed(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) {
    return value;
  }
  if (Array.isArray(data)) {
    return data.map((item, position) => (position === Number(key) ? changed(item, rest, value) : item));
  }
  const entries = new Map(Object.entries(data ?? {}));
  entries.set(key, changed(entries.get(key), rest, value));
  return Object.fromEntries([...entries].filter(([, item]) => item !== undefined));
}

/** Returns new data, and leaves `base` as it is. */
export function withChanges(base: unknown, changes: readonly Change[]): unknown {
  return changes.reduce((data, [path, value]) => changed(data, path, value), base);
}
