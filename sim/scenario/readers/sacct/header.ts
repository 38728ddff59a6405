import { InputError } from '../../../input/input-error.js';
import { splitLine } from '../cells/rows.js';
import { CORE_FIELDS, ELAPSED_FIELDS, EXPORT_HINT, ID_FIELDS, isSacctField } from './fields.js';

export interface Header {
  readonly line: number;
  readonly delimiter: string;
  /** sacct quotes nothing, but a spreadsheet that saved its output may have. */
  readonly hasQuotes: boolean;
  readonly titles: readonly string[];
  /** The titles in lower case. */
  readonly names: readonly string[];
}

const LINES_SEARCHED = 30;
const LEAST_KNOWN_SHARE = 0.75;
const SPREADSHEET_DELIMITER = /^[,;\t]$/;
/** What follows the first title, which somebody may have parted into words. */
const FIRST_DELIMITER = /^[^a-z]{0,20}[a-z]+(?:[ _-][a-z]+){0,3}"?([^a-z\d"]{1,40})/i;
/** A table of jobs that somebody typed is unlikely to have these. */
const TELLTALE_FIELD = /raw$|tres$|^(?:alloccpus|reqcpus|exitcode|nodelist|reqmem|maxrss)$/;
const JOB_STATE =
  /(?:^|[^\w ])(?:COMPLETED|FAILED|CANCELLED(?: by \d+)?|TIMEOUT|RUNNING|PENDING|NODE_FAIL)(?:$|[^\w ])/;
const STEP_ID = /\d\.(?:batch|extern)\b/;
const SLURM_TIME = /\d\d:\d\d:\d\d/;

function isMostlyFields(names: readonly string[]): boolean {
  const given = names.filter((name) => name !== '');
  return given.length >= 2 && given.filter(isSacctField).length >= given.length * LEAST_KNOWN_SHARE;
}

function headerOn(text: string, line: number): Header | undefined {
  const between = FIRST_DELIMITER.exec(text)?.[1];
  const delimiter = between?.trim() || (between?.includes('\t') ? '\t' : undefined);
  if (delimiter === undefined) {
    return undefined;
  }
  const titles = splitLine(text, delimiter);
  const names = titles.map((title) => title.toLowerCase().replace(/[\s_-]/g, ''));
  const hasQuotes = SPREADSHEET_DELIMITER.test(delimiter) || text.includes('"');
  return isMostlyFields(names) ? { line, delimiter, hasQuotes, titles, names } : undefined;
}

function findHeader(head: readonly string[]): Header | undefined {
  return head
    .slice(0, LINES_SEARCHED)
    .map((text, index) => headerOn(text, index + 1))
    .find((header) => header !== undefined);
}

function isFixedWidthHeader(text: string): boolean {
  const names = text.trim().toLowerCase().split(/ +/);
  return names.some((name) => ID_FIELDS.includes(name)) && isMostlyFields(names);
}

function isRowWithoutHeader(text: string): boolean {
  const startsWithId = /^\d+(?:[_+.][\w[\]%,-]+)?(?:[^\w\s,;.:-]| {2})/.test(text);
  return startsWithId && JOB_STATE.test(text.replace(/ {2,}| (?=[A-Z])/g, '|'));
}

export function looksLikeSacct(head: readonly string[]): boolean {
  const header = findHeader(head);
  if (header === undefined) {
    const first = head.find((text) => text.trim() !== '') ?? '';
    return head.slice(0, LINES_SEARCHED).some(isFixedWidthHeader) || isRowWithoutHeader(first);
  }
  if (!SPREADSHEET_DELIMITER.test(header.delimiter)) {
    return true;
  }
  const isSlurmRow = (text: string): boolean => STEP_ID.test(text) || (JOB_STATE.test(text) && SLURM_TIME.test(text));
  const hasId = header.names.some((name) => ID_FIELDS.includes(name));
  return hasId && (header.names.some((name) => TELLTALE_FIELD.test(name)) || head.some(isSlurmRow));
}

function missingColumns({ names }: Header): string[] {
  const has = (...fields: readonly string[]): boolean => fields.some((field) => names.includes(field));
  const needs: readonly (readonly [string, boolean])[] = [
    ['JobID', has(...ID_FIELDS)],
    ['Submit', has('submit')],
    ['Elapsed (or Start and End)', has(...ELAPSED_FIELDS) || (has('start') && has('end'))],
    ['AllocCPUS (or NCPUS, ReqCPUS or a TRES column)', has(...CORE_FIELDS)],
  ];
  return needs.filter(([, isMet]) => !isMet).map(([column]) => column);
}

export function readHeader(head: readonly string[], file: string): Header {
  const header = findHeader(head);
  if (header === undefined) {
    const fixedWidthLine = head.findIndex(isFixedWidthHeader) + 1;
    const problem =
      fixedWidthLine > 0
        ? "this is sacct's fixed-width output, which cuts long values short"
        : 'this looks like the output of sacct, but it has no header to name its columns';
    throw new InputError(problem, EXPORT_HINT, { file, line: Math.max(1, fixedWidthLine) });
  }
  const missing = missingColumns(header);
  if (missing.length > 0) {
    const problem = `this sacct output has no column for ${missing.join(' or for ')}`;
    throw new InputError(problem, EXPORT_HINT, { file, line: header.line });
  }
  return header;
}
