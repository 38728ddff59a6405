import type { Place } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { isBlank, LONGEST_VALUE, optionHint } from '../cells/cell.js';
import { type DateOrder, orderShownBy } from '../cells/dates.js';
import type { TimeUnit } from '../cells/durations.js';
import { type DecimalMark, isNumber, markShownBy, numberWith } from '../cells/numbers.js';
import { type Column, listTitles } from './columns.js';
import type { CsvOptions } from './options.js';
import type { Table } from './table.js';
import { INSTANT_ROLES, MEMORY_ROLES, type Role, TIME_ROLES } from './titles.js';

/** How a table writes its values, as the options say or else as its cells show. */
export interface Conventions {
  readonly decimal: DecimalMark | undefined;
  readonly dateOrder: DateOrder | undefined;
  readonly units: ReadonlyMap<Role, TimeUnit | undefined>;
  readonly notes: readonly string[];
}

const NUMERIC_ROLES: readonly Role[] = [...TIME_ROLES, 'cores', 'priority', ...MEMORY_ROLES];
const POINT_OR_THOUSANDS = /^[1-9]\d{0,2}\.\d{3}$/;
/** The years 2000 to 2050, in a spreadsheet's days since 1900. */
const SERIAL_DAYS = { least: 36_526, most: 54_789 };
/** As seconds since 1970 these lie after the year 5000, and in the unit beside them after 1973. */
const EPOCH_UNITS: readonly (readonly [least: number, TimeUnit])[] = [
  [1e14, 'us'],
  [1e11, 'ms'],
];

function* textsOf({ rows, columns }: Table, roles: readonly Role[]): Generator<string> {
  for (const role of roles.filter((each) => columns.has(each))) {
    for (const { texts } of rows) {
      const text = texts[role] ?? '';
      if (!isBlank(text) && text.length <= LONGEST_VALUE) {
        yield text;
      }
    }
  }
}

function allShown<Way>(texts: Iterable<string>, shownBy: (text: string) => Way | undefined): Way[] {
  const ways = new Set<Way | undefined>();
  for (const text of texts) {
    ways.add(shownBy(text));
  }
  return [...ways].filter((way) => way !== undefined);
}

function amountOf(text: string): string {
  return text.replace(/\s*\p{L}+$/u, '');
}

/** Where cells disagree there is no convention, and each must be clear by itself. */
function decimalMark(table: Table, notes: string[]): DecimalMark | undefined {
  const marks = allShown(textsOf(table, NUMERIC_ROLES), (text) => markShownBy(amountOf(text)));
  if (marks.length > 0 || table.delimiter !== ',') {
    return marks.length === 1 ? marks[0] : undefined;
  }
  // Spreadsheets separate cells with commas only where decimals follow a point, but other programs may not.
  const amounts = [...textsOf(table, NUMERIC_ROLES)].map(amountOf);
  const example = amounts.find((amount) => POINT_OR_THOUSANDS.test(amount));
  if (example === undefined) {
    return undefined;
  }
  notes.push(`The point in ${quote(example)} is taken as a decimal point, since commas separate the cells.`);
  return 'point';
}

function unitOfInstants(table: Table, role: Role, column: Column, place: Place): TimeUnit | undefined {
  const numbers = [...textsOf(table, [role])].flatMap(
    (text) => numberWith(text, 'point') ?? numberWith(text, 'comma') ?? [],
  );
  const fractional = numbers.find((number) => !Number.isInteger(number));
  if (fractional !== undefined && numbers.every((days) => days >= SERIAL_DAYS.least && days <= SERIAL_DAYS.most)) {
    const problem = `in the column ${quote(column.title)}, ${fractional} could be seconds or a spreadsheet's date in days`;
    const line = table.rows.find(({ texts }) => /[.,]/.test(texts[role] ?? ''))?.line;
    throw new InputError(problem, optionHint(place, `units.${role}`, ['d', 's']), { file: table.file, line });
  }
  return EPOCH_UNITS.find(([least]) => numbers.length > 0 && numbers.every((number) => number >= least))?.[1];
}

function timeUnits(table: Table, place: Place, notes: string[]): Map<Role, TimeUnit | undefined> {
  const units = new Map<Role, TimeUnit | undefined>();
  const inSeconds: string[] = [];
  for (const role of TIME_ROLES) {
    const column = table.columns.get(role);
    units.set(role, column?.unit);
    if (column === undefined || column.unit !== undefined || ![...textsOf(table, [role])].some(isNumber)) {
      continue;
    }
    const isInstant = INSTANT_ROLES.some((each) => each === role);
    const unit = isInstant ? unitOfInstants(table, role, column, place) : undefined;
    if (unit === undefined) {
      inSeconds.push(column.title);
    } else {
      units.set(role, unit);
      notes.push(`The numbers in ${quote(column.title)} are taken as ${unit} since 1970.`);
    }
  }
  // A raw trace of Nextflow has milliseconds throughout, so its instants are never small numbers.
  if (
    table.isNextflow &&
    inSeconds.length > 0 &&
    !INSTANT_ROLES.some((role) => inSeconds.includes(table.columns.get(role)?.title ?? ''))
  ) {
    for (const role of TIME_ROLES) {
      units.set(role, units.get(role) ?? 'ms');
    }
    notes.push(`Numbers with no unit are taken as ms in ${listTitles(inSeconds)}, as in a raw trace of Nextflow.`);
  } else if (inSeconds.length > 0) {
    notes.push(`Numbers with no unit are taken as seconds in ${listTitles(inSeconds)}.`);
  }
  return units;
}

export function conventionsOf(table: Table, options: CsvOptions, place: Place): Conventions {
  const notes: string[] = [];
  const decimal = options.decimal ?? decimalMark(table, notes);
  // If the dates disagree, the first decides, and the one that contradicts it is refused.
  const dateOrder = options.dateOrder ?? allShown(textsOf(table, INSTANT_ROLES), orderShownBy)[0];
  return { decimal, dateOrder, units: timeUnits(table, place, notes), notes };
}
