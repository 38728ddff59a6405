import { printable } from '../input/quote.js';

/** A stack frame's file name and line. The folder is left out, since a trace must not depend on where it was made. */
const FRAME_PLACE = /([^/\\(\s]+:\d+):\d+\)?$/;
/** In the playground, all the code is clustersim's own and is loaded from a blob. */
const NOT_THE_USERS = /node:|blob:|<anonymous>\)|[/\\](dist|node_modules)[/\\]/;
const ENTRY_FRAME = /Simulation\d*\.advance \(.*[/\\](run[/\\]simulation|bin[/\\]core)\./;
const LONGEST_MESSAGE = 2000;
const MOST_TRACEBACK_LINES = 40;

/** How a program failed, as plain data. */
export interface ProgramError {
  readonly kind: 'threw' | 'hung' | 'exited' | 'wrong-output';
  readonly text: string;
  /** The innermost place in the user's own code that it passed through, such as `mine.ts:12`. */
  readonly place: string | null;
  /** Its frames, the innermost last, if it runs in another process. */
  readonly traceback?: readonly string[];
  /** What the program was working on, abridged. */
  readonly input: unknown;
}

/** What clustersim found wrong with a user's code: by default, an output. Its stack is not the user's, and is not shown. */
export class SchedulerFault extends Error {
  constructor(
    message: string,
    readonly facts: Partial<ProgramError> = {},
  ) {
    super(message);
  }
}

function wholeTextOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    return 'a value that cannot be shown';
  }
}

function shortened(text: string): string {
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}...` : text;
}

/** A traceback's frames are indented. Python says what went wrong after them, and most languages before. */
function textOf(thrown: unknown): string {
  const lines = wholeTextOf(thrown).trim().split(/\r?\n/);
  const afterFrames = lines.findLast((line, index) => /^\S/.test(line) && /^\s+\S/.test(lines[index - 1] ?? ''));
  return shortened((lines[0]?.startsWith('Traceback') ? afterFrames : undefined) ?? lines[0] ?? '');
}

/** The lines of a message that has several, less the middle of a long one. */
function tracebackOf(thrown: unknown): Pick<ProgramError, 'traceback'> {
  const lines = wholeTextOf(thrown)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
  const half = MOST_TRACEBACK_LINES / 2;
  const kept = lines.length > MOST_TRACEBACK_LINES ? [...lines.slice(0, half), '...', ...lines.slice(-half)] : lines;
  return lines.length > 1 ? { traceback: kept.map((line) => printable(shortened(line))) } : {};
}

function placeOf(error: unknown): string | null {
  if (!(error instanceof Error) || error instanceof SchedulerFault) {
    return null;
  }
  const frames = String(error.stack)
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  // Whoever called the simulation, such as a test, has no part in the error.
  const entry = frames.findIndex((frame) => ENTRY_FRAME.test(frame));
  const usersFrame = frames.slice(0, entry < 0 ? undefined : entry).find((frame) => !NOT_THE_USERS.test(frame));
  return usersFrame?.match(FRAME_PLACE)?.[1] ?? null;
}

export function programErrorOf(thrown: unknown): ProgramError {
  const error = {
    kind: 'threw',
    text: textOf(thrown),
    place: placeOf(thrown),
    input: null,
    ...tracebackOf(thrown),
  } as const;
  return thrown instanceof SchedulerFault ? { ...error, kind: 'wrong-output', ...thrown.facts } : error;
}

export function describeSchedulerError(thrown: unknown): string {
  const place = placeOf(thrown);
  return place === null ? textOf(thrown) : `${textOf(thrown)} (at ${place})`;
}
