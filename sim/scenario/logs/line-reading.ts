import { InputError } from '../../input/input-error.js';
import type { LineInput } from '../../input/line-input.js';
import { quote } from '../../input/quote.js';

export const CUT_LINE = 'cut off by the end of the file';

/** What is wrong with the line that is being read. A reader throws it before it acts on any part of the line. */
export class BadLine extends Error {
  constructor(
    problem: string,
    readonly hint: string = 'Give the file as the system wrote it, or remove this line.',
  ) {
    super(problem);
  }
}

/**
 * Gives `read` each line that is not blank, trimmed. A bad line is an error, unless it is the last and has no ending,
 * as when a log is copied while it grows. Returns whether such a line was left out.
 */
export function readLines(input: LineInput, read: (text: string, line: number) => void): boolean {
  let line = 0;
  let error: InputError | undefined;
  for (const untrimmed of input.lines()) {
    if (error !== undefined) {
      throw error;
    }
    line += 1;
    const text = untrimmed.trim();
    try {
      if (text !== '') {
        read(text, line);
      }
    } catch (thrown) {
      if (!(thrown instanceof BadLine)) {
        throw thrown;
      }
      error = new InputError(`${thrown.message}: ${quote(text)}`, thrown.hint, { file: input.file, line });
    }
  }
  if (error !== undefined && !input.endsInMidLine) {
    throw error;
  }
  return error !== undefined;
}

export function parseObject(text: string | undefined): Readonly<Record<string, unknown>> {
  if (text?.startsWith('{')) {
    try {
      return JSON.parse(text);
    } catch {
      // Reported below.
    }
  }
  throw new BadLine('a JSON object is missing or damaged');
}
