import { LONGEST_VALUE } from '../cells/cell.js';
import { mayHoldDelimiter, shapeOf } from './fields.js';
import type { Header } from './header.js';

/** A cell is undefined where the row can be read in several ways that disagree about it. */
export type AlignedCells = readonly (string | undefined)[];

interface Column {
  readonly stretches: boolean;
  readonly shape: RegExp | undefined;
}

const MOST_EXTRA_CELLS = 1000;

/** Puts a row back into its columns when text such as a job's name holds the delimiter, which sacct never escapes. */
export class Realigner {
  private readonly columns: readonly Column[];

  constructor(private readonly header: Header) {
    this.columns = header.names.map((name) => ({
      stretches: mayHoldDelimiter(name, header.delimiter),
      shape: name === '' ? /^$/ : shapeOf(name),
    }));
  }

  /** Gives undefined if no reading fits. A column's shift is the number of extra cells before it. */
  align(cells: readonly string[]): AlignedCells | undefined {
    const extra = cells.length - this.columns.length;
    if (extra > MOST_EXTRA_CELLS) {
      return undefined;
    }
    const shiftsByColumn = this.shiftsFromLeft(cells, extra);
    let later = shiftsByColumn.at(-1)?.includes(extra) ? [extra] : [];
    if (later.length === 0) {
      return undefined;
    }
    const aligned: (string | undefined)[] = [];
    for (const [index, { stretches }] of [...this.columns.entries()].reverse()) {
      const largest = later.at(-1) ?? 0;
      const shifts = stretches ? (shiftsByColumn[index] ?? []).filter((shift) => shift <= largest) : later;
      const isCertain = shifts.length === 1 && later.length === 1;
      const pieces = cells.slice(index + (shifts[0] ?? 0), index + largest + 1);
      aligned.push(isCertain ? pieces.join(this.header.delimiter) : undefined);
      later = shifts;
    }
    return aligned.reverse();
  }

  /** Whether these cells could be the first of a row. The last may be incomplete. */
  beginsRow(cells: readonly string[]): boolean {
    const fits = (cell: string, index: number): boolean =>
      this.columns[index]?.shape?.test(cell.slice(0, LONGEST_VALUE)) ?? true;
    return cells.length > 1 ? cells.slice(0, -1).every(fits) : /^\d+$/.test(cells[0] ?? '');
  }

  /** For each column, and then the row's end, the rising shifts that it and the columns before it allow. */
  private shiftsFromLeft(cells: readonly string[], extra: number): number[][] {
    const shiftsByColumn: number[][] = [];
    let reached = [0];
    for (const [index, { stretches, shape }] of this.columns.entries()) {
      const fitting = reached.filter(
        (shift) => shape?.test(cells[index + shift]?.slice(0, LONGEST_VALUE) ?? '') ?? true,
      );
      shiftsByColumn.push(fitting);
      const [least] = fitting;
      reached =
        stretches && least !== undefined
          ? Array.from({ length: extra - least + 1 }, (_, step) => least + step)
          : fitting;
    }
    return [...shiftsByColumn, reached];
  }
}
