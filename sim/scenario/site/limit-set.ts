import { COUNT_REASONS, TRES_REASONS } from '../../../src/protocol/pending-reasons.js';
import type { LimitSet, Tres } from '../../../src/slurm/site.js';
import type { Setting, Settings } from './settings.js';
import { parseLimit, parseSlurmTimeUs, parseTres } from './values.js';

const MODELLED_RESOURCE = /^(?:cpu|mem|node|billing|gres\/gpu(?::.+)?)$/;

/** With the longer names that `sacctmgr` takes for the same column. */
export function namesOf(title: string): string {
  const long = title
    .replace(/Submit/, 'SubmitJobs')
    .replace(/PU$/, 'PerUser')
    .replace(/PA$/, 'PerAccount');
  return [
    ...new Set([title, long, title.replace(/Submit/, 'SubmitJobs'), title.replace(/^(M..TRES(?:Mins)?)$/, '$1PerJob')]),
  ].join('|');
}

function readTres(row: Settings, title: string): Tres {
  const entries = Object.entries(row.get(namesOf(title), parseTres) ?? {});
  for (const [name, amount] of entries.filter(([resource]) => !MODELLED_RESOURCE.test(resource))) {
    row.omissions.add(row.find(namesOf(title)) as Setting, `${name}=${amount}`);
  }
  return Object.fromEntries(entries.filter(([resource]) => MODELLED_RESOURCE.test(resource)));
}

/** The limits in one row of `qos.psv` or `associations.psv`. */
export function readLimitSet(row: Settings, scope: 'qos' | 'association'): LimitSet {
  // Budgets depend on what was used before the log begins.
  row.omit(
    'GrpTRESMins|GrpWall|GrpJobsAccrue|MaxJobsAccrue|MaxJobsAccruePU|MaxJobsAccruePA|MinPrioThresh|MaxTRESRunMinsPU|MaxTRESRunMinsPA',
    /^$/,
  );
  const counts = Object.keys(COUNT_REASONS[scope]).map(
    (title) => [title, row.get(namesOf(title), parseLimit) ?? Infinity] as const,
  );
  return {
    tres: Object.fromEntries(Object.keys(TRES_REASONS[scope]).map((title) => [title, readTres(row, title)])),
    counts: Object.fromEntries(counts.filter(([, most]) => most !== Infinity)),
    maxWallUs: row.timeUs('MaxWall|MaxWallDurationPerJob', parseSlurmTimeUs) || undefined,
  };
}
