import { isEmptyRow, type Row } from '../cells/rows.js';
import { isFreeText } from './fields.js';
import type { Header } from './header.js';
import type { Realigner } from './realign.js';

const MOST_LINES = 1000;

function joined(row: Row, next: Row): Row {
  const broken = `${row.cells.at(-1)}\n${next.cells[0]}`;
  return { line: row.line, cells: [...row.cells.slice(0, -1), broken, ...next.cells.slice(1)] };
}

/** Joins the lines of a row in which text, such as the script in a SubmitLine, holds line breaks. */
export function* wholeRows(
  lines: Iterable<Row>,
  { names }: Header,
  realigner: Realigner,
  standsAlone: (line: Row) => boolean,
): Generator<Row> {
  const firstText = names.findIndex(isFreeText);
  if (firstText === -1) {
    yield* lines;
    return;
  }
  const width = names.findLastIndex((name) => name !== '') + 1;
  const endsInText = isFreeText(names.at(-1) ?? '');
  const fits = ({ cells }: Row): boolean =>
    cells.length >= width && realigner.align(cells.length < names.length ? [...cells, ''] : cells) !== undefined;
  const isFull = ({ cells }: Row): boolean => cells.length >= width && cells.length <= names.length;
  const continues = (row: Row, next: Row): boolean => {
    if ((isFull(row) && isFull(next)) || row.cells.length <= firstText || standsAlone(row)) {
      return false;
    }
    if (fits(row)) {
      // A line that begins as a job does is a row, even if it was cut short.
      return endsInText && (isEmptyRow(next.cells) || !(standsAlone(next) || realigner.beginsRow(next.cells)));
    }
    // Where a row begins with text, its last line looks like a whole row.
    return isFull(row) && standsAlone(next) ? false : firstText === 0 || !fits(next);
  };

  let row: Row | undefined;
  for (const next of lines) {
    if (row !== undefined && next.line - row.line < MOST_LINES && continues(row, next)) {
      row = joined(row, next);
      continue;
    }
    if (row !== undefined) {
      yield row;
    }
    row = next;
  }
  if (row !== undefined) {
    yield row;
  }
}
