import type { Place } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { LIMITS } from '../../../input/limits.js';
import type { LineInput } from '../../../input/line-input.js';
import { quote } from '../../../input/quote.js';
import { counted, formatCount } from '../../../input/text/quantities.js';
import { checkJobCount, isBlank } from '../cells/cell.js';
import { sizeUnitSpelled, type Tres, tresAmount } from '../cells/resources.js';
import { isEmptyRow, type Row, readRows } from '../cells/rows.js';
import { type Columns, chooseColumns } from './columns.js';
import { findHeader } from './header.js';
import { isNextflowTrace } from './nextflow.js';
import type { CsvOptions } from './options.js';
import { type Role, unitIn } from './titles.js';

export interface TableRow {
  readonly line: number;
  readonly texts: Readonly<Partial<Record<Role, string>>>;
  /** Its first cell that is not empty. */
  readonly label: string;
  readonly filledCells: number;
  readonly isShort: boolean;
}

/** The cells that jobs are made of. They are held as text, since a later row may show how to read an earlier one. */
export interface Table {
  readonly file: string;
  readonly delimiter: string;
  readonly isNextflow: boolean;
  readonly columns: Columns;
  readonly ignoredTitles: readonly string[];
  readonly rows: readonly TableRow[];
}

const TRES_BY_ROLE: Readonly<Partial<Record<Role, Tres>>> = { cores: 'cpu', nodes: 'node', memory: 'mem' };
const COUNT_UNIT = /^[([]?(?:#|count|cores|cpus|gpus|nodes|[kmgt]i?b|%)[)\]]?$/i;

function partOfTres(list: string, role: Role): string {
  const resource = TRES_BY_ROLE[role];
  return resource === undefined ? list : (tresAmount(list, resource) ?? '');
}

function keepCells({ line, cells }: Row, columns: Columns, width: number): TableRow {
  const texts: Partial<Record<Role, string>> = {};
  for (const [role, { position }] of columns) {
    const text = cells[position] ?? '';
    texts[role] = position === columns.get('tres')?.position ? partOfTres(text, role) : text;
  }
  const filled = cells.filter((cell) => cell !== '');
  return { line, texts, label: filled[0] ?? '', filledCells: filled.length, isShort: cells.length < width };
}

function checkWidth({ line, cells }: Row, titles: readonly string[], delimiter: string, file: string): void {
  if (!isEmptyRow(cells.slice(titles.length))) {
    const problem = `this row has ${counted(cells.length, 'cell')}, but the header has ${titles.length}`;
    throw new InputError(problem, `Put quotes around a value that holds ${quote(delimiter)}.`, { file, line });
  }
}

function isUnitsRow({ cells }: Row): boolean {
  return cells.some(unitIn) && cells.every((cell) => unitIn(cell) || isBlank(cell) || COUNT_UNIT.test(cell));
}

/** A unit in a title or an option comes first. */
function withUnits(columns: Columns, { cells }: Row): Columns {
  return new Map(
    [...columns].map(([role, column]) => [
      role,
      {
        ...column,
        unit: column.unit ?? unitIn(cells[column.position] ?? ''),
        sizeUnit: column.sizeUnit ?? sizeUnitSpelled(cells[column.position]?.replace(/[()[\]]/g, '') ?? ''),
      },
    ]),
  );
}

export function readTable(input: LineInput, options: CsvOptions, place: Place): Table {
  const { file } = input;
  const named = Object.values(options.columns).flatMap((title) => title?.toLowerCase() ?? []);
  const { line: firstLine = 1, delimiter = ',' } = findHeader(input.head, named) ?? {};
  const fileRows = readRows(input.lines(), file, { delimiter, hasQuotes: true, firstLine });
  const first = fileRows.next();
  const titles = first.done ? [] : first.value.cells;
  const header = { file, line: firstLine };
  if (titles.length > LIMITS.tableColumns) {
    throw new InputError(`the table has more than ${formatCount(LIMITS.tableColumns)} columns`, 'Remove some.', header);
  }
  let columns = chooseColumns(titles, { options, place, header });
  const width = titles.findLastIndex((title) => title !== '') + 1;

  const rows: TableRow[] = [];
  for (const row of fileRows) {
    const isHeaderAgain = titles.every((title, position) => title === row.cells[position]);
    const isComment = row.cells[0]?.startsWith('# ') && row.cells.length < width;
    if (rows.length === 0 && isUnitsRow(row)) {
      columns = withUnits(columns, row);
    } else if (!isEmptyRow(row.cells) && !isHeaderAgain && !isComment) {
      checkWidth(row, titles, delimiter, file);
      rows.push(keepCells(row, columns, width));
      checkJobCount(rows.length, { file, line: row.line });
    }
  }
  const last = rows.at(-1);
  if (last?.isShort && input.endsInMidLine) {
    const hint = 'Save or copy the file again. If this row is whole, end it with a line break.';
    throw new InputError('the file ends in the middle of this row', hint, { file, line: last.line });
  }
  const used = new Set([...columns.values()].map(({ position }) => position));
  const ignoredTitles = titles.filter((title, position) => title !== '' && !used.has(position));
  return { file, delimiter, isNextflow: isNextflowTrace(titles), columns, ignoredTitles, rows };
}
