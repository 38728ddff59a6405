import type { Place } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { checkedCores, isBlank, located, optionHint, parseName } from '../cells/cell.js';
import { type DurationStyle, parseDurationUs, parseLimitUs } from '../cells/durations.js';
import { DECIMAL_MARKS, isNumber, numberWith, parseNumber } from '../cells/numbers.js';
import { type Memory, parseMemory } from '../cells/resources.js';
import { Timeline } from '../cells/timeline.js';
import type { Conventions } from './conventions.js';
import type { Table, TableRow } from './table.js';
import type { Role } from './titles.js';

/** Writers put it before text that a spreadsheet would take for a formula. */
const FORMULA_GUARD = /^'(?=[=+\-@])/;
/** Logs write -1 for a value that they lack, and a clock that was set back gives other negative ones. */
const NEGATIVE = /^[-\u2212]\d/;

/** Parses a table's cells. Each method gives undefined for a cell with no value, or a column that is not there. */
export class TableValues {
  readonly timeline: Timeline;
  /** Of the first amount of memory that had no unit. */
  memoryError: InputError | undefined = undefined;
  private readonly styles: Map<Role, DurationStyle> = new Map();

  constructor(
    private readonly table: Table,
    private readonly conventions: Conventions,
    private readonly options: Place,
  ) {
    this.timeline = new Timeline(conventions.dateOrder);
  }

  has(role: Role): boolean {
    return this.table.columns.has(role);
  }

  /** "NA" and "none" are names like any other. */
  name(row: TableRow, role: Role): string | undefined {
    const text = row.texts[role];
    return text && text !== '-' ? this.at(row, role, () => parseName(text.replace(FORMULA_GUARD, ''))) : undefined;
  }

  priority(row: TableRow): number | undefined {
    return this.parse(row, 'priority', (text) => parseNumber(text, this.conventions.decimal));
  }

  /** Cores, nodes and GPUs are whole, so 1,024 has only one reading. */
  count(row: TableRow, role: Role): number | undefined {
    return this.parse(row, role, (text) => {
      const wholeWith = DECIMAL_MARKS.filter((mark) => Number.isInteger(numberWith(text, mark)));
      const mark = this.conventions.decimal ?? (wholeWith.length === 1 ? wholeWith[0] : undefined);
      const count = parseNumber(text, mark);
      return count < 0 ? undefined : checkedCores(count, text);
    });
  }

  memory(row: TableRow, role: Role): Memory | undefined {
    const { columns, isNextflow } = this.table;
    return this.parse(row, role, (text) => {
      const unit = columns.get(role)?.sizeUnit;
      const { decimal } = this.conventions;
      if (unit === undefined && isNumber(text) && parseNumber(text, decimal) > 0) {
        const problem = `in the column ${quote(columns.get(role)?.title ?? role)}, ${quote(text)} has no unit`;
        this.memoryError ??= this.error(row, problem, optionHint(this.options, 'units.memory', ['MiB', 'GiB', 'B']));
        return undefined;
      }
      return parseMemory(text, { unit: unit ?? 'MiB', isAlwaysBinary: isNextflow, decimal });
    });
  }

  durationUs(row: TableRow, role: Role): number | undefined {
    return this.parse(row, role, (text) =>
      NEGATIVE.test(text) ? undefined : parseDurationUs(text, this.styleOf(role)),
    );
  }

  limitUs(row: TableRow, role: Role): number | undefined {
    return this.parse(row, role, (text) => parseLimitUs(text, this.styleOf(role)));
  }

  instantUs(row: TableRow, role: Role): number | undefined {
    return this.parse(row, role, (text) =>
      text === '-1' ? undefined : this.timeline.parseUs(text, this.styleOf(role)),
    );
  }

  error({ line }: TableRow, problem: string, hint: string): InputError {
    return new InputError(problem, hint, { file: this.table.file, line });
  }

  private styleOf(role: Role): DurationStyle {
    let style = this.styles.get(role);
    if (style === undefined) {
      const unit = this.conventions.units.get(role);
      const clockUnit = unit === 'h' || unit === 'min' ? unit : undefined;
      style = { unit, clockUnit, decimal: this.conventions.decimal, unitOption: `units.${role}` };
      this.styles.set(role, style);
    }
    return style;
  }

  private parse<Value>(row: TableRow, role: Role, parse: (text: string) => Value): Value | undefined {
    const text = row.texts[role];
    return text === undefined || isBlank(text) ? undefined : this.at(row, role, () => parse(text));
  }

  private at<Value>({ line }: TableRow, role: Role, read: () => Value): Value {
    try {
      return read();
    } catch (thrown) {
      const { columns, file } = this.table;
      throw located(thrown, columns.get(role)?.title ?? role, { file, line }, this.options);
    }
  }
}
