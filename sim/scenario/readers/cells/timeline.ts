import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import type { Calendar } from '../job-log.js';
import { type DateOrder, isDate, parseDate } from './dates.js';
import { type DurationStyle, parseDurationUs } from './durations.js';
import { isNumber } from './numbers.js';

type Kind = 'a date with a zone' | 'a date with no zone' | 'a number or a length of time';

/** It chooses the message for a cell that is neither a date nor a length of time. */
const LIKE_A_DATE = /^(?:\d{4}-|\d+\/|[a-z]{3})/i;

/** Reads the instants of one file, and refuses a mixture of kinds that cannot be compared. */
export class Timeline {
  private first: { readonly kind: Kind; readonly text: string } | undefined;

  constructor(private readonly order: DateOrder | undefined) {}

  get hasDates(): boolean {
    return this.first !== undefined && this.first.kind !== 'a number or a length of time';
  }

  get hasLocalTimes(): boolean {
    return this.first?.kind === 'a date with no zone';
  }

  /** Undefined if the file has no dates. */
  calendarFrom(epochUs: number): Calendar | undefined {
    return this.hasDates ? { epochUs, timeZone: this.hasLocalTimes ? undefined : 'UTC' } : undefined;
  }

  parseUs(text: string, style: DurationStyle): number {
    const isMeantAsDate = !isNumber(text) && (this.hasDates || isDate(text) || LIKE_A_DATE.test(text));
    if (isMeantAsDate) {
      return this.parseDateUs(text);
    }
    const timeUs = parseDurationUs(text, style);
    this.checkKind('a number or a length of time', text);
    return timeUs;
  }

  parseDateUs(text: string): number {
    const { us, hasZone } = parseDate(text, this.order);
    this.checkKind(hasZone ? 'a date with a zone' : 'a date with no zone', text);
    return us;
  }

  private checkKind(kind: Kind, text: string): void {
    this.first ??= { kind, text };
    if (kind !== this.first.kind) {
      const problem = `${quote(text)} is ${kind}, but the earlier ${quote(this.first.text)} is ${this.first.kind}`;
      throw new InputError(problem, 'Write all submit, start and end times in one way.');
    }
  }
}
