import { isNumber } from '../cells/numbers.js';
import { splitLine } from '../cells/rows.js';
import { isKnownTitle } from './titles.js';

interface HeaderPlace {
  readonly line: number;
  readonly delimiter: string;
}

/** Tab comes first, so that a table of one column is not split at its decimal commas. */
const DELIMITERS: readonly string[] = ['\t', ',', ';', '|'];
const LINES_SEARCHED = 50;
const MOST_TITLES_JUDGED = 200;
const DECLARED_DELIMITER = /^"?sep=(.)/i;

const STARTS_AS_DATA = /^\s*(?:\{|\[\s*(?:$|[[{"\d])|<|%YAML)/;
const SCENARIO_KEY = /^\s*["']?(?:version["']?\s*:\s*\d+\s*(?:#.*)?$|(?:cluster|workload)["']?\s*:\s*(?:$|[[{#]))/;
const SWF_LINE = /^;\s*(?:Version|Computer|MaxJobs|MaxProcs|MaxNodes)\s*:|^ *(?:-?[\d.]+ +){17}-?[\d.]+\s*$/;
const TRANSACTION = /^(?:# time |\d+ \d+ )\S* ?(?:MANAGER|MASTER|WORKER|TASK|CATEGORY) /;
/** A comment, an item of a list, or a key and its value. */
const PROSE_OR_YAML = /^\s*(?:#|- |[\w"' ]+:(?:\s|$))/;

interface Candidate extends HeaderPlace {
  readonly cells: readonly string[];
}

function candidates(head: readonly string[]): Candidate[] {
  const declared = DECLARED_DELIMITER.exec(head[0] ?? '')?.[1];
  const delimiters = declared === undefined ? DELIMITERS : [declared];
  return head
    .slice(0, LINES_SEARCHED)
    .flatMap((text, index) =>
      delimiters.map((delimiter) => ({ line: index + 1, delimiter, cells: splitLine(text, delimiter) })),
    )
    .filter(({ line }) => declared === undefined || line > 1);
}

/** The row that holds the most known titles. A title above the table may hold one by chance, but seldom more. */
function byTitles(rows: readonly Candidate[], named: readonly string[]): Candidate | undefined {
  let best: Candidate | undefined;
  let bestScore = 0;
  for (const row of rows) {
    const cells = row.cells.slice(0, MOST_TITLES_JUDGED).filter((cell) => cell !== '');
    const isTitle = (cell: string): boolean =>
      named.includes(cell.toLowerCase()) || (!/[\t,;|:]/.test(cell.replace(/[([].*/, '')) && isKnownTitle(cell));
    const score = cells.some(isNumber) ? cells.filter(isTitle).length - 1 : cells.filter(isTitle).length;
    if (score > bestScore) {
      best = row;
      bestScore = score;
    }
  }
  return best;
}

/** The first row of several cells that has one as wide beneath it, with a number in it. */
function byShape(rows: readonly Candidate[], head: readonly string[]): Candidate | undefined {
  return rows.find(({ line, delimiter, cells }) => {
    const below = splitLine(head[line] ?? '', delimiter);
    const isWide = cells.filter((cell) => cell !== '').length >= 2;
    return isWide && below.length === cells.length && below.some(isNumber) && !PROSE_OR_YAML.test(head[line - 1] ?? '');
  });
}

/** `named` holds the titles that the options give, in lower case. */
export function findHeader(head: readonly string[], named: readonly string[]): HeaderPlace | undefined {
  const rows = candidates(head);
  return byTitles(rows, named) ?? byShape(rows, head);
}

export function looksLikeJobTable(head: readonly string[]): boolean {
  const first = head.find((text) => text.trim() !== '') ?? '';
  const isOtherFormat = (text: string): boolean => {
    const start = text.slice(0, 400);
    return SCENARIO_KEY.test(start) || SWF_LINE.test(start) || TRANSACTION.test(start);
  };
  if (STARTS_AS_DATA.test(first) || head.some(isOtherFormat)) {
    return false;
  }
  const header = findHeader(head, []);
  return header !== undefined && !/^\s*- /.test(head[header.line - 1] ?? '');
}
