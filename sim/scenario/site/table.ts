import { InputError } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import { counted } from '../../input/text/quantities.js';
import { isEmptyRow, readRows, splitLine } from '../readers/cells/rows.js';
import type { SiteFile } from './files.js';
import type { Setting } from './settings.js';

const DELIMITERS = ['|', '\t', ';', ','];
const LINES_BEFORE_HEADER = 50;

export interface TableRow {
  readonly line: number;
  /** Under their titles, less any spaces. */
  readonly cells: readonly Setting[];
}

function keyOf(title: string): string {
  return title.replace(/[\s_-]/g, '');
}

/** Slurm's own names are in lower case, so "Total" is a spreadsheet's. */
const REMARK = /^(?:#|```|Total:?$)/;

function findHeader(
  { lines }: SiteFile,
  needed: RegExp,
): { line: number; delimiter: string; keys: string[] } | undefined {
  for (const [index, text] of lines.slice(0, LINES_BEFORE_HEADER).entries()) {
    for (const delimiter of DELIMITERS) {
      const keys = splitLine(text, delimiter).map(keyOf);
      if (keys.length > 1 && keys.some((key) => needed.test(key))) {
        return { line: index + 1, delimiter, keys };
      }
    }
  }
  return undefined;
}

/** Reads what `sacctmgr --parsable2` prints. The header is the first line that has the title `needed`. */
export function readTable(source: SiteFile, needed: string, command: string): TableRow[] {
  const { file, lines } = source;
  const hint = `Export it with: ${command}`;
  const header = findHeader(source, new RegExp(`^${needed}$`, 'i'));
  if (header === undefined) {
    if (lines.every((line) => line.trim() === '')) {
      throw new InputError('the file is empty', `${hint}. Or remove it.`, { file, line: 1 });
    }
    throw new InputError(`there is no header with the column ${quote(needed)}, and bars between the titles`, hint, {
      file,
      line: 1,
    });
  }
  const { delimiter, keys } = header;
  const width = keys.findLastIndex((key) => key !== '') + 1;
  const repeated = keys.find((key, position) => key !== '' && keys.indexOf(key) < position);
  if (repeated !== undefined) {
    throw new InputError(`two columns have the title ${quote(repeated)}`, hint, { file, line: header.line });
  }
  const rows: TableRow[] = [];
  for (const { line, cells } of readRows(lines, file, { delimiter, hasQuotes: true, firstLine: header.line + 1 })) {
    if (
      isEmptyRow(cells) ||
      REMARK.test(cells[0] ?? '') ||
      keys.every((key, position) => key === keyOf(cells[position] ?? ''))
    ) {
      continue;
    }
    if (cells.length < width || !isEmptyRow(cells.slice(keys.length))) {
      const problem = `this row has ${counted(cells.length, 'cell')}, but the header has ${width}`;
      throw new InputError(problem, `The line is damaged or cut short. ${hint}`, { file, line });
    }
    rows.push({
      line,
      cells: keys.flatMap((key, position) =>
        key === '' ? [] : { key, value: (cells[position] ?? '').normalize('NFKC'), location: { file, line } },
      ),
    });
  }
  return rows;
}
