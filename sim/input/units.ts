import { InputError } from './input-error.js';
import { quote } from './quote.js';
import { US_PER_SECOND } from './text/quantities.js';

/** A bare number, or a number and its unit. The parsers here throw errors that have no location yet. */
export type Quantity = number | string;

const NUMBER = String.raw`(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;
const UNIT = String.raw`\p{L}+`;
const AMOUNT_AND_UNIT = new RegExp(String.raw`^\+?(${NUMBER})\s*(\p{L}[\p{L}/ ]*|/.*)?$`, 'u');
const TIME_TERM = new RegExp(String.raw`(${NUMBER})\s*(${UNIT})\s*`, 'guy');
const CLOCK_TIME = /^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
const LONGEST_QUANTITY = 100;

const NS_PER_US = 1000;
const SECOND_NS = 1_000_000_000;
const DAY_NS = 86_400 * SECOND_NS;

const TIME_UNITS: readonly (readonly [nanoseconds: number, ...spellings: string[]])[] = [
  [1, 'ns', 'nsec', 'nanosecond'],
  [1000, 'us', '\u00b5s', '\u03bcs', 'usec', 'microsecond'],
  [1_000_000, 'ms', 'msec', 'millisecond'],
  [SECOND_NS, 's', 'sec', 'second'],
  [60 * SECOND_NS, 'min', 'minute'],
  [3600 * SECOND_NS, 'h', 'hr', 'hour'],
  [DAY_NS, 'd', 'day'],
  [7 * DAY_NS, 'w', 'wk', 'week'],
  [365 * DAY_NS, 'y', 'yr', 'year'],
];
const NS_BY_TIME_UNIT: ReadonlyMap<string, number> = new Map(
  TIME_UNITS.flatMap(([nanoseconds, ...spellings]) => spellings.map((spelling) => [spelling, nanoseconds] as const)),
);

const PREFIXES = 'kmgtp';
const DATA_UNIT = /^(?:([kmgtp])(i)?)?(b|bytes?|bits?)?$/i;
const PER_SECOND = /\s*(?:\/\s*(?:s|sec|second)|ps)$/i;

const TIME_HINT = 'Write a time such as 90s, 1h30min or 01:30:00. The units are ns, us, ms, s, min, h, d, w and y.';
const SIZE_HINT = 'Write a size such as 512MB or 4GiB. The units are B, kB, MB, GB, TB, PB and KiB to PiB.';
const BANDWIDTH_HINT = 'Write a bandwidth such as 125MB/s, 10Gbit/s or 10Gbps, or unlimited.';
const RATE_HINT = 'Write a rate such as 5/s, 300/min or 2/h.';

function unknownUnit(unit: string, text: string, hint: string): InputError {
  return new InputError(`unknown unit ${quote(unit)} in ${quote(text)}`, hint);
}

function ambiguousUnit(unit: string, text: string, hint: string): InputError {
  return new InputError(`the unit ${quote(unit)} in ${quote(text)} is ambiguous`, hint);
}

function unreadable(text: string, noun: string, hint: string): InputError {
  if (/^-\s*[\d.]/.test(text)) {
    return new InputError(`${noun} cannot be negative, but this is ${quote(text)}`, 'Write 0 or more.');
  }
  const hasSeparator = /\d[,_' ]\d/.test(text);
  const separatorHint = 'Write decimals with a point, and no separator between thousands.';
  return new InputError(`${quote(text)} is not ${noun}`, hasSeparator ? separatorHint : hint);
}

function textOf(value: Quantity, noun: string, hint: string): string {
  const text = String(value).trim();
  if (text.length > LONGEST_QUANTITY) {
    throw unreadable(text, noun, hint);
  }
  return text;
}

function split(text: string, noun: string, hint: string): { amount: number; unit: string } {
  const match = AMOUNT_AND_UNIT.exec(text);
  if (match === null) {
    throw unreadable(text, noun, hint);
  }
  return { amount: Number(match[1]), unit: match[2] ?? '' };
}

function bounded(amount: number, text: string, most: string): number {
  if (!(amount <= Number.MAX_SAFE_INTEGER)) {
    throw new InputError(`${quote(text)} is too large`, `The most is ${most}. Check the unit.`);
  }
  return amount;
}

function timeUnitNs(unit: string, text: string, hint: string = TIME_HINT): number {
  const spelling = unit.toLowerCase();
  const singular = spelling.length > 2 ? spelling.replace(/s$/, '') : spelling;
  const nanoseconds = NS_BY_TIME_UNIT.get(spelling) ?? NS_BY_TIME_UNIT.get(singular);
  if (nanoseconds !== undefined) {
    return nanoseconds;
  }
  throw spelling === 'm'
    ? ambiguousUnit(unit, text, 'Write min for minutes, ms for milliseconds, or 30d for a month.')
    : unknownUnit(unit, text, hint);
}

function readTimeUs(text: string): number {
  const single = AMOUNT_AND_UNIT.exec(text);
  if (single !== null) {
    const [, amount, unit] = single;
    return unit === undefined ? Number(amount) * US_PER_SECOND : (Number(amount) * timeUnitNs(unit, text)) / NS_PER_US;
  }
  const clock = CLOCK_TIME.exec(text);
  if (clock === null) {
    return readSumOfTimesUs(text);
  }
  const hours = Number(clock[1] ?? 0) * 24 + Number(clock[2]);
  return ((hours * 60 + Number(clock[3])) * 60 + Number(clock[4])) * US_PER_SECOND;
}

/** As in 1h30min. */
function readSumOfTimesUs(text: string): number {
  const terms = [...text.matchAll(TIME_TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join('') !== text) {
    throw unreadable(text, 'a time', TIME_HINT);
  }
  // Beside hours or seconds, "m" can only mean minutes.
  const isOnTheClock = terms.some(([, , unit]) => unit === 'h' || unit === 's');
  let timeUs = 0;
  let previousUnitNs = Infinity;
  for (const [, amount, unit = ''] of terms) {
    const unitNs = timeUnitNs(unit === 'm' && isOnTheClock ? 'min' : unit, text);
    if (unitNs >= previousUnitNs) {
      throw new InputError(`the units in ${quote(text)} do not go from large to small`, TIME_HINT);
    }
    timeUs += (Number(amount) * unitNs) / NS_PER_US;
    previousUnitNs = unitNs;
  }
  return timeUs;
}

/** In microseconds, with any fraction kept. A bare number is seconds. */
export function parseFineTimeUs(value: Quantity): number {
  const text = textOf(value, 'a time', TIME_HINT);
  return bounded(readTimeUs(text), text, '285 years');
}

/** In whole microseconds. A bare number is seconds. */
export function parseTimeUs(value: Quantity): number {
  return Math.round(parseFineTimeUs(value));
}

/** Splits "GiB" into its multiple and "B". */
function readDataUnit(unit: string): { multiple: number; isBinary: boolean; base: string } | undefined {
  const match = DATA_UNIT.exec(unit);
  if (match === null) {
    return undefined;
  }
  const [, prefix, binaryMark, base = ''] = match;
  const isBinary = binaryMark !== undefined;
  const power = prefix === undefined ? 0 : PREFIXES.indexOf(prefix.toLowerCase()) + 1;
  let multiple = 1;
  for (let step = 0; step < power; step++) {
    multiple *= isBinary ? 1024 : 1000;
  }
  return { multiple, isBinary, base };
}

/** In whole bytes. A bare number is bytes. */
export function parseBytes(value: Quantity): number {
  const text = textOf(value, 'a size', SIZE_HINT);
  const { amount, unit } = split(text, 'a size', SIZE_HINT);
  const dataUnit = readDataUnit(unit);
  if (dataUnit === undefined || /^bit/i.test(dataUnit.base)) {
    throw unknownUnit(unit, text, SIZE_HINT);
  }
  const prefix = unit.charAt(0).toUpperCase();
  if (unit !== '' && dataUnit.base === '' && !dataUnit.isBinary) {
    throw ambiguousUnit(unit, text, `Write ${prefix}B for powers of 1,000 or ${prefix}iB for powers of 1,024.`);
  }
  if (/^[KMGTP]b$/.test(unit)) {
    throw ambiguousUnit(unit, text, `A small b stands for bits. Write ${prefix}B for bytes.`);
  }
  return bounded(Math.round(amount * dataUnit.multiple), text, '9PB');
}

/** In bytes per second, as is a bare number. */
export function parseBandwidth(value: Quantity): number {
  const text = textOf(value, 'a bandwidth', BANDWIDTH_HINT);
  const { amount, unit } = split(text, 'a bandwidth', BANDWIDTH_HINT);
  if (unit === '') {
    return bounded(amount, text, '9PB/s');
  }
  const dataUnit = PER_SECOND.test(unit) ? readDataUnit(unit.replace(PER_SECOND, '')) : undefined;
  if (dataUnit === undefined || dataUnit.base === '') {
    throw unknownUnit(unit, text, BANDWIDTH_HINT);
  }
  // Whoever writes all in one case has not told bits from bytes, but "gbps" is bits by custom.
  if (/^[mgtp]b\s*\//.test(unit) || /BPS$/.test(unit)) {
    throw ambiguousUnit(unit, text, 'Write GB/s or MB/s for bytes, and Gbit/s or Mbit/s for bits.');
  }
  const isBits = dataUnit.base === 'b' || /^bit/i.test(dataUnit.base);
  return bounded((amount * dataUnit.multiple) / (isBits ? 8 : 1), text, '9PB/s');
}

/** In events per second, as is a bare number. */
export function parseRatePerSecond(value: Quantity): number {
  const text = textOf(value, 'a rate', RATE_HINT);
  const { amount, unit } = split(text, 'a rate', RATE_HINT);
  if (unit !== '' && !unit.startsWith('/')) {
    throw unknownUnit(unit, text, RATE_HINT);
  }
  const periodNs = unit === '' ? SECOND_NS : timeUnitNs(unit.slice(1).trim(), text, RATE_HINT);
  return bounded((amount * SECOND_NS) / periodNs, text, '9e15/s');
}
