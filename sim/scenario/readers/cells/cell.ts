import { formatPath, type Place } from '../../../input/data-document.js';
import { InputError, type InputLocation } from '../../../input/input-error.js';
import { LIMITS } from '../../../input/limits.js';
import { checkFitsInHeap } from '../../../input/memory.js';
import { quote } from '../../../input/quote.js';
import { formatCount } from '../../../input/text/quantities.js';

/** No number, time or date is longer, and the patterns that match them need never see more. */
export const LONGEST_VALUE = 100;

const NO_VALUE =
  /^(?:|-+|[\u2013\u2014]|#?n\/?a|na[nt]|\(?null\)?|<na>|undefined|invalid|#(?:value|ref|num|div\/0)!|\\n|none|unknown)$/i;

/** The ways in which programs and people write "no value". */
export function isBlank(text: string): boolean {
  return NO_VALUE.test(text);
}

/** A value with two readings, between which an option decides. */
export class AmbiguousValue extends InputError {
  constructor(
    problem: string,
    readonly option: string,
    readonly choices: readonly string[],
  ) {
    super(problem);
  }
}

export function optionHint(options: Place, option: string, choices: readonly string[]): string {
  const flag = `--set ${formatPath(options.at(option).path)}=${choices[0]}`;
  return `Set the option ${option} to ${choices.join(' or ')}, as in ${flag}.`;
}

/** The parsers of cells do not know where the text stood. This adds it to what one threw. */
export function located(thrown: unknown, column: string, location: InputLocation, options: Place): unknown {
  if (!(thrown instanceof InputError)) {
    return thrown;
  }
  const hint = thrown instanceof AmbiguousValue ? optionHint(options, thrown.option, thrown.choices) : thrown.hint;
  return new InputError(`in the column ${quote(column)}, ${thrown.problem}`, hint, location);
}

export function parseName(text: string): string {
  if (text.length > LIMITS.nameLength) {
    throw new InputError(`${quote(text)} is too long`, `The most is ${formatCount(LIMITS.nameLength)} characters.`);
  }
  return text;
}

export function checkedCores(cores: number, text: string): number {
  if (cores < 0 || cores > LIMITS.cores) {
    throw new InputError(`${quote(text)} is out of range`, `Write from 1 to ${formatCount(LIMITS.cores)} cores.`);
  }
  return cores;
}

export function checkJobCount(count: number, location: InputLocation): void {
  if (count > LIMITS.distinctTasks) {
    const problem = `the file has more than ${formatCount(LIMITS.distinctTasks)} jobs`;
    throw new InputError(problem, 'Split it into shorter periods.', location);
  }
  checkFitsInHeap({ tableRows: count });
}
