import type { DataDocument } from '../../input/data-document.js';
import { InputError, type InputLocation } from '../../input/input-error.js';
import { printable, quote } from '../../input/quote.js';
import { expandRange } from './range.js';

/** The path that stands for the scenario's variant. */
export const VARIANT_PATH = 'variant';

const LONGEST_SHOWN = 120;

/** One thing that a sweep varies. */
export interface Axis {
  /** Dotted, as `--set` takes it, or `variant`. */
  readonly path: string;
  readonly values: readonly unknown[];
}

/** An axis, and where the user gave it. */
export interface GivenAxis extends Axis {
  readonly location: InputLocation;
  /** What a file among its values is relative to. Undefined for the working folder. */
  readonly folder: string | undefined;
  /** For an axis of names: what each sets in place of `path`. Each of these axes has one value. */
  readonly settings?: ReadonlyMap<unknown, readonly GivenAxis[]>;
}

type ParseYaml = (text: string, origin: string) => DataDocument;

/** A value as tables and charts show it. */
export function labelOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function tidyPath(path: string): string {
  return path.trim().replace(/\[(\d+)\]/g, '.$1');
}

/** Of `path=value`, as `--set` takes it. */
export function pathOfAssignment(assignment: string): string {
  return tidyPath(assignment.replace(/=.*/s, ''));
}

/** Splits at the commas that stand outside brackets and quotes. As in YAML, a quote counts only where a value starts. */
function splitItems(text: string): string[] {
  const tokens = /(?<=(?:^|[,:[{])\s*)(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|[,[\]{}]/g;
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
    if (token === ',' && depth === 0) {
      items.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return [...items, text.slice(start).trim()];
}

/** Reads values and ranges with commas between them. Errors get `location`. */
export function parseValues(text: string, location: InputLocation, parseYaml: ParseYaml): unknown[] {
  try {
    return splitItems(text).flatMap((item): unknown[] => {
      if (item === '') {
        throw new InputError('a value is missing', 'Write values such as fifo,easy or a range such as 100..140.');
      }
      return expandRange(item) ?? [parseYaml(item, location.file).data];
    });
  } catch (thrown) {
    throw thrown instanceof InputError ? new InputError(thrown.problem, thrown.hint, location) : thrown;
  }
}

/** Reads what follows `--vary`. */
export function parseVaryFlag(text: string, parseYaml: ParseYaml): GivenAxis {
  const location = { file: `--vary ${printable(text.slice(0, LONGEST_SHOWN))}` };
  const equals = text.indexOf('=');
  if (equals < 0) {
    throw new InputError('expected path=values', 'Write, for example, --vary cluster.workers.0.count=4..8.', location);
  }
  const values = parseValues(text.slice(equals + 1), location, parseYaml);
  return { path: tidyPath(text.slice(0, equals)), values, location, folder: undefined };
}

function problemOf({ path, values }: Axis, earlier: readonly Axis[]): [problem: string, hint: string] | undefined {
  if (path.split('.').includes('') || path.includes('=')) {
    return [`${quote(path)} is not a path`, 'Write a dotted path, such as cluster.workers.0.count.'];
  }
  if (path === 'seed') {
    return ['the seed is not an axis', 'Give the seeds with --seeds, such as --seeds 1..30.'];
  }
  if (earlier.some((axis) => axis.path === path)) {
    return [`${quote(path)} is varied twice`, 'Give all its values at once, with commas.'];
  }
  if (values.some((value) => typeof value === 'number' && !Number.isFinite(value))) {
    return ['a value is not a finite number', 'Where there may be no limit, write unlimited.'];
  }
  const seen = new Set<string>();
  const repeated = values.map(labelOf).find((label) => seen.size === seen.add(label).size);
  return repeated === undefined ? undefined : [`the value ${quote(repeated)} is given twice`, 'Keep one of them.'];
}

export function checkAxes(axes: readonly GivenAxis[]): void {
  for (const [position, axis] of axes.entries()) {
    const found = problemOf(axis, axes.slice(0, position));
    if (found !== undefined) {
      throw new InputError(...found, axis.location);
    }
  }
}
