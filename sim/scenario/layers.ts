import { type DataObject, type DataPath, isDataObject, type Locate, Place, valueAt } from '../input/data-document.js';
import { systemKeysOf } from './system.js';

/** One contribution to a scenario: its profile, its file, its variant or a flag. */
export interface Layer {
  /** What its paths are relative to. Undefined for the working folder. */
  readonly folder: string | undefined;
  readonly locate: Locate;
  /** Whether it gives the value at this path. */
  holds(path: DataPath): boolean;
  /** Returns new data, and leaves `below` as it is. */
  apply(below: DataObject): DataObject;
}

/** A part or a system that is given by name alone can still have options merged into it. */
export function expandShorthand(value: unknown, path: DataPath): unknown {
  if (typeof value !== 'string') {
    return value;
  }
  if (path.length === 1 && path[0] === 'system') {
    return systemKeysOf(value);
  }
  if (path.length === 1 && path[0] === 'site') {
    return { folder: value };
  }
  return path.length === 2 && path[0] === 'parts' ? { use: value } : value;
}

/** Objects merge key by key, null removes what lies below, and anything else replaces it. */
function merge(below: DataObject, above: DataObject, path: DataPath): DataObject {
  const merged = new Map(Object.entries(below));
  for (const [key, value] of Object.entries(above)) {
    const keyPath = [...path, key];
    const old = expandShorthand(merged.get(key), keyPath);
    if (value === null && old !== undefined) {
      merged.delete(key);
    } else if (isDataObject(old) && isDataObject(value)) {
      merged.set(key, merge(old, value, keyPath));
    } else if (value !== undefined) {
      merged.set(key, value);
    }
  }
  return Object.fromEntries(merged);
}

function gives(data: DataObject, path: DataPath): boolean {
  const holderPath = path.slice(0, -1);
  return valueAt(expandShorthand(valueAt(data, holderPath), holderPath), path.slice(-1)) !== undefined;
}

export function mergingLayer(data: DataObject, locate: Locate, folder: string | undefined): Layer {
  return {
    folder,
    locate,
    holds: (path) => gives(data, path),
    apply: (below) => merge(below, data, []),
  };
}

/** The data that layers add up to, which can still tell where each value came from. */
export class LayeredDocument {
  readonly data: DataObject;
  readonly top: Place;

  /** `layers` go from the bottom up. `main` is the one that answers for the document as a whole. */
  constructor(
    private readonly layers: readonly Layer[],
    private readonly main: Layer,
  ) {
    this.data = layers.reduce<DataObject>((below, layer) => layer.apply(below), {});
    this.top = new Place((path) => this.originOf(path).locate(path));
  }

  folderOf(path: DataPath): string | undefined {
    return this.originOf(path).folder;
  }

  private originOf(path: DataPath): Layer {
    for (let length = path.length; length > 0; length--) {
      const part = path.slice(0, length);
      const exists = valueAt(this.data, part) !== undefined;
      const origin = exists ? this.layers.findLast((layer) => layer.holds(part)) : undefined;
      if (origin !== undefined) {
        return origin;
      }
    }
    return this.main;
  }
}
