import type { Place } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import type { LineInput } from '../../../input/line-input.js';
import { quote } from '../../../input/quote.js';
import { counted } from '../../../input/text/quantities.js';
import { isBlank, LONGEST_VALUE, located } from '../cells/cell.js';
import { isEmptyRow, type Row, readRows } from '../cells/rows.js';
import { EXPORT_HINT, ID_FIELDS } from './fields.js';
import type { Header } from './header.js';
import { type AlignedCells, Realigner } from './realign.js';
import { wholeRows } from './whole-rows.js';

/** It closes output that was pasted from a message. */
const CODE_FENCE = '```';

/** "nan", "none" and "null" are names like any other. */
const NAME_FIELDS: ReadonlySet<string> = new Set([
  'user',
  'partition',
  'cluster',
  'constraints',
  'account',
  'qos',
  'reservation',
]);
const NO_NAME = /^(?:|-|\(null\))$/;

interface Table {
  readonly file: string;
  readonly header: Header;
  readonly positions: ReadonlyMap<string, number>;
  readonly options: Place;
}

/** One row, whose cells are parsed only when they are asked for. */
export class SacctRecord {
  /** Whether a cell was asked for that a delimiter in the row's text leaves in doubt. It then has no value. */
  isInDoubt: boolean = false;

  constructor(
    private readonly table: Table,
    readonly line: number,
    private readonly cells: AlignedCells,
  ) {}

  has(field: string): boolean {
    return this.table.positions.has(field);
  }

  /** The value of the first of these fields that has one. */
  get<Value>(fields: readonly string[], parse: (text: string, field: string) => Value | undefined): Value | undefined {
    for (const field of fields) {
      const position = this.table.positions.get(field);
      const value = position === undefined ? undefined : this.parseAt(position, (text) => parse(text, field));
      if (value !== undefined) {
        return value;
      }
    }
    return undefined;
  }

  error(problem: string): InputError {
    return new InputError(problem, EXPORT_HINT, { file: this.table.file, line: this.line });
  }

  private parseAt<Value>(position: number, parse: (text: string) => Value): Value | undefined {
    const { file, header, options } = this.table;
    const title = header.titles[position] ?? '';
    const text = this.cells[position];
    if (text === undefined) {
      // Lists hold commas in every row, so this is no odd record.
      if (header.delimiter === ',') {
        throw this.error(`a value holds the delimiter ",", so ${quote(title)} is ambiguous`);
      }
      this.isInDoubt = true;
      return undefined;
    }
    const isEmpty = NAME_FIELDS.has(header.names[position] ?? '') ? NO_NAME.test(text) : isBlank(text);
    try {
      return isEmpty ? undefined : parse(text);
    } catch (thrown) {
      throw located(thrown, title, { file, line: this.line }, options);
    }
  }
}

function misfitError({ file, header }: Table, { line, cells }: Row): InputError {
  const sizes = `this row has ${counted(cells.length, 'cell')}, but the header has ${header.names.length}`;
  const cause =
    cells.length < header.names.length
      ? 'the file was cut short, or this line is damaged'
      : `a value holds the delimiter ${quote(header.delimiter)}, and no reading fits the columns`;
  return new InputError(`${sizes}: ${cause}`, EXPORT_HINT, { file, line });
}

/** Outputs that were joined into one file repeat the header. */
function isHeaderAgain({ titles }: Header, { cells }: Row): boolean {
  return titles.every((title, position) => title === cells[position]);
}

/** Such as "Total" or "Exported on Monday", in the place of a job's id. */
function isRemark({ cells }: Row, { names }: Header): boolean {
  const [first = '', ...others] = cells;
  const isSentence = /^\D+ /.test(first.slice(0, LONGEST_VALUE)) && isEmptyRow(others);
  return ID_FIELDS.includes(names[0] ?? '') && (isSentence || /^(?:#|totals?:?$)/i.test(first));
}

/** Gives undefined for a row that is a remark. */
export function* readRecords(input: LineInput, header: Header, options: Place): Generator<SacctRecord | undefined> {
  const { names, delimiter, hasQuotes } = header;
  const positions = new Map(names.map((name, position) => [name, position]));
  const table: Table = { file: input.file, header, positions, options };
  const realigner = new Realigner(header);
  const leastCells = names.findLastIndex((name) => name !== '') + 1;
  const lines = readRows(input.lines(), input.file, { delimiter, hasQuotes, firstLine: header.line + 1 });
  const isFiller = (row: Row): boolean =>
    row.cells.every(isBlank) || row.cells[0] === CODE_FENCE || isHeaderAgain(header, row);
  for (const row of wholeRows(lines, header, realigner, (line) => isFiller(line) || isRemark(line, header))) {
    if (isFiller(row)) {
      continue;
    }
    if (isRemark(row, header)) {
      yield undefined;
      continue;
    }
    const cells = row.cells.length > names.length ? realigner.align(row.cells) : row.cells;
    if (cells === undefined || cells.length < leastCells) {
      throw misfitError(table, row);
    }
    yield new SacctRecord(table, row.line, cells);
  }
}
