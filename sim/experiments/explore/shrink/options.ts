import type { DataObject, DataPath } from '../../../input/data-document.js';
import { isDataObject, valueAt } from '../../../input/data-document.js';
import type { Draft } from './draft.js';
import { withValue } from './draft.js';
import { reduceCount } from './reduce.js';
import type { Search } from './search.js';

/** The scheduler's settings that say how many of something there are. */
const SIZE_SETTINGS: readonly DataPath[] = [
  ['replicas'],
  ['historyLimit'],
  ['transfers', 'perSource'],
  ['transfers', 'perDestination'],
];

function withOption(draft: Draft, seam: string, option: string, value: number): Draft {
  const given = valueAt(draft, ['parts', seam]);
  const keys = isDataObject(given) ? given : { use: given };
  return withValue(draft, ['parts', seam], {
    ...keys,
    options: { ...(keys.options as DataObject | undefined), [option]: value },
  });
}

/** A bug that takes 57 transfers to show needs as many tasks, until the 57 is lowered. Defaults are lowered too. */
export function lowerOptions(search: Search): void {
  for (const [seam, { options }] of Object.entries(search.best.scenario.parts)) {
    for (const [option, value] of Object.entries(options)) {
      if (Number.isInteger(value) && !option.endsWith('Us')) {
        reduceCount(value as number, (lower) => search.attempt(withOption(search.draft, seam, option, lower)));
      }
    }
  }
  for (const path of SIZE_SETTINGS.map((keys) => ['scheduler', ...keys])) {
    const count = valueAt(search.draft, path);
    if (typeof count === 'number') {
      reduceCount(count, (lower) => search.attempt(withValue(search.draft, path, lower)));
    }
  }
}
