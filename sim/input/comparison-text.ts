import { type Comparison, OPERATORS } from './comparison.js';
import { InputError } from './input-error.js';
import { describeValue } from './quote.js';
import { toSeconds } from './text/quantities.js';
import { parseBytes, parseTimeUs, type Quantity } from './units.js';

export type FigureUnit = 'seconds' | 'bytes' | 'number';

const PLAIN_NUMBER = /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** In the unit that the result uses. */
export function parseFigure(value: Quantity, unit: FigureUnit): number {
  const text = String(value).trim();
  // A mean may fall between two microseconds, so a bare number is not rounded.
  if (PLAIN_NUMBER.test(text) && Number.isFinite(Number(text))) {
    return Number(text);
  }
  if (unit === 'number') {
    const problem = `expected a number from 0, but found ${describeValue(value)}`;
    throw new InputError(problem, 'Write plain digits, with no unit or separator.');
  }
  return unit === 'seconds' ? toSeconds(parseTimeUs(text)) : parseBytes(text);
}

/** Reads `<= 3h`, or a bare value to equal. */
export function parseComparison(value: Quantity, unit: FigureUnit): Comparison {
  const text = String(value).trim();
  const [sign = ''] = /^[<>=!]*/.exec(text) ?? [];
  const operator = sign === '' || sign === '=' ? '==' : OPERATORS.find((known) => known === sign);
  if (operator === undefined) {
    throw new InputError(`${describeValue(sign)} is not a comparison`, `Write one of ${OPERATORS.join(', ')}.`);
  }
  return { operator, value: parseFigure(sign === '' ? value : text.slice(sign.length).trim(), unit) };
}
