import { InputError, type InputErrorCode, type InputLocation } from './input-error.js';
import { printable } from './quote.js';

/** Keys and list positions, from the top of a document down. */
export type DataPath = readonly (string | number)[];
export type DataObject = Readonly<Record<string, unknown>>;

/** Finds a path, or as much of it as exists. It may be slow, as only errors need it. */
export type Locate = (path: DataPath) => InputLocation;

/** Plain data that knows where it came from. */
export interface DataDocument {
  readonly data: unknown;
  readonly locate: Locate;
}

/** A value in a document, to which an error can point. */
export class Place {
  constructor(
    private readonly locate: Locate,
    readonly path: DataPath = [],
  ) {}

  at(...steps: DataPath): Place {
    return new Place(this.locate, [...this.path, ...steps]);
  }

  error(problem: string, hint?: string, code?: InputErrorCode): InputError {
    return new InputError(problem, hint, this.locate(this.path), code);
  }
}

export function isDataObject(value: unknown): value is DataObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(data: unknown, path: DataPath): unknown {
  let value = data;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) {
      return undefined;
    }
    value = (value as DataObject)[step];
  }
  return value;
}

/** As `--set` takes it. */
export function formatPath(path: DataPath): string {
  return printable(path.join('.'));
}
