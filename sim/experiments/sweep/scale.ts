import { InputError } from '../../input/input-error.js';
import { parseBandwidth, parseBytes, parseFineTimeUs, parseRatePerSecond } from '../../input/units.js';
import { type Axis, labelOf } from './axis.js';

/** Where an axis's values lie on a line. */
export interface Scale {
  readonly amounts: readonly number[];
  /** Empty for plain numbers. */
  readonly unit: string;
}

const QUANTITY = /^(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?) ?([\p{L}/]*)$/u;
const PARSERS: readonly ((text: string) => number)[] = [
  parseFineTimeUs,
  parseBytes,
  parseBandwidth,
  parseRatePerSecond,
];

function inUnit(labels: readonly string[], unit: string): Scale | undefined {
  for (const parse of PARSERS) {
    try {
      return { amounts: labels.map((label) => parse(label) / parse(`1${unit}`)), unit };
    } catch (thrown) {
      if (!(thrown instanceof InputError)) {
        throw thrown;
      }
    }
  }
  return undefined;
}

/** Undefined unless all values are numbers, or quantities of one kind. Mixed units become the last one. */
export function scaleOf({ values }: Axis): Scale | undefined {
  const labels = values.map(labelOf);
  const matches = labels.map((label) => QUANTITY.exec(label));
  const unit = matches.findLast((match) => match?.[2])?.[2] ?? '';
  if (matches.every((match) => match?.[2] === unit)) {
    return { amounts: matches.map((match) => Number(match?.[1])), unit };
  }
  return unit === '' ? undefined : inUnit(labels, unit);
}
