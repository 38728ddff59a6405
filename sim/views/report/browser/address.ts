import { toSeconds, US_PER_SECOND } from '../../../input/text/quantities.js';
import type { TimeWindow } from '../../charts/time-axis.js';

/** What the address keeps of a view. Whatever is as the page opens it is left out. */
export interface Address {
  readonly window?: TimeWindow | undefined;
  readonly colour?: string | undefined;
  readonly find?: string | undefined;
  /** Whose story is open. */
  readonly task?: string | undefined;
}

export function readAddress(): Address {
  const values = new URLSearchParams(location.hash.slice(1));
  const [startUs = NaN, endUs = NaN] = ['from', 'to'].map(
    (key) => Number.parseFloat(values.get(key) ?? '') * US_PER_SECOND,
  );
  const [colour, find, task] = ['colour', 'find', 'task'].map((key) => values.get(key) ?? undefined);
  return {
    window: Number.isFinite(endUs - startUs) && endUs > startUs ? { startUs, endUs } : undefined,
    colour,
    find,
    task,
  };
}

export function writeAddress({ window, ...texts }: Address): void {
  const times = window && { from: String(toSeconds(window.startUs)), to: String(toSeconds(window.endUs)) };
  const given = Object.entries({ ...times, ...texts }).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const hash = given.length === 0 ? '' : `#${new URLSearchParams(given)}`;
  if (hash !== location.hash) {
    history.replaceState(null, '', location.href.replace(/#.*/, '') + hash);
  }
}
