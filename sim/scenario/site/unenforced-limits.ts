import type { LimitSet, Site } from '../../../src/slurm/site.js';
import { printable, quote } from '../../input/quote.js';
import { listSome } from '../../input/text/quantities.js';
import { readLimitSet } from './limit-set.js';
import type { OpenSite } from './open-site.js';
import { changesAt, errorAt, Omissions, Settings } from './settings.js';

const MOST_LISTED = 5;
const SCOPES = [
  ['qos', 'qos'],
  ['accounts', 'association'],
] as const;

function setsAny({ counts, tres, maxWallUs = Infinity }: LimitSet): boolean {
  return maxWallUs !== Infinity || [counts, ...Object.values(tres)].some((each) => Object.keys(each).length > 0);
}

function refuseChangedLimits({ keys, place }: OpenSite): void {
  for (const [key, scope] of SCOPES) {
    const limit = Object.entries(keys[key] ?? {})
      .flatMap(([name, values]) => changesAt(values, place.at(key, name)))
      .find((setting) => setsAny(readLimitSet(new Settings([setting], new Omissions()), scope)));
    if (limit !== undefined) {
      throw errorAt(
        limit,
        `${quote(limit.key)} would have no effect, since the site's AccountingStorageEnforce lacks "limits"`,
        'Also set site.settings.AccountingStorageEnforce=limits.',
      );
    }
  }
}

/** Refuses a limit that the scenario sets in vain, unless it also chooses what is enforced. Gives notes on the rest. */
export function checkUnenforcedLimits(opened: OpenSite, { enforcesLimits, qoses, associations }: Site): string[] {
  if (enforcesLimits) {
    return [];
  }
  if (!Object.keys(opened.keys.settings ?? {}).some((key) => key.toLowerCase() === 'accountingstorageenforce')) {
    refuseChangedLimits(opened);
  }
  const holders = new Set([
    ...qoses.filter(({ limits }) => setsAny(limits)).map(({ name }) => `QOS ${name}`),
    ...associations.filter(({ limits }) => setsAny(limits)).map(({ account }) => `account ${account}`),
  ]);
  const listed = printable(listSome([...holders], MOST_LISTED));
  return holders.size === 0
    ? []
    : [`AccountingStorageEnforce lacks "limits", so the limits of these have no effect, as in Slurm: ${listed}.`];
}
