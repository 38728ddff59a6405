import { isDataObject } from '../../input/data-document.js';

/** They say what a scenario is called and what is expected of it, and change nothing in its run. */
const IDLE_KEYS: readonly string[] = ['name', 'description', 'expect', 'variants', 'defaultVariant'];

export interface ScenarioChange {
  /** As `--set` writes it. */
  readonly path: string;
  /** Undefined where a scenario lacks the key. */
  readonly a: unknown;
  readonly b: unknown;
}

function* changesAt(path: readonly string[], a: unknown, b: unknown): Generator<ScenarioChange> {
  const areAlike = (isDataObject(a) && isDataObject(b)) || (Array.isArray(a) && Array.isArray(b));
  if (!areAlike) {
    yield* a === b ? [] : [{ path: path.join('.'), a, b }];
    return;
  }
  const [first, second] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  for (const key of new Set([...first.keys(), ...second.keys()])) {
    if (path.length > 0 || !IDLE_KEYS.includes(key)) {
      yield* changesAt([...path, key], first.get(key), second.get(key));
    }
  }
}

/** Each value that two saved scenarios give differently. */
export function scenarioChanges(a: unknown, b: unknown): ScenarioChange[] {
  return [...changesAt([], a, b)];
}
