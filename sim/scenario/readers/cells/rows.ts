import { InputError } from '../../../input/input-error.js';
import { formatCount } from '../../../input/text/quantities.js';

export interface Row {
  /** On which it begins. */
  readonly line: number;
  /** Without their quotes, or the spaces around them. */
  readonly cells: readonly string[];
}

const LONGEST_QUOTED_CELL = 1_000_000;
const QUOTE_HINT = 'Close the quote, and write a quote within a cell twice. If the file was cut short, save it again.';

export function isEmptyRow(cells: readonly string[]): boolean {
  return cells.every((cell) => cell === '');
}

/** Splits lines into cells by the rules of RFC 4180. It is fed a line at a time, so a file is never held whole. */
class CellSplitter {
  private cells: string[] = [];
  /** What there is so far of a quoted cell that is still open. */
  private quoted: string | undefined;

  constructor(private readonly delimiter: string) {}

  get openLength(): number | undefined {
    return this.quoted?.length;
  }

  /** Gives the row that this line completes, if it does. */
  take(text: string): string[] | undefined {
    let position = 0;
    while (position <= text.length) {
      if (this.quoted !== undefined) {
        position = this.readQuoted(text, position);
        if (position > text.length) {
          return undefined;
        }
      }
      position = this.readPlain(text, position);
    }
    const { cells } = this;
    this.cells = [];
    return cells;
  }

  /** Gives the position after the closing quote, or one beyond the line's end if there is none. */
  private readQuoted(text: string, start: number): number {
    let close = text.indexOf('"', start);
    while (close !== -1 && text[close + 1] === '"') {
      close = text.indexOf('"', close + 2);
    }
    const content = close === -1 ? `${text.slice(start)}\n` : text.slice(start, close);
    this.quoted += content.replaceAll('""', '"');
    return close === -1 ? text.length + 1 : close + 1;
  }

  /** Opens a quote, or else finishes the cell. */
  private readPlain(text: string, start: number): number {
    const found = text.indexOf(this.delimiter, start);
    const end = found === -1 ? text.length : found;
    const plain = text.slice(start, end);
    if (this.quoted === undefined && plain.trimStart().startsWith('"')) {
      this.quoted = '';
      return text.indexOf('"', start) + 1;
    }
    this.cells.push(((this.quoted ?? '') + plain).trim());
    this.quoted = undefined;
    return end + this.delimiter.length;
  }
}

/** The cells of one line. There are none if it leaves a quote open. */
export function splitLine(text: string, delimiter: string): string[] {
  return new CellSplitter(delimiter).take(text) ?? [];
}

interface RowFormat {
  readonly delimiter: string;
  readonly hasQuotes: boolean;
  /** The lines above it are passed over. */
  readonly firstLine: number;
}

export function* readRows(lines: Iterable<string>, file: string, format: RowFormat): Generator<Row> {
  const { delimiter, hasQuotes, firstLine } = format;
  const splitter = new CellSplitter(delimiter);
  let line = 0;
  let rowLine = firstLine;
  for (const text of lines) {
    line += 1;
    if (line < firstLine) {
      continue;
    }
    const cells = hasQuotes ? splitter.take(text) : text.split(delimiter).map((cell) => cell.trim());
    if (cells !== undefined) {
      yield { line: rowLine, cells };
      rowLine = line + 1;
    } else if ((splitter.openLength ?? 0) > LONGEST_QUOTED_CELL) {
      const problem = `a quote is still open after ${formatCount(LONGEST_QUOTED_CELL)} characters`;
      throw new InputError(problem, QUOTE_HINT, { file, line: rowLine });
    }
  }
  if (splitter.openLength !== undefined) {
    throw new InputError('a quote opens in this row and never closes', QUOTE_HINT, { file, line: rowLine });
  }
}
