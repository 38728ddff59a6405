import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { AmbiguousValue, LONGEST_VALUE } from './cell.js';
import { US_PER_UNIT } from './durations.js';

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

interface CalendarTime {
  /** Since 1970. A time with no zone is read as UTC, so that the reader's own zone changes nothing. */
  readonly us: number;
  readonly hasZone: boolean;
}

type Day = readonly [year: number, month: number, day: number];

const MONTHS: readonly string[] =
  'january february march april may june july august september october november december'.split(' ');
const PLAIN_ISO = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? +/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/;
const TIME_OF_DAY =
  /(?:t|,? +(?:at )?|_)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]*([a-z]{3,})[-/., ]*(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3,})[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)$/;

const LAST_MONTH = 12;
/** As POSIX reads a year of two digits. */
const FIRST_SHORT_YEAR = 69;
const FIRST_YEAR = 1900;
const LAST_YEAR = 2200;
const HINT = 'Write a date such as 2024-03-25 14:30:00. A zone must be Z, UTC or an offset such as +01:00.';

function splitTimeOfDay(text: string): { day: string; time: RegExpExecArray | null } {
  const plain = text.toLowerCase().replace(/\s/g, ' ').replace(WEEKDAY, '').replace(COMPACT, '$1-$2-$3t$4:$5:$6');
  const time = TIME_OF_DAY.exec(plain);
  // The year may follow the time, as it does in the output of `date`.
  const day = time === null ? plain : `${plain.slice(0, time.index)} ${plain.slice(time.index + time[0].length)}`;
  return { day: day.trim(), time };
}

/** Whether `text` has the shape of a date, be it a possible one or not. */
export function isDate(text: string): boolean {
  if (text.length > LONGEST_VALUE) {
    return false;
  }
  const { day } = splitTimeOfDay(text);
  return [YEAR_FIRST, YEAR_LAST, DAY_THEN_NAME, NAME_THEN_DAY].some((pattern) => pattern.test(day));
}

function orderOf([, first, separator, second]: RegExpExecArray): DateOrder | undefined {
  if (Number(second) > LAST_MONTH) {
    return 'month-first';
  }
  return Number(first) > LAST_MONTH || separator === '.' ? 'day-first' : undefined;
}

/** The order that a date proves: 25/03/2024 has its day first, while 01/02/2024 proves nothing. */
export function orderShownBy(text: string): DateOrder | undefined {
  const match = text.length > LONGEST_VALUE || PLAIN_ISO.test(text) ? null : YEAR_LAST.exec(splitTimeOfDay(text).day);
  return match === null ? undefined : orderOf(match);
}

function fullYear(digits: string | undefined): number {
  const year = Number(digits);
  if (digits?.length !== 2) {
    return year;
  }
  return year + (year >= FIRST_SHORT_YEAR ? 1900 : 2000);
}

function monthNamed(name: string = ''): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

function readYearLast(match: RegExpExecArray, text: string, given: DateOrder | undefined): Day {
  const [first, second, year] = [Number(match[1]), Number(match[3]), fullYear(match[4])];
  const order = given ?? orderOf(match);
  if (order === undefined && first !== second) {
    throw new AmbiguousValue(`${quote(text)} could have its day or its month first`, 'dateOrder', DATE_ORDERS);
  }
  return order === 'month-first' ? [year, first, second] : [year, second, first];
}

function readDay(day: string, text: string, order: DateOrder | undefined): Day | undefined {
  const yearFirst = YEAR_FIRST.exec(day);
  if (yearFirst !== null) {
    return [Number(yearFirst[1]), Number(yearFirst[3]), Number(yearFirst[4])];
  }
  const yearLast = YEAR_LAST.exec(day);
  if (yearLast !== null) {
    return readYearLast(yearLast, text, order);
  }
  const dayThenName = DAY_THEN_NAME.exec(day);
  if (dayThenName !== null) {
    return [fullYear(dayThenName[3]), monthNamed(dayThenName[2]), Number(dayThenName[1])];
  }
  const nameThenDay = NAME_THEN_DAY.exec(day);
  return nameThenDay ? [fullYear(nameThenDay[3]), monthNamed(nameThenDay[1]), Number(nameThenDay[2])] : undefined;
}

// biome-ignore lint/style/noRestrictedGlobals: this reads neither the clock nor the machine's zone.
const utcMs = Date.UTC;

function midnightUs([year, month, day]: Day): number | undefined {
  const ms = utcMs(year, month - 1, day);
  const isInMonth = month >= 1 && month <= LAST_MONTH && day >= 1 && ms < utcMs(year, month, 1);
  return isInMonth && year >= FIRST_YEAR && year <= LAST_YEAR ? ms * US_PER_UNIT.ms : undefined;
}

/** From midnight in UTC, so an offset may make it negative. */
function timeOfDayUs(time: RegExpExecArray): number | undefined {
  const [, hours, minutes, seconds = 0, fraction = 0, half, , sign, offsetHours = 0, offsetMinutes = 0] = time;
  if (Number(hours) > (half === undefined ? 23 : 12) || Number(minutes) > 59 || Number(seconds) > 60) {
    return undefined;
  }
  const hour = half === undefined ? Number(hours) : (Number(hours) % 12) + (half === 'p' ? 12 : 0);
  const offset = (Number(offsetHours) * 60 + Number(offsetMinutes)) * (sign === '-' ? -1 : 1);
  const wholeSeconds = (hour * 60 + Number(minutes) - offset) * 60 + Number(seconds);
  return wholeSeconds * 1e6 + Math.round(Number(`0.${fraction}`) * 1e6);
}

/** Logs have millions of these, and the general patterns are several times slower. */
function plainIsoUs(text: string): number | undefined {
  const digits = (start: number, length: number = 2): number => Number(text.slice(start, start + length));
  const dayUs = PLAIN_ISO.test(text) ? midnightUs([digits(0, 4), digits(5), digits(8)]) : undefined;
  return dayUs === undefined ? undefined : dayUs + ((digits(11) * 60 + digits(14)) * 60 + digits(17)) * US_PER_UNIT.s;
}

/** With no `order`, a date that has two readings is refused. */
export function parseDate(text: string, order: DateOrder | undefined): CalendarTime {
  const us = plainIsoUs(text);
  if (us !== undefined) {
    return { us, hasZone: false };
  }
  const { day, time } = splitTimeOfDay(text.length > LONGEST_VALUE ? '' : text);
  const parts = readDay(day, text, order);
  const dayUs = parts === undefined ? undefined : midnightUs(parts);
  const sinceMidnightUs = time === null ? 0 : timeOfDayUs(time);
  if (dayUs === undefined || sinceMidnightUs === undefined) {
    const kind = order !== undefined && YEAR_LAST.test(day) ? `a ${order} date` : 'a date';
    throw new InputError(`${quote(text)} is not ${kind}`, HINT);
  }
  return { us: dayUs + sinceMidnightUs, hasZone: (time?.[6] ?? time?.[7]) !== undefined };
}
