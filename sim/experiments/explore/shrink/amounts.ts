import { US_PER_SECOND } from '../../../input/text/quantities.js';
import { parseBytes, parseTimeUs, type Quantity } from '../../../input/units.js';

/** A kind of quantity, as a scenario writes it. */
export interface Measure {
  read(value: Quantity): number;
  /** Exactly. */
  write(amount: number): Quantity;
  /** Amounts that are easy to read, the plainest first. */
  readonly plain: readonly number[];
}

type Unit = readonly [name: string, amount: number];

/** `units` go from large to small. The last is 1. */
function writeIn(units: readonly Unit[], amount: number): Quantity {
  const [name, size] = units.find((unit) => amount >= unit[1]) ?? ['', 1];
  return amount === 0 ? 0 : `${amount / size}${name}`;
}

const SHORT_TIMES: readonly Unit[] = [
  ['s', US_PER_SECOND],
  ['ms', 1000],
  ['us', 1],
];
const LONG_TIMES: readonly Unit[] = [
  ['d', 86_400 * US_PER_SECOND],
  ['h', 3600 * US_PER_SECOND],
  ['min', 60 * US_PER_SECOND],
];
const SIZES: readonly Unit[] = [
  ['GB', 1e9],
  ['MB', 1e6],
  ['kB', 1000],
  ['B', 1],
];

export function writeTime(timeUs: number): Quantity {
  return writeIn([...LONG_TIMES.filter(([, unitUs]) => timeUs % unitUs === 0), ...SHORT_TIMES], timeUs);
}

export function writeSize(bytes: number): Quantity {
  return writeIn(SIZES, bytes);
}

export const TIME: Measure = {
  read: parseTimeUs,
  write: writeTime,
  plain: ['1s', '2s', '10s', '500ms', '1min', '5min', '1ms', '1h'].map(parseTimeUs),
};

/** Longer than the plainest time, so that a fault falls within a task and not on its very end. */
export const DURATION: Measure = { ...TIME, plain: ['10s', '1s', '1min', '1ms', '1h'].map(parseTimeUs) };

export const SIZE: Measure = { read: parseBytes, write: writeSize, plain: [1e6, 1e9] };

function significantDigits(amount: number): number {
  return String(amount).replace(/0+$/, '').length;
}

/** What to try in place of an amount. Each is plainer than it, so that trying them again and again comes to an end. */
export function plainerAmounts(amount: number, { plain }: Measure): number[] {
  if (amount === 0 || plain.includes(amount)) {
    return plain.slice(0, Math.max(0, plain.indexOf(amount)));
  }
  const rounded = [1, 2, 3].flatMap((digits) => {
    const step = Number(`1e${Math.max(0, String(amount).length - digits)}`);
    return [Math.floor(amount / step) * step, Math.ceil(amount / step) * step];
  });
  return [...plain, ...new Set(rounded.filter((each) => significantDigits(each) < significantDigits(amount)))];
}
