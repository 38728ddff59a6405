import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { US_PER_SECOND } from '../../../input/text/quantities.js';
import { parseName } from '../cells/cell.js';
import { parseDate } from '../cells/dates.js';

/** The time of writing, the type of the record, the id of what it is about, and its attributes. */
const RECORD = /^\s*(\d\d?\/\d\d?\/\d{4} \d\d?:\d\d:\d\d)(?:\.\d+)?;([A-Za-z]);([^;]*);(.*)$/;
/** A value that has spaces is quoted by PBS Pro, and left bare by Torque. */
const ATTRIBUTE = /(?<=^|\s)([\w.-]+)=("[^"]*"|'[^']*'|\S*)/g;

export const RECORD_HINT: string =
  'A record is one line: MM/DD/YYYY HH:MM:SS;TYPE;ID;key=value ... Give the files of server_priv/accounting as they are, joined with cat.';

export function isPbsRecord(text: string): boolean {
  return RECORD.test(text);
}

/** One line of an accounting log. */
export class PbsRecord {
  private attributes: Map<string, string> | undefined = undefined;

  private constructor(
    readonly type: string,
    readonly id: string,
    /** By the server's clock, whose zone the log does not give. */
    readonly writtenUs: number,
    readonly location: { readonly file: string; readonly line: number },
    private readonly message: string,
  ) {}

  /** Undefined if the text is no record. */
  static parse(text: string, file: string, line: number): PbsRecord | undefined {
    const [, written, type = '', id = '', message = ''] = RECORD.exec(text) ?? [];
    try {
      const writtenUs = written === undefined ? undefined : parseDate(written, 'month-first').us;
      return writtenUs === undefined
        ? undefined
        : new PbsRecord(type, parseName(id.trim()), writtenUs, { file, line }, message);
    } catch (thrown) {
      throw thrown instanceof InputError ? new InputError(thrown.problem, RECORD_HINT, { file, line }) : thrown;
    }
  }

  /** Undefined if the attribute is absent or empty. */
  get<Value>(key: string, parse: (text: string) => Value): Value | undefined {
    this.attributes ??= new Map(
      Array.from(this.message.matchAll(ATTRIBUTE), ([, name = '', text = '']) => [name, text]),
    );
    const text = this.attributes.get(key)?.replace(/^(["'])(.*)\1$/, '$2');
    try {
      return text ? parse(text) : undefined;
    } catch (thrown) {
      throw thrown instanceof InputError ? this.error(`in ${key}, ${thrown.problem}`, thrown.hint) : thrown;
    }
  }

  text(key: string): string | undefined {
    return this.get(key, String);
  }

  /** PBS writes 0 for what has not happened. */
  instantUs(key: string): number | undefined {
    return this.get(key, parseInstantUs) || undefined;
  }

  error(problem: string, hint?: string): InputError {
    return new InputError(problem, hint, this.location);
  }
}

function parseInstantUs(text: string): number {
  if (!/^\d{1,10}$/.test(text) || Number(text) * US_PER_SECOND > Number.MAX_SAFE_INTEGER) {
    throw new InputError(`${quote(text)} is not a time`, 'PBS writes whole seconds since 1970.');
  }
  return Number(text) * US_PER_SECOND;
}
