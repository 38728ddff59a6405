import { InputError } from '../../../input/input-error.js';
import { quote } from '../../../input/quote.js';
import { US_PER_SECOND } from '../../../input/text/quantities.js';

/** The positions of the fields that a run uses. The format's own numbering starts at 1. */
export const Field = {
  job: 0,
  submit: 1,
  wait: 2,
  run: 3,
  allocated: 4,
  requested: 7,
  estimate: 8,
  memory: 9,
  status: 10,
  user: 11,
  queue: 14,
} as const;

export const FIELD_COUNT = 18;

/** About 126 years, so that a submit time and a run add up to an exact number of microseconds. */
const LONGEST_SECONDS = 4_000_000_000;
const MOST_EXACT_DIGITS = 15;

const SPACE = 0x20;
const NO_BREAK_SPACE = '\u00a0';
const SEMICOLON = 0x3b;
const MINUS = 0x2d;
const ZERO = 0x30;

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** With three digits after it, a comma may as well separate thousands. */
const DECIMAL_COMMA = /^[+-]?\d+,(\d{1,2}|\d{4,})$/;

const encoder = new TextEncoder();

/** The text with one byte to each character, so that positions stay the same. */
function asAscii(text: string): string {
  return text.replaceAll(NO_BREAK_SPACE, ' ').replace(/[\u0080-\uffff]/g, '?');
}

/** The fields of one line. One object serves all lines, and only the fields that are asked for are parsed. */
export class SwfRow {
  /** Counted from 1. */
  line: number = 0;
  /** How many fields stand before the line's end or its comment. */
  count: number = 0;
  private text: string = '';
  /** Bytes are scanned several times faster than a string's characters. */
  private codes: Uint8Array = new Uint8Array(0);
  private readonly starts: Int32Array = new Int32Array(FIELD_COUNT);
  private readonly ends: Int32Array = new Int32Array(FIELD_COUNT);
  private readonly labels: Map<number | string, string> = new Map();

  constructor(private readonly file: string) {}

  advanceTo(text: string): void {
    const { starts, ends } = this;
    const { length } = text;
    const codes = this.encode(text);
    let count = 0;
    for (let position = 0; position < length && codes[position] !== SEMICOLON; position++) {
      if ((codes[position] as number) > SPACE) {
        const start = position;
        do {
          position += 1;
        } while (position < length && (codes[position] as number) > SPACE);
        if (count < FIELD_COUNT) {
          starts[count] = start;
          ends[count] = position;
        }
        count += 1;
      }
    }
    this.text = text;
    this.count = count;
    this.line += 1;
  }

  word(field: number): string {
    return this.text.slice(this.starts[field], this.ends[field]);
  }

  number(field: number): number {
    const plain = this.plainInteger(field);
    if (!Number.isNaN(plain)) {
      return plain;
    }
    const word = this.word(field);
    if (!DECIMAL.test(word) && !DECIMAL_COMMA.test(word)) {
      const hint = 'Write plain digits, with a point before any decimals, or -1 for a value that is not known.';
      throw this.error(`field ${field + 1} is ${quote(word)}, which is not a plain number`, hint);
    }
    return Number(word.replace(',', '.'));
  }

  /** Negative for a time that is not known. */
  timeUs(field: number): number {
    const seconds = this.number(field);
    if (seconds > LONGEST_SECONDS) {
      const problem = `field ${field + 1} is ${quote(this.word(field))} seconds, which is more than 126 years`;
      throw this.error(problem, 'SWF gives times in seconds.');
    }
    return Math.round(seconds * US_PER_SECOND);
  }

  /** A user or a queue. The format numbers them, but converted logs also name them. Equal ones share one string. */
  label(field: number): string | undefined {
    const plain = this.plainInteger(field);
    const key = Number.isNaN(plain) ? this.numberOrWord(field) : plain;
    if (typeof key === 'number' && key < 0) {
      return undefined;
    }
    let label = this.labels.get(key);
    if (label === undefined) {
      label = String(key);
      this.labels.set(key, label);
    }
    return label;
  }

  error(problem: string, hint: string): InputError {
    return new InputError(problem, hint, { file: this.file, line: this.line });
  }

  private encode(text: string): Uint8Array {
    if (this.codes.length < text.length) {
      this.codes = new Uint8Array(2 * text.length);
    }
    const { read, written } = encoder.encodeInto(text, this.codes);
    if (read !== text.length || written !== text.length) {
      encoder.encodeInto(asAscii(text), this.codes);
    }
    return this.codes;
  }

  private numberOrWord(field: number): number | string {
    const word = this.word(field);
    return /^-?\d{1,15}[.,]0*$/.test(word) ? Number.parseInt(word, 10) : word;
  }

  /** NaN for any other spelling. Nearly every field is one of these, and this makes no string of it. */
  private plainInteger(field: number): number {
    const { codes } = this;
    const start = this.starts[field] as number;
    const end = this.ends[field] as number;
    const first = codes[start] === MINUS ? start + 1 : start;
    if (first === end || end - first > MOST_EXACT_DIGITS) {
      return Number.NaN;
    }
    let value = 0;
    for (let position = first; position < end; position++) {
      const digit = (codes[position] as number) - ZERO;
      if (digit < 0 || digit > 9) {
        return Number.NaN;
      }
      value = value * 10 + digit;
    }
    return first === start ? value : 0 - value;
  }
}
