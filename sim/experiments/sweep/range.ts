import { InputError } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import { SWEEP_LIMITS } from './limits.js';

const AMOUNT = String.raw`(-?\d+(?:\.\d+)?) ?([\p{L}/]*)`;
const RANGE = new RegExp(String.raw`^${AMOUNT} *\.\. *${AMOUNT}(?: *: *([x*]?)${AMOUNT})?$`, 'u');
const MEANT_AS_RANGE = /^-?\d[\d.]* ?[\p{L}/]* *\.\.(?![/\\])/u;
const RANGE_HINT = 'Write a range such as 100..140, 100..140:5, 1GB..8GB:0.5GB or 1..64:x2.';

/** Drops the noise of binary fractions, so that 0.1 + 0.2 is 0.3. */
function tidy(amount: number, decimals: number): number {
  return Number.isInteger(amount) ? amount : Number(amount.toFixed(Math.min(decimals, 15)));
}

function decimalsOf(amount: string): number {
  return amount.split('.')[1]?.length ?? 0;
}

function amountsOf(text: string, first: number, last: number, next: (amount: number) => number): number[] {
  if (last < first) {
    throw new InputError(`the range ${quote(text)} is empty`, 'Put the lower end first.');
  }
  if (next(first) <= first) {
    const hint = 'A step must be above 0. A factor must be above 1, and needs a start above 0.';
    throw new InputError(`the range ${quote(text)} never advances`, hint);
  }
  const amounts: number[] = [];
  for (let amount = first; amount <= last; amount = next(amount)) {
    if (amounts.push(amount) > SWEEP_LIMITS.points) {
      const problem = `the range ${quote(text)} has more than the limit of ${formatCount(SWEEP_LIMITS.points)} points`;
      throw new InputError(problem, 'Give it a larger step, as in 0..1000000:1000.');
    }
  }
  return amounts;
}

/** The values of `FIRST..LAST`, `FIRST..LAST:STEP` or `FIRST..LAST:xFACTOR`. Undefined for text that is no range. */
export function expandRange(text: string): (number | string)[] | undefined {
  const match = RANGE.exec(text);
  if (match === null) {
    if (MEANT_AS_RANGE.test(text)) {
      throw new InputError(`${quote(text)} is not a range`, RANGE_HINT);
    }
    return undefined;
  }
  const [, first = '', firstUnit, last = '', lastUnit, times, step = '1', stepUnit] = match;
  const [unit, otherUnit] = new Set([firstUnit, lastUnit, stepUnit].filter(Boolean));
  if (otherUnit !== undefined) {
    throw new InputError(`the range ${quote(text)} mixes units`, 'Use one unit, as in 0.5GB..4GB:0.5GB.');
  }
  const decimals = Math.max(decimalsOf(first), decimalsOf(step));
  if (decimalsOf(step) === 0 && match[6] === undefined && decimals + decimalsOf(last) > 0) {
    throw new InputError(`the range ${quote(text)} has decimals, but no step`, 'Add one, as in 0.5..0.9:0.1.');
  }
  const next = (amount: number): number =>
    times ? Number((amount * Number(step)).toPrecision(15)) : tidy(amount + Number(step), decimals);
  const amounts = amountsOf(text, Number(first), Number(last), next);
  return unit === undefined ? amounts : amounts.map((amount) => `${amount}${unit}`);
}
