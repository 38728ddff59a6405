import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { parseTimeUs } from '../../../input/units.js';
import { AmbiguousValue, LONGEST_VALUE } from './cell.js';
import { type DecimalMark, isNumber, parseNumber } from './numbers.js';

export const US_PER_UNIT = { us: 1, ms: 1e3, s: 1e6, min: 60e6, h: 3600e6, d: 86_400e6 } as const;
export type TimeUnit = keyof typeof US_PER_UNIT;

export interface DurationStyle {
  /** Of a bare number, which is otherwise seconds. */
  readonly unit: TimeUnit | undefined;
  /** Of the first part of a time such as 1:30, which is otherwise refused. */
  readonly clockUnit: 'h' | 'min' | undefined;
  readonly decimal: DecimalMark | undefined;
  /** The option that sets the unit. */
  readonly unitOption: string;
}

/** Days are written as Slurm, Python and pandas write them. */
const CLOCK = /^(?:(\d+)(?:-| ?d(?:ays?)?,? ))?(\d+)(?::(\d\d?))?(?::(\d\d?))?([.,]\d+)?$/i;
const ISO_PERIOD = /^P(?=.*\d)(?:[\d.,]+W)?(?:[\d.,]+D)?(?:T(?:[\d.,]+H)?(?:[\d.,]+M)?(?:[\d.,]+S)?)?$/;
const AMOUNT = /[.,]?\d(?:[\d.,]*\d)?/g;
const SIXTY = 60;
const HINT = 'Write a time such as 90, 90s, 1h30min, 01:30:00 or 2-01:30:00.';

function notATime(text: string): InputError {
  return new InputError(`${quote(text)} is not a length of time`, HINT);
}

function clockUs(match: RegExpExecArray, style: DurationStyle): number {
  const [text, days, first, second, third, fraction] = match;
  const hasThreeParts = third !== undefined;
  if (Number(second) >= SIXTY || Number(third) >= SIXTY || (days !== undefined && fraction && !hasThreeParts)) {
    throw notATime(text);
  }
  // Only seconds have a fraction, and only hours follow days.
  const twoPartUnit = fraction === undefined ? style.clockUnit : 'min';
  const unit = hasThreeParts || days !== undefined ? 'h' : twoPartUnit;
  if (unit === undefined) {
    const problem = `${quote(text)} could be hours and minutes, or minutes and seconds`;
    throw new AmbiguousValue(problem, style.unitOption, ['h', 'min']);
  }
  const seconds = Number(third ?? 0) + Number(`0.${fraction?.slice(1) ?? 0}`);
  const leadingUs = Number(first) * US_PER_UNIT[unit] + Number(second ?? 0) * (US_PER_UNIT[unit] / SIXTY);
  return Number(days ?? 0) * US_PER_UNIT.d + leadingUs + seconds * US_PER_UNIT.s;
}

/** As in "1,5 h", "1h 30m" and "PT1H30M". No job runs for months, so "m" is minutes. */
function withUnitsUs(text: string, decimal: DecimalMark | undefined): number {
  const terms = ISO_PERIOD.test(text) ? text.replace(/[PT]/g, '') : text;
  if (!/^[.,]?\d.*\p{L}\.?$/u.test(terms)) {
    throw notATime(text);
  }
  const plain = terms
    .toLowerCase()
    .replace(/,\s| and |\.$/g, ' ')
    .replace(/(?<=\d)\s(?=\d{3}(?!\d))/g, '')
    .replace(AMOUNT, (amount) => String(parseNumber(amount, decimal)))
    .replace(/(?<=[\d\s])m(?!\p{L})/gu, 'min');
  return parseTimeUs(plain);
}

function unroundedUs(text: string, style: DurationStyle): number {
  if (isNumber(text)) {
    return parseNumber(text, style.decimal) * US_PER_UNIT[style.unit ?? 's'];
  }
  if (text.length > LONGEST_VALUE) {
    throw notATime(text);
  }
  const clock = CLOCK.exec(text);
  return clock === null ? withUnitsUs(text, style.decimal) : clockUs(clock, style);
}

/** In whole microseconds. */
export function parseDurationUs(text: string, style: DurationStyle): number {
  const timeUs = Math.round(unroundedUs(text, style));
  if (timeUs < 0) {
    throw new InputError(`a time cannot be negative, but this is ${quote(text)}`, 'Write 0 or more, or nothing.');
  }
  if (timeUs > Number.MAX_SAFE_INTEGER) {
    throw new InputError(`${quote(text)} is too large`, 'The most is 285 years. Check the unit.');
  }
  return Math.abs(timeUs);
}

const NO_LIMIT = /^(?:unlimited|infinite|inf|infinity|partition_limit|invalid|-1|\u221e)$/i;

/** Batch systems take a limit of 0 as none. */
export function parseLimitUs(text: string, style: DurationStyle): number {
  return NO_LIMIT.test(text) ? Infinity : parseDurationUs(text, style) || Infinity;
}
