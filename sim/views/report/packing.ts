import { type DataObject, isDataObject } from '../../input/data-document.js';

/** A list of objects that have the same keys, with the keys given once. */
interface Table {
  readonly $keys: readonly string[];
  readonly $rows: readonly (readonly unknown[])[];
}

function mapValues(object: DataObject, change: (value: unknown) => unknown): DataObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

/** Makes data about half as long in JSON. */
export function pack(value: unknown): unknown {
  if (!Array.isArray(value)) {
    return isDataObject(value) ? mapValues(value, pack) : value;
  }
  const $keys = isDataObject(value[0]) ? Object.keys(value[0]) : [];
  const fits = (item: unknown): boolean =>
    isDataObject(item) && Object.keys(item).length === $keys.length && $keys.every((key) => item[key] !== undefined);
  if (value.length < 2 || $keys.length === 0 || !value.every(fits)) {
    return value.map(pack);
  }
  return { $keys, $rows: value.map((item: DataObject) => $keys.map((key) => pack(item[key]))) } satisfies Table;
}

export function unpack(value: unknown): unknown {
  if (!isDataObject(value)) {
    return Array.isArray(value) ? value.map(unpack) : value;
  }
  if (!Array.isArray(value.$keys)) {
    return mapValues(value, unpack);
  }
  const { $keys, $rows } = value as unknown as Table;
  return $rows.map((row) => Object.fromEntries($keys.map((key, position) => [key, unpack(row[position])])));
}
