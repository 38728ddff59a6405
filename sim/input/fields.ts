import * as z from 'zod';
import { getOrCreate } from '../../src/support/maps.js';
import { InputError, type InputErrorCode } from './input-error.js';
import { LIMITS } from './limits.js';
import { suggest } from './nearest.js';
import { describeValue } from './quote.js';
import {
  parseBandwidth,
  parseBytes,
  parseFineTimeUs,
  parseRatePerSecond,
  parseTimeUs,
  type Quantity,
} from './units.js';
import { issueMessage } from './validate.js';

/** A schema for a value that people write with a unit. It gives a number in the code's own unit. */
type QuantityField = z.ZodType<number, Quantity>;

/** Refuses the value being parsed, or the one at `path` within it. */
export function refuse(context: z.RefinementCtx, problem: string, hint?: string, path: string[] = []): never {
  context.addIssue({ code: 'custom', message: issueMessage(problem, hint), path, continue: false });
  return z.NEVER;
}

/** The options of a union that says in its own words what it takes. A missing key keeps the general message. */
export function expecting(
  description: string,
  hint: string,
  code: InputErrorCode = 'wrong-type',
): z.core.$ZodUnionParams {
  return {
    error: ({ input }): string | undefined =>
      input === undefined
        ? undefined
        : issueMessage(`expected ${description}, but found ${describeValue(input)}`, hint, code),
  };
}

/** A transform that turns what `parse` refuses into an issue, so that the error gets its line. */
export function parsing<Parsed>(
  parse: (value: Quantity) => Parsed,
): (value: Quantity, context: z.RefinementCtx) => Parsed {
  return (value: Quantity, context: z.RefinementCtx): Parsed => {
    try {
      return parse(value);
    } catch (thrown) {
      if (thrown instanceof InputError) {
        return refuse(context, thrown.problem, thrown.hint);
      }
      throw thrown;
    }
  };
}

function quantity(id: string, description: string, example: string, parse: (value: Quantity) => number): QuantityField {
  return z
    .union([z.string(), z.number()], expecting(description, `Write, for example, ${example}.`))
    .meta({ id, description: `Takes ${description}, such as ${example}.` })
    .transform(parsing(parse));
}

function aboveZero(parse: (value: Quantity) => number, least: string): (value: Quantity) => number {
  return (value: Quantity): number => {
    const amount = parse(value);
    if (amount === 0) {
      throw new InputError(`must be more than 0, but is ${describeValue(value)}`, `Write ${least} or more.`);
    }
    return amount;
  };
}

function orUnlimited(parse: (value: Quantity) => number): (value: Quantity) => number {
  return (value: Quantity): number => (/^unlimited$/i.test(String(value)) ? Infinity : parse(value));
}

export const time = quantity('time', 'a time', '90s', parseTimeUs);
export const fineTime = quantity('fineTime', 'a time', '44.5ns', parseFineTimeUs);
export const period = quantity('period', 'a time above 0', '10s', aboveZero(parseTimeUs, '1us'));
export const timeOrUnlimited = quantity('timeOrUnlimited', 'a time or unlimited', '90s', orUnlimited(parseTimeUs));
export const timeLimit = quantity(
  'timeLimit',
  'a time above 0 or unlimited',
  '1h',
  orUnlimited(aboveZero(parseTimeUs, '1us')),
);
export const size = quantity('size', 'a size', '512MB', parseBytes);
export const capacity = quantity('capacity', 'a size or unlimited', '4GB', orUnlimited(parseBytes));
export const bandwidth = quantity(
  'bandwidth',
  'a bandwidth or unlimited',
  '10Gbit/s',
  orUnlimited(aboveZero(parseBandwidth, '1B/s')),
);
export const rate = quantity('rate', 'a rate', '5/s', aboveZero(parseRatePerSecond, '1/y'));

const LARGEST_INT32 = 2_147_483_647;

const countsByRange = new Map<string, z.ZodNumber>();

/** Every start makes the schemas, and each link in a chain such as `.min().max()` would be one more. */
export function count(least: number, most: number = LARGEST_INT32): z.ZodNumber {
  return getOrCreate(countsByRange, `${least}..${most}`, () => z.number().check(z.gte(least), z.lte(most), z.int()));
}

/**
 * A schema that is made only once there is a value for it to check, which saves a tenth of a small run's time.
 * It must have no default of its own.
 */
export function onDemand<Schema extends z.ZodType>(make: () => Schema): z.ZodLazy<Schema> {
  const schema = z.lazy(make);
  // zod would make it just to ask whether it has a default.
  Object.defineProperty(schema._zod, 'optin', { value: undefined });
  return schema;
}

export const label: z.ZodString = z.string().min(1).max(LIMITS.nameLength);

/** People number their tasks and variants as often as they name them. */
export const name: z.ZodType<string, string | number> = z
  .union([label, z.int()], expecting('a name', 'Write text or a whole number. Put other numbers in quotes.'))
  .meta({ id: 'name' })
  .transform(String);

/** A list of names, or just one. */
export const names: z.ZodType<string[], string | number | (string | number)[]> = z
  .union([z.array(name), name], expecting('a name or a list of names', 'Write, for example, [a, b].'))
  .meta({ id: 'names' })
  .transform((value) => (typeof value === 'string' ? [value] : value));

/** A list of these words, or just one. `plural` says what they are. */
export function oneOrMore<Word extends string>(
  words: readonly Word[],
  plural: string,
): z.ZodType<Word[], Word | Word[]> {
  const error = ({ input }: { input?: unknown }): string =>
    issueMessage(`${describeValue(input)} is not a choice here`, suggest(String(input), words, plural), 'not-a-choice');
  const word = z.enum(words);
  return z.union([z.array(word), word], { error }).transform((value) => (Array.isArray(value) ? value : [value]));
}

export const sha256: z.ZodString = z
  .string()
  .regex(/^[0-9a-f]{64}$/, issueMessage('this is not a SHA-256 hash', 'Give 64 lower-case hex digits, or remove it.'));

/** A check that an object has exactly one of these keys. */
export function exactlyOneOf(keys: readonly string[]): (value: object, context: z.RefinementCtx) => void {
  return (value: object, context: z.RefinementCtx): void => {
    const given = Object.entries(value).filter(([key, held]) => keys.includes(key) && held !== undefined);
    const [first, second] = given.map(([key]) => key);
    if (first === undefined) {
      refuse(context, 'nothing here says what kind this is', `Give one of ${keys.join(', ')}.`);
    } else if (second !== undefined) {
      refuse(context, `"${second}" cannot stand beside "${first}"`, `Give only one of ${keys.join(', ')}.`, [second]);
    }
  };
}
