import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { AmbiguousValue, LONGEST_VALUE } from './cell.js';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const WHOLE = /^\d{1,15}$/;
const FULL_WIDTH = /[\uff0b-\uff19]/g;
const SPACED_THOUSANDS = /(?<=\d)[ '_\u00a0\u2009\u2019\u202f](?=\d{3}(?!\d))/g;

/** Thousands may also be grouped the Indian way, as in 12,34,567. */
const SPELLINGS: Readonly<Record<DecimalMark, RegExp>> = {
  point: /^[+-]?(?=\.?\d)(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?$/i,
  comma: /^[+-]?(?=,?\d)(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:e[+-]?\d+)?$/i,
};

/** The number that `text` is if decimals follow `mark`. */
export function numberWith(text: string, mark: DecimalMark): number | undefined {
  if (text.length > LONGEST_VALUE || text.includes(':')) {
    return undefined;
  }
  const joined = text
    .replace(FULL_WIDTH, (character) => character.normalize('NFKC'))
    .replace(SPACED_THOUSANDS, '')
    .replace('\u2212', '-');
  if (!SPELLINGS[mark].test(joined)) {
    return undefined;
  }
  const value = Number(mark === 'point' ? joined.replaceAll(',', '') : joined.replaceAll('.', '').replace(',', '.'));
  return Number.isFinite(value) ? value : undefined;
}

export function isNumber(text: string): boolean {
  return WHOLE.test(text) || DECIMAL_MARKS.some((mark) => numberWith(text, mark) !== undefined);
}

/** The mark that a number proves: 1,5 has a decimal comma, while 15 and 1,500 prove nothing. */
export function markShownBy(text: string): DecimalMark | undefined {
  const possible = WHOLE.test(text) ? [] : DECIMAL_MARKS.filter((mark) => numberWith(text, mark) !== undefined);
  return possible.length === 1 ? possible[0] : undefined;
}

/** With no `mark`, a number that has two readings is refused. */
export function parseNumber(text: string, mark: DecimalMark | undefined): number {
  if (WHOLE.test(text)) {
    return Number(text);
  }
  const readings = (mark === undefined ? DECIMAL_MARKS : [mark]).flatMap((each) => numberWith(text, each) ?? []);
  const [value, other = value] = readings;
  if (value === undefined) {
    const kind = isNumber(text) ? `a number with a decimal ${mark}` : 'a number';
    throw new InputError(`${quote(text)} is not ${kind}`, 'Correct the cell, or leave it empty.');
  }
  if (other !== value) {
    throw new AmbiguousValue(`${quote(text)} could be ${value} or ${other}`, 'decimal', DECIMAL_MARKS);
  }
  return value;
}
