import { counted } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import { describeVerdict, type Judged } from '../../run/output/verdict-text.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import { describeKind } from '../explain/wording.js';
import type { Branch, Parting, TraceComparison } from './first-difference.js';

export const DIFF_FORMAT_VERSION = 1;

export interface DiffedRun extends Judged {
  readonly folder: string;
  readonly version: string;
  readonly digest: string;
}

/** What `diff --json` prints. */
export interface RunDiff extends TraceComparison {
  readonly formatVersion: typeof DIFF_FORMAT_VERSION;
  readonly same: boolean;
  /** The top-level keys in which the two saved scenarios differ. Null if either cannot be read. */
  readonly scenarioKeys: readonly string[] | null;
  readonly a: DiffedRun;
  readonly b: DiffedRun;
}

/** Records that no task's story tells, such as counted work, have no wording and are shown by their fields. */
export function describeRecord(entry: TraceEntry): string {
  const { timeUs: _time, side: _side, kind, ...fields } = entry;
  const words = describeKind(entry);
  if (words === kind) {
    return [kind, ...Object.entries(fields).map(([key, value]) => `${key} ${JSON.stringify(value)}`)].join(', ');
  }
  return entry.task === undefined ? words : `task ${entry.task}: ${words}`;
}

function rowOf(entry: TraceEntry, mark: string): string[] {
  return [mark, `${exactSeconds(entry.timeUs)} s`, String(entry.side), describeRecord(entry)];
}

function branchLines(folder: string, { line, records }: Branch): string[] {
  if (line === null) {
    return ['', `Then ${folder} has ended.`];
  }
  const rows = records.map((entry, index) => rowOf(entry, index === 0 ? '>' : ' '));
  return ['', `Then in ${folder}, from line ${line} of its trace:`, ...table(rows)];
}

function howTheyDiffer({ keys, a, b }: Parting): string {
  const [first, second] = [a.records[0], b.records[0]];
  if (first === undefined || second === undefined) {
    return 'only one of them goes on';
  }
  if (first.kind !== second.kind) {
    return `one has a record of the kind "${first.kind}" and the other of "${second.kind}"`;
  }
  const show = (entry: TraceEntry, key: string): string => JSON.stringify(entry[key as keyof TraceEntry]) ?? 'absent';
  return keys.map((key) => `${key} is ${show(first, key)} against ${show(second, key)}`).join(', ');
}

function likelyCause({ a, b, scenarioKeys }: RunDiff): string[] {
  if (a.version !== b.version) {
    return wrap(`They were made by different versions of clustersim, ${a.version} and ${b.version}.`);
  }
  if (scenarioKeys === null) {
    return [];
  }
  if (scenarioKeys.length > 0) {
    return wrap(`Their scenarios differ in: ${scenarioKeys.join(', ')}.`);
  }
  return wrap(
    'Their scenarios are the same. So the scheduler is not deterministic, or code has changed that a scenario does not record: a command, or a file that a part imports.',
  );
}

export function diffReport(diff: RunDiff): string[] {
  const { a, b, equalRecords, parting } = diff;
  if (parting === null) {
    return [`The runs are the same in all ${counted(equalRecords, 'record')}.`];
  }
  const before = parting.before.map((entry) => rowOf(entry, ' '));
  return [
    ...wrap(`The runs part after ${counted(equalRecords, 'equal record')}: ${howTheyDiffer(parting)}.`),
    ...likelyCause(diff),
    ...(before.length === 0 ? [] : ['', 'In both:', ...table(before)]),
    ...branchLines(a.folder, parting.a),
    ...branchLines(b.folder, parting.b),
    '',
    `Verdicts: ${describeVerdict(a)} in ${a.folder}, ${describeVerdict(b)} in ${b.folder}.`,
  ];
}
