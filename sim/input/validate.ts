import * as z from 'zod';
import { type DataPath, formatPath, isDataObject, type Place, valueAt } from './data-document.js';
import { gluedKey, spaceHint } from './glued-key.js';
import type { InputError, InputErrorCode } from './input-error.js';
import { countValues, withListsCut } from './large-data.js';
import { suggest } from './nearest.js';
import { describeValue, quote } from './quote.js';
import { formatCount } from './text/quantities.js';

const MOST_VALUES_READ_IN_FULL = 50_000;
const ITEMS_TRIED_FIRST = 1000;

type Issue = z.core.$ZodIssue;

const MISSING = 'this key is missing';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  tuple: 'a list',
  object: 'keys and values',
  record: 'keys and values',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  null: 'nothing',
};

type IssueParts = Pick<InputError, 'problem' | 'hint' | 'code'>;

/** A zod issue has one string for its message, so the parts of the error travel in it as JSON. */
export function issueMessage(problem: string, hint?: string, code?: InputErrorCode): string {
  return JSON.stringify({ problem, hint, code });
}

/** A message that zod wrote itself is plain text. */
function partsOf({ message }: Issue): IssueParts {
  return message.startsWith('{') ? JSON.parse(message) : { problem: message };
}

function typeHint(expected: readonly string[], input: unknown): string {
  if (input === null) {
    return 'Give it a value, or remove the key. Check the indentation of the lines below it.';
  }
  if (expected.includes('number') && typeof input === 'string') {
    return 'Write plain digits, with no quotes, unit or separator.';
  }
  if (expected.includes('string') && typeof input !== 'object') {
    return 'Put it in quotes.';
  }
  if (expected.includes('array') || expected.includes('tuple')) {
    return 'Put the items in [ ], or start each on its own line with "- ".';
  }
  const takesKeys = expected.includes('object') || expected.includes('record');
  return takesKeys ? 'Write { key: value }.' : `Write ${describeTypes(expected)}.`;
}

function describeTypes(types: readonly string[]): string {
  return [...new Set(types.map((type) => TYPE_NAMES[type] ?? type))].join(' or ');
}

function wrongType(expected: readonly string[], input: unknown): string {
  const problem = `expected ${describeTypes(expected)}, but found ${describeValue(input)}`;
  return issueMessage(problem, typeHint(expected, input), expected.includes('number') ? 'not-a-number' : 'wrong-type');
}

function wrongWord(input: unknown, choices: readonly unknown[]): string {
  return issueMessage(
    input === undefined ? MISSING : `${describeValue(input)} is not a choice here`,
    suggest(String(input), choices.map(String), 'choices'),
    input === undefined ? 'missing-key' : 'not-a-choice',
  );
}

function outOfRange(origin: string, input: unknown, relation: string, bound: number | bigint): string {
  const allowed = `${relation} ${formatCount(Number(bound))}`;
  if (origin === 'array' || origin === 'string') {
    const unit = origin === 'array' ? 'items' : 'characters';
    const length = (input as { length: number }).length;
    return issueMessage(
      length === 0 ? 'this is empty' : `the number of ${unit} is ${formatCount(length)}`,
      `The number of ${unit} must be ${allowed}.`,
      'out-of-range',
    );
  }
  return issueMessage(`${describeValue(input)} is out of range`, `It must be ${allowed}.`, 'out-of-range');
}

/** The types that a union's branches would have taken. */
function expectedTypes(issue: Issue): string[] {
  if (issue.code === 'invalid_union') {
    return issue.errors.flat().flatMap(expectedTypes);
  }
  if (issue.code === 'invalid_value') {
    return issue.values.map(describeValue);
  }
  return issue.code === 'invalid_type' ? [issue.expected] : [];
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (input === undefined) {
    return issueMessage(MISSING, 'Add it.', 'missing-key');
  }
  switch (issue.code) {
    case 'unrecognized_keys': {
      const key = issue.keys[0] ?? '';
      const valid = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issueMessage(`unknown key ${quote(key)}`, suggest(key, valid, 'keys here'), 'unknown-key');
    }
    case 'invalid_type':
      return wrongType([issue.expected], input);
    case 'invalid_value':
      return wrongWord(input, issue.values);
    case 'invalid_union':
      if (issue.discriminator !== undefined && isDataObject(input)) {
        return wrongWord(input[issue.discriminator], Array.isArray(issue.options) ? issue.options : []);
      }
      return wrongType(issue.errors.flat().flatMap(expectedTypes), input);
    case 'too_small':
      return outOfRange(issue.origin, input, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return outOfRange(issue.origin, input, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    default:
      return undefined;
  }
}

/** Whether a union's branch failed only because the value is of another type altogether. */
function isOtherType(issue: Issue): boolean {
  if (issue.path.length > 0) {
    return false;
  }
  if (issue.code === 'invalid_union') {
    return issue.errors.flat().every(isOtherType);
  }
  return issue.code === 'invalid_type' || issue.code === 'invalid_value';
}

/** A misspelt key also shows as a missing one, so unknown keys come first. In a union, the branch meant counts. */
function clearestIssue(issues: readonly Issue[], prefix: DataPath): { issue: Issue; path: DataPath } {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  const path = [...prefix, ...(issue.path as DataPath)];
  const meant = issue.code === 'invalid_union' ? issue.errors.find((branch) => !branch.every(isOtherType)) : undefined;
  return meant === undefined ? { issue, path } : clearestIssue(meant, path);
}

/** A colon without its space leaves an odd key in place of the one that was meant, or text where keys should be. */
function gluedKeyError(issue: Issue, path: DataPath, data: unknown, place: Place): InputError | undefined {
  const value = valueAt(data, path);
  const holderPath = path.slice(0, -1);
  const step = path.at(-1);
  const errorAt = (at: DataPath, word: unknown): InputError | undefined => {
    const key = gluedKey(word);
    return key === undefined
      ? undefined
      : place.at(...at).error(`no space follows the colon of ${quote(key)}`, spaceHint(String(word)));
  };
  if (issue.code === 'unrecognized_keys') {
    return errorAt([...path, ...issue.keys.slice(0, 1)], issue.keys[0]);
  }
  if (value === undefined || value === null) {
    const keys = Object.keys(valueAt(data, holderPath) ?? {});
    const odd = keys.find((key) => key === step || gluedKey(key) === step) ?? '';
    return errorAt([...holderPath, odd], odd);
  }
  const takesKeys = expectedTypes(issue).some((type) => type === 'object' || type === 'record');
  return takesKeys ? errorAt([...path, gluedKey(value) ?? ''], value) : undefined;
}

function clearestError(issues: readonly Issue[], data: unknown, place: Place): InputError {
  const { issue, path } = clearestIssue(issues, []);
  const { problem, hint, code } = partsOf(issue);
  const holder = place.at(...path);
  const culprit = issue.code === 'unrecognized_keys' ? holder.at(...issue.keys.slice(0, 1)) : holder;
  return (
    gluedKeyError(issue, path, data, place) ??
    culprit.error(holder.path.length === 0 ? problem : `${formatPath(holder.path)}: ${problem}`, hint, code)
  );
}

function parse<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  place: Place,
  isLarge: boolean,
): z.output<Schema> {
  // Most schemas are used once, and compiling a parser pays only for large data.
  const context = { error: describeIssue, abortEarly: isLarge, jitless: !isLarge };
  const parsed = schema.safeParse(data, context);
  if (!parsed.success) {
    throw clearestError(parsed.error.issues, data, place);
  }
  return parsed.data;
}

/** Parses the data that stands at `place`, or throws the clearest of its errors. */
export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown, place: Place): z.output<Schema> {
  const values = countValues(data, place);
  if (values <= MOST_VALUES_READ_IN_FULL) {
    return parse(schema, data, place, false);
  }
  // zod gathers every issue, and a mistake in each item of a long list would fill the heap or the stack.
  parse(schema, withListsCut(data, ITEMS_TRIED_FIRST), place, false);
  try {
    return parse(schema, data, place, true);
  } catch (error) {
    const hint = 'Check a part of the longest list alone to see them.';
    throw error instanceof RangeError ? place.error('there are too many mistakes to point to one', hint) : error;
  }
}
