import * as z from 'zod';
import { exp } from '../../engine/portable-math.js';
import { exponential, type RandomStream, standardNormal } from '../../engine/random.js';
import { exactlyOneOf, expecting, refuse } from '../../input/fields.js';

/** A constant, or exactly one of these shapes. All values are whole: microseconds, bytes or cores. */
export type Distribution<Value = number> =
  | Value
  | {
      readonly cycle?: readonly Value[];
      readonly uniform?: readonly [Value, Value];
      readonly exponential?: Value;
      readonly lognormal?: { readonly median: Value; readonly sigma: number };
    };

const LARGEST_SIGMA = 10;

export function distributionOf<Written>(
  value: z.ZodType<number, Written>,
  id: string,
  noun: string,
): z.ZodType<Distribution, Distribution<Written>> {
  const range = z.tuple([value, value]).superRefine(([low, high], context) => {
    if (low > high) {
      refuse(context, 'the range runs backwards', 'Put the smaller value first.');
    }
  });
  const shapes = {
    cycle: z.array(value).min(1).optional(),
    uniform: range.optional(),
    exponential: value.optional(),
    lognormal: z.strictObject({ median: value, sigma: z.number().min(0).max(LARGEST_SIGMA) }).optional(),
  };
  const shape = z.strictObject(shapes).superRefine(exactlyOneOf(Object.keys(shapes)));
  const hint = 'Write one value, or a distribution such as { cycle: [a, b, c] } or { uniform: [low, high] }.';
  return z.union([value, shape], expecting(`${noun} or a distribution`, hint)).meta({ id });
}

/** The value for the task at `index` in its source. */
export function draw(distribution: Distribution, index: number, random: RandomStream): number {
  if (typeof distribution === 'number') {
    return distribution;
  }
  const { cycle, uniform, lognormal } = distribution;
  if (cycle !== undefined) {
    return cycle[index % cycle.length] as number;
  }
  if (uniform !== undefined) {
    const [low, high] = uniform;
    return low + Math.floor(random() * (high - low + 1));
  }
  if (lognormal !== undefined) {
    return Math.round(lognormal.median * exp(lognormal.sigma * standardNormal(random)));
  }
  return Math.round(exponential(random, distribution.exponential as number));
}
