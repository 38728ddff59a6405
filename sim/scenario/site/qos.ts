import type { PreemptMode, Qos } from '../../../src/slurm/site.js';
import type { Place } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import type { SiteFile } from './files.js';
import { readLimitSet } from './limit-set.js';
import { readPreemptMode } from './partitions.js';
import type { SiteKeys } from './schema.js';
import { changesAt, type Omissions, type Setting, Settings } from './settings.js';
import { readTable } from './table.js';
import { parseCount, parseFactor, parseSlurmTimeUs } from './values.js';

const COMMAND = 'sacctmgr --parsable2 show qos';
const FLAGS = [
  'denyonlimit',
  'nodecay',
  'noreserve',
  'overpartqos',
  'partitionmaxnodes',
  'partitionminnodes',
  'partitiontimelimit',
  'requiresreservation',
  'usagefactorsafe',
];

function readQos(name: string, row: Settings, clusterMode: PreemptMode): Qos {
  const exemptUs = row.timeUs('PreemptExemptTime', parseSlurmTimeUs);
  row.omit('UsageThres|UsageThreshold|LimitFactor', /^0?\.?0*$/);
  const qos = {
    name,
    priority: row.get('Priority', parseCount) ?? 0,
    preempts: row.list('Preempt').map((other) => other.toLowerCase()),
    preemptMode: readPreemptMode(row) ?? clusterMode,
    graceUs: row.timeUs('GraceTime', (text) => parseSlurmTimeUs(/^\d+$/.test(text) ? `0:0:${text}` : text)) ?? 0,
    preemptExemptUs: exemptUs === Infinity ? undefined : exemptUs,
    usageFactor: row.get('UsageFactor', parseFactor) ?? 1,
    flags: row.choices('Flags', FLAGS, ['enforceusagethreshold', 'relative']),
    limits: readLimitSet(row, 'qos'),
  };
  row.finish(/^(?:name|id|descr(?:iption)?)$/);
  return qos;
}

export function readQoses(
  source: SiteFile | undefined,
  changes: SiteKeys['qos'],
  place: Place,
  clusterMode: PreemptMode,
  omissions: Omissions,
): Qos[] {
  const byName = new Map<string, readonly Setting[]>(source === undefined ? [['normal', []]] : []);
  for (const { line, cells } of source === undefined ? [] : readTable(source, 'Name', COMMAND)) {
    const name = new Settings(cells, omissions).text('Name')?.toLowerCase();
    if (name === undefined || byName.has(name)) {
      const problem = name === undefined ? 'this QOS has no name' : `the QOS ${quote(name)} is listed twice`;
      throw new InputError(problem, `Export the file again with: ${COMMAND}`, { file: source?.file ?? '', line });
    }
    byName.set(name, cells);
  }
  for (const [name, keys] of Object.entries(changes ?? {})) {
    const cells = byName.get(name.toLowerCase());
    if (cells === undefined) {
      throw place.at(name).error(`the site has no QOS ${quote(name)}`, suggest(name, [...byName.keys()], 'QOS'));
    }
    byName.set(name.toLowerCase(), [...cells, ...changesAt(keys, place.at(name))]);
  }
  return [...byName].map(([name, cells]) => readQos(name, new Settings(cells, omissions), clusterMode));
}
