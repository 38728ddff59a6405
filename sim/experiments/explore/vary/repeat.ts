import type { DataObject } from '../../../input/data-document.js';
import type { Draft } from '../shrink/draft.js';
import { namesIn } from '../shrink/draft.js';
import { kindOf, withNamedSources } from '../shrink/list-tasks.js';
import { laterBy, withEdited, withTaskKeys } from './source-keys.js';

const NAMING_KEYS: readonly string[] = ['after', 'afterEnd', 'afterFailure', 'inputs'];
const NAME_KEYS: readonly string[] = ['name', 'id', 'afterEach', 'inputEach'];

/** A copy of a source, for a later time. Every name gets the same prefix, so the copies name only one another. */
function copyOf(source: DataObject, prefix: string, delayUs: number): DataObject {
  const renamed = (keys: DataObject): DataObject => {
    const named = withEdited(keys, NAME_KEYS, (name) => `${prefix}${name}`);
    const linked = withEdited(named, NAMING_KEYS, (names) => namesIn(names).map((name) => prefix + name));
    return withEdited(linked, ['outputs', 'files'], (files) => (files as DataObject[]).map(renamed));
  };
  if (kindOf(source) === 'file') {
    return { ...renamed(source), prefix: `${prefix}${source.prefix ?? ''}`, at: laterBy(source.at, delayUs) };
  }
  return withTaskKeys(renamed(source), (keys) => ({
    ...withEdited(renamed(keys), ['cancelAt'], (time) => laterBy(time, delayUs)),
    at: laterBy(keys.at, delayUs),
  }));
}

/** Of the names in a copy. The first, number 0, is the workload itself. */
export function prefixOfCopy(copy: number): string {
  return copy === 0 ? '' : `r${copy + 1}.`;
}

/** The workload, so many times over. */
export function repeated(draft: Draft, times: number, periodUs: number): Draft {
  const { workload } = withNamedSources(draft);
  const copies = Array.from({ length: times - 1 }, (_, index) =>
    workload.map((source) => copyOf(source, prefixOfCopy(index + 1), (index + 1) * periodUs)),
  );
  return { ...draft, workload: [...workload, ...copies.flat()] };
}
