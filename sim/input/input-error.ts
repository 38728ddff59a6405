/** Where in the user's input something is wrong. `file` may also name a flag, such as `--set a.b=1`. */
export interface InputLocation {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** Tells apart the ways in which a value can fail its schema. */
export type InputErrorCode =
  'missing-key' | 'unknown-key' | 'not-a-number' | 'wrong-type' | 'not-a-choice' | 'out-of-range';

function describe(problem: string, hint: string | undefined, location: InputLocation | undefined): string {
  const place = [location?.file, location?.line, location?.column].filter((part) => part !== undefined).join(':');
  const head = place === '' ? problem : `${place}: ${problem}`;
  return hint === undefined ? head : `${head}\n  ${hint}`;
}

/** Bad input or usage. The command line prints its message, with no stack trace, and exits with status 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  constructor(
    readonly problem: string,
    readonly hint?: string,
    readonly location?: InputLocation,
    readonly code?: InputErrorCode,
  ) {
    super(describe(problem, hint, location));
  }
}
