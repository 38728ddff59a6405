import { MANAGER_REASONS, OUTCOMES } from '../../src/protocol/reasons.js';
import { isDataObject } from '../input/data-document.js';
import { suggest } from '../input/nearest.js';
import { SchedulerFault } from '../scenario/part-error.js';
import { excerpt } from './excerpt.js';

const LONGEST_LABEL = 200;
const MAX_INT32 = 0x7fff_ffff;

/** What one field must be. These are tables and not zod schemas, as most depend on the run, which may last 1 ms. */
export interface Rule<Context = unknown> {
  readonly expects: string;
  holds(value: unknown, context: Context): boolean;
}

export type Shape<Context> = Readonly<Record<string, Rule<Context>>>;

export function isBelow(value: unknown, end: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < end;
}

export const WHOLE: Rule = {
  expects: `a whole number from 0 to ${MAX_INT32}`,
  holds: (value) => isBelow(value, MAX_INT32 + 1),
};
export const AMOUNT: Rule = {
  expects: 'a finite number that is not negative',
  holds: (value) => typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER,
};
export const AMOUNT_OR_INFINITY: Rule = {
  expects: 'a number that is not negative',
  holds: (value) => typeof value === 'number' && value >= 0,
};
export const FLAG: Rule = { expects: 'true or false', holds: (value) => typeof value === 'boolean' };
export const TEXT: Rule = { expects: 'text', holds: (value) => typeof value === 'string' };
export const LABEL: Rule = {
  expects: `text of 1 to ${LONGEST_LABEL} characters`,
  holds: (value) => typeof value === 'string' && value.length > 0 && value.length <= LONGEST_LABEL,
};
export const TIME_TO_COME: Rule<{ readonly nowUs: number }> = {
  expects: 'a time in microseconds that is not in the past',
  holds: (value, { nowUs }) => typeof value === 'number' && value >= nowUs,
};

export const REASON: Rule = oneOf(['none', ...OUTCOMES, ...MANAGER_REASONS]);

export function oneOf(names: readonly string[]): Rule {
  return { expects: `one of ${names.join(', ')}`, holds: (value) => names.includes(value as string) };
}

export function optional<Context>(rule: Rule<Context>): Rule<Context> {
  return { expects: rule.expects, holds: (value, context) => value === undefined || rule.holds(value, context) };
}

export function orElse<Context>(rule: Rule<Context>, other: number): Rule<Context> {
  return {
    expects: `${rule.expects}, or ${other}`,
    holds: (value, context) => value === other || rule.holds(value, context),
  };
}

export function listOf<Context>(rule: Rule<Context>): Rule<Context> {
  return {
    expects: `a list in which each is ${rule.expects}`,
    holds: (value, context) => Array.isArray(value) && value.findIndex((item) => !rule.holds(item, context)) < 0,
  };
}

export function shaped<Context>(expects: string, shape: Shape<Context>): Rule<Context> {
  return { expects, holds: (value, context) => isDataObject(value) && wrongKey(value, shape, context) === undefined };
}

type Fields = Readonly<Record<string, unknown>>;

function wrongKey<Context>(fields: Fields, shape: Shape<Context>, context: Context): string | undefined {
  for (const key in shape) {
    if (!(shape[key] as Rule<Context>).holds(fields[key], context)) {
      return key;
    }
  }
  return undefined;
}

export function wrongOutput(output: unknown, problem: string): SchedulerFault {
  return new SchedulerFault(`its output ${excerpt(output)} is wrong: ${problem}`);
}

/** Throws unless the output has the shape of its kind, which it returns. */
export function checkOutput<Context>(
  output: unknown,
  shapes: Readonly<Record<string, Shape<Context>>>,
  context: Context,
): Shape<Context> {
  if (!isDataObject(output) || typeof output.kind !== 'string') {
    throw wrongOutput(output, 'an output is an object with a "kind"');
  }
  if (!Object.hasOwn(shapes, output.kind)) {
    throw wrongOutput(output, `there is no such kind. ${suggest(output.kind, Object.keys(shapes), 'kinds')}`);
  }
  const shape = shapes[output.kind] as Shape<Context>;
  const key = wrongKey(output, shape, context);
  if (key !== undefined) {
    const given = output[key] === undefined ? 'and is missing' : `not ${excerpt(output[key])}`;
    throw wrongOutput(output, `"${key}" must be ${shape[key]?.expects}, ${given}`);
  }
  return shape;
}

/** The engine cannot wait. The promise may still reject, which must not end the process. */
export function refusePromise(value: unknown, source: string): void {
  if (value instanceof Promise) {
    value.catch(() => undefined);
    throw new SchedulerFault(
      `${source} returned a promise, but it must be synchronous: remove "async" and "await", or run it with --system`,
    );
  }
}

export function checkList(value: unknown, source: string): asserts value is readonly unknown[] {
  if (!Array.isArray(value)) {
    refusePromise(value, source);
    throw new SchedulerFault(`${source} must return a list, even an empty one, not ${excerpt(value)}`);
  }
}

export function checkHasStep(machine: unknown): void {
  refusePromise(machine, 'the function that makes the scheduler');
  if (typeof (machine as { step?: unknown } | undefined)?.step !== 'function') {
    throw new SchedulerFault(`it must be an object with a "step" method, not ${excerpt(machine)}`);
  }
}
