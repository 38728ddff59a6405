import { CsvError, type Options, parse } from 'csv-parse/sync';
import { InputError } from '../../../input/input-error.js';
import { formatCount } from '../../../input/text/quantities.js';

export interface Row {
  /** On which it begins. */
  readonly line: number;
  /** Without their quotes, or the spaces around them. */
  readonly cells: readonly string[];
}

interface RowFormat {
  readonly delimiter: string;
  readonly hasQuotes: boolean;
  /** The lines above it are passed over. */
  readonly firstLine: number;
}

/** The readers judge a row's width themselves. A quote within an unquoted cell is text. */
const LENIENT: Options = { record_delimiter: '\n', relax_column_count: true, relax_quotes: true, trim: true };
const BATCH_CHARACTERS = 65_536;
const LONGEST_QUOTED_CELL = 1_000_000;
const QUOTE_HINT = 'Close the quote, and write a quote within a cell twice. If the file was cut short, save it again.';

export function isEmptyRow(cells: readonly string[]): boolean {
  return cells.every((cell) => cell === '');
}

/** The rows of a text, up to its first fault. */
function parseRows(text: string, options: Options): { records: string[][]; fault?: CsvError } {
  try {
    return { records: parse(text, { ...LENIENT, ...options }) };
  } catch (fault) {
    if (!(fault instanceof CsvError)) {
      throw fault;
    }
    const count = Number(fault.records);
    return { records: count > 0 ? parse(text, { ...LENIENT, ...options, to: count }) : [], fault };
  }
}

function trimmed(cells: readonly string[]): string[] {
  return cells.map((cell) => cell.trim());
}

/** The cells of one line. There are none if its quotes are amiss. */
export function splitLine(text: string, delimiter: string): string[] {
  return trimmed(parseRows(`${text}\n`, { delimiter }).records[0] ?? []);
}

function linesTaken(cells: readonly string[]): number {
  return cells.reduce((lines, cell) => lines + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);
}

/** The library streams only asynchronously, so it is given whole lines in batches. */
function* batches(lines: Iterable<string>, firstLine: number): Generator<string[]> {
  let batch: string[] = [];
  let characters = 0;
  let line = 0;
  for (const text of lines) {
    line += 1;
    if (line >= firstLine) {
      batch.push(text);
      characters += text.length + 1;
    }
    if (characters >= BATCH_CHARACTERS) {
      yield batch;
      batch = [];
      characters = 0;
    }
  }
  yield batch;
}

export function* readRows(lines: Iterable<string>, file: string, format: RowFormat): Generator<Row> {
  const { delimiter, hasQuotes, firstLine } = format;
  // The library's trimming is slow, and needed only to find a quote among spaces.
  const options = { delimiter, quote: hasQuotes, trim: hasQuotes };
  let line = firstLine;
  /** The lines of a row whose quote is still open. */
  let unfinished: string[] = [];
  for (const batch of batches(lines, firstLine)) {
    const texts = [...unfinished, ...batch];
    const batchLine = line;
    const { records, fault } = parseRows([...texts, ''].join('\n'), options);
    for (const cells of records) {
      yield { line, cells: trimmed(cells) };
      line += linesTaken(cells);
    }
    if (fault !== undefined && fault.code !== 'CSV_QUOTE_NOT_CLOSED') {
      throw new InputError('a cell goes on after its closing quote', QUOTE_HINT, { file, line });
    }
    unfinished = texts.slice(line - batchLine);
    if (unfinished.join('\n').length > LONGEST_QUOTED_CELL) {
      const problem = `a quote is still open after ${formatCount(LONGEST_QUOTED_CELL)} characters`;
      throw new InputError(problem, QUOTE_HINT, { file, line });
    }
  }
  if (unfinished.length > 0) {
    throw new InputError('a quote opens in this row and never closes', QUOTE_HINT, { file, line });
  }
}
