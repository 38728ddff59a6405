import type { NodeSpell, Outage, Reservation } from '../../../src/slurm/site.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { parseDate } from '../readers/cells/dates.js';
import { pairsOf } from './conf-lines.js';
import type { SiteFile } from './files.js';
import type { NodeNames } from './node-names.js';
import { errorAt, type Omissions, type Setting, Settings } from './settings.js';
import { SpellNotes } from './spell-notes.js';
import { readTable } from './table.js';
import { parseCount, parseSlurmTimeUs } from './values.js';

const HOUR_US = 3600 * US_PER_SECOND;
const DAY_US = 24 * HOUR_US;
const REPEATS_US: Readonly<Record<string, number>> = { HOURLY: HOUR_US, DAILY: DAY_US, WEEKLY: 7 * DAY_US };
const FLAGS = [
  ...Object.keys(REPEATS_US),
  'MAINT',
  'SPEC_NODES',
  'ALL_NODES',
  'PART_NODES',
  'IGNORE_JOBS',
  'STATIC',
  'NO_HOLD_JOBS_AFTER_END',
  'USER_DELETE',
];
const EVENTS_COMMAND = 'sacctmgr --parsable2 show events start=now-30days format=NodeName,TimeStart,TimeEnd,State';
const RESERVATIONS_HINT =
  'Give ReservationName, StartTime, EndTime or Duration, and Nodes. Or export the file again with: scontrol --oneliner show reservations';

export interface SpellContext {
  readonly nodes: NodeNames;
  readonly omissions: Omissions;
  readonly notes: string[];
  /** The start of the run, and the end of its log, since 1970. Undefined if the workload has no dates. Local ones have no zone. */
  readonly dates: { readonly originUs: number; readonly endUs: number; readonly isLocal: boolean } | undefined;
  /** Cores by `WorkerId`. */
  readonly cores: readonly number[];
}

/** Counts from the run's time 0, and so serves a log that has no dates. */
const SINCE_START = /^\+\d+$/;
const NO_TIME = /^(?:unknown|none|unlimited)$/i;

function parseInstantUs(text: string, originUs: number): number {
  if (SINCE_START.test(text)) {
    return Number(text) * US_PER_SECOND;
  }
  if (NO_TIME.test(text)) {
    return Infinity;
  }
  return (/^\d+$/.test(text) ? Number(text) * US_PER_SECOND : parseDate(text, undefined).us) - originUs;
}

/** Undefined for a time that no zone could shift. */
function isLocalTime(text: string): boolean | undefined {
  if (SINCE_START.test(text) || NO_TIME.test(text)) {
    return undefined;
  }
  return !/^\d+$/.test(text) && !parseDate(text, undefined).hasZone;
}

function readSpell(
  row: Settings,
  head: Setting,
  nodesKey: string,
  hint: string,
  { nodes, dates, omissions }: SpellContext,
  notes: SpellNotes,
): NodeSpell | undefined {
  const keys = ['StartTime|TimeStart|Start', 'EndTime|TimeEnd|End'];
  const [startUs, statedEndUs] = keys.map((key) => row.get(key, (text) => parseInstantUs(text, dates?.originUs ?? 0)));
  const endUs = statedEndUs ?? row.get('Duration', (text) => (startUs ?? 0) + parseSlurmTimeUs(text));
  const members = row.get(nodesKey, nodes.existing);
  if (startUs === undefined || endUs === undefined || members === undefined || endUs < startUs) {
    throw errorAt(head, 'this needs its nodes, a start, and an end that is no earlier', hint);
  }
  const times = keys.flatMap((key) => row.text(key) ?? []);
  if (dates === undefined && !times.every((text) => SINCE_START.test(text))) {
    omissions.add(head);
    return undefined;
  }
  if (dates !== undefined && times.some((text) => isLocalTime(text) === !dates.isLocal)) {
    notes.addOtherZone(head);
  }
  const unknown = nodes.unknownIn(row.text(nodesKey) ?? '');
  if (unknown.length > 0) {
    notes.addUnknownNodes(head, unknown, members.length > 0);
  }
  return { nodes: members, startUs, endUs };
}

/** One list of settings for each reservation, whether it has one line or several. */
function reservationRecords({ file, lines }: SiteFile): [Setting, ...Setting[]][] {
  const records: [Setting, ...Setting[]][] = [];
  for (const [index, line] of lines.entries()) {
    const text = line.trim().replace(/\sComment=.*/, '');
    const settings = /^(?:No reservations in the system|#.*|Comment=.*)$/i.test(text)
      ? []
      : pairsOf(text, { file, line: index + 1 });
    for (const setting of settings) {
      if (setting.key.toLowerCase() === 'reservationname') {
        records.push([setting]);
      } else if (records.at(-1)?.push(setting) === undefined) {
        throw errorAt(setting, 'this line belongs to no ReservationName', RESERVATIONS_HINT);
      }
    }
  }
  return records;
}

/** Slurm shows only the next time of one that repeats, so it is taken to have repeated throughout the log. */
function repeated(spell: NodeSpell, everyUs: number, lastUs: number): NodeSpell[] {
  const first = Math.floor(-spell.endUs / everyUs) + 1;
  const count = Math.ceil((lastUs - spell.startUs) / everyUs) - first + 1;
  return Array.from({ length: Math.max(0, count) }, (_, index) => {
    const shiftUs = (first + index) * everyUs;
    return { nodes: spell.nodes, startUs: spell.startUs + shiftUs, endUs: spell.endUs + shiftUs };
  });
}

export function readReservations(source: SiteFile | undefined, context: SpellContext): Reservation[] {
  const { omissions, dates, cores } = context;
  const notes = new SpellNotes('reservations');
  const reservations = (source === undefined ? [] : reservationRecords(source)).flatMap(([head, ...rest]) => {
    const record = new Settings(rest, omissions);
    const flags = record.choices('Flags', FLAGS, [
      'WEEKDAY',
      'WEEKEND',
      'FLEX',
      'MAGNETIC',
      'OVERLAP',
      'TIME_FLOAT',
      'ANY_NODES',
      'REPLACE',
      'REPLACE_DOWN',
    ]);
    const read = readSpell(record, head, 'Nodes', RESERVATIONS_HINT, context, notes);
    record.omit('Licenses|BurstBuffer|MaxStartDelay');
    if (read === undefined) {
      return [];
    }
    const spell = flags.includes('ALL_NODES') ? { ...read, nodes: [...cores.keys()] } : read;
    if (
      (record.get('CoreCnt', parseCount) ?? Infinity) * 2 <
        read.nodes.reduce((sum, node) => sum + (cores[node] ?? 0), 0) ||
      record.find('CoreIDs') !== undefined
    ) {
      omissions.add(record.find('CoreCnt') ?? head);
    }
    const everyUs = flags.map((flag) => REPEATS_US[flag]).find((each) => each !== undefined);
    if (everyUs !== undefined && dates === undefined) {
      omissions.add(record.find('Flags') ?? head);
    }
    const spells =
      everyUs === undefined || dates === undefined || spell.endUs === Infinity
        ? [spell]
        : repeated(spell, everyUs, dates.endUs - dates.originUs);
    return spells.filter(({ endUs }) => endUs > 0).map((each) => ({ ...each, name: head.value }));
  });
  context.notes.push(...notes.all(dates?.isLocal === true));
  return reservations;
}

export function readOutages(source: SiteFile | undefined, context: SpellContext): Outage[] {
  const notes = new SpellNotes('outages');
  const outages = (source === undefined ? [] : readTable(source, 'NodeName', EVENTS_COMMAND)).flatMap(({ cells }) => {
    const row = new Settings(cells, context.omissions);
    const head = row.find('NodeName') as Setting;
    const state = row.text('State') ?? 'DOWN';
    // A row with no node and no state is about the cluster's resources.
    if (head.value === '' && row.text('State') === undefined) {
      return [];
    }
    const spell = readSpell(row, head, 'NodeName', `Export the file again with: ${EVENTS_COMMAND}`, context, notes);
    row.omit('State', /DOWN|DRAIN|DRNG|FAIL|MAINT|BOOT|FUTURE|INVAL|IDLE|ALLOC|MIX|POWER|CLOUD/i);
    const isOut = /DOWN|DRAIN|DRNG|FAIL|MAINT|REBOOT|BOOT|FUTURE|INVAL/i.test(state.replace(/POWER\w*_DOWN/i, ''));
    return spell === undefined || spell.endUs <= 0 || !isOut ? [] : [{ ...spell, stopsJobs: /^DOWN/i.test(state) }];
  });
  context.notes.push(...notes.all(context.dates?.isLocal === true));
  return outages;
}
