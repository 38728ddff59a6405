/** The bytes are reused afterwards, so a sink copies what it wants to keep. */
export type ByteSink = (bytes: Uint8Array) => void;

/** Small enough to stay in the processor's cache. */
const DEFAULT_FLUSH_BYTES = 1 << 18;
/** The sink gets whole lines, unless one is longer than this. */
const LONG_LINE_BYTES = 1 << 16;
/** After any text there is room for this much more, so that a line's numbers and short pieces need no check. */
const SPARE_BYTES = 1 << 12;
const MAX_UTF8_BYTES_PER_UNIT = 3;
const LAST_ASCII = 0x7f;

/** Numbers are written in groups of four digits, each with one store. */
const GROUP_DIGITS = 4;
const GROUP = 10_000;
const TWO_GROUPS = 100_000_000;
const DIGIT_ZERO = 0x30;

const encoder = new TextEncoder();

/** The two digits of each number below 100, the first in the higher byte. A table of groups would outgrow the cache. */
const DIGIT_PAIRS = new Uint16Array(100).map(
  (_, value) => ((DIGIT_ZERO + Math.floor(value / 10)) << 8) | (DIGIT_ZERO + (value % 10)),
);

/** With zeros in front. The first digit is the highest byte. */
function fourDigits(group: number): number {
  const hundreds = (group / 100) | 0;
  return ((DIGIT_PAIRS[hundreds] as number) << 16) | (DIGIT_PAIRS[group - hundreds * 100] as number);
}

function countDigits(group: number): number {
  if (group < 100) {
    return group < 10 ? 1 : 2;
  }
  return group < 1000 ? 3 : 4;
}

/** Moves a group's last `count` digits to the front. What follows them is overwritten later. */
function lastDigits(group: number, count: number): number {
  return fourDigits(group) << (8 * (GROUP_DIGITS - count));
}

/** Says for each ASCII character whether `pattern` matches it, for `ByteWriter.plainText`. */
export function asciiSet(pattern: RegExp): Uint8Array {
  return new Uint8Array(LAST_ASCII + 1).map((_, unit) => Number(pattern.test(String.fromCharCode(unit))));
}

/** Builds lines of UTF-8 in one buffer. Joining strings instead would cost more than the simulation does. */
export class ByteWriter {
  private readonly bytes: Uint8Array;
  /** With `length`, for a caller that copies several bytes at a time. */
  readonly view: DataView;
  length: number = 0;

  constructor(
    private readonly sink: ByteSink,
    private readonly flushBytes: number = DEFAULT_FLUSH_BYTES,
  ) {
    this.bytes = new Uint8Array(flushBytes + LONG_LINE_BYTES + SPARE_BYTES);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Writes one ASCII character. */
  character(character: string): void {
    this.bytes[this.length++] = character.charCodeAt(0);
  }

  /** Returns how many bytes it took. */
  text(text: string): number {
    if (!this.makeRoom(text.length * MAX_UTF8_BYTES_PER_UNIT)) {
      const encoded = encoder.encode(text);
      this.sink(encoded);
      return encoded.length;
    }
    const { written } = encoder.encodeInto(text, this.bytes.subarray(this.length));
    this.length += written;
    return written;
  }

  /** Writes a text if all its characters are in the set, and says whether it did. Far quicker than `text`. */
  plainText(text: string, allowed: Uint8Array): boolean {
    if (!this.makeRoom(text.length)) {
      return false;
    }
    const { bytes, length } = this;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > LAST_ASCII || allowed[unit] === 0) {
        return false;
      }
      bytes[length + index] = unit;
    }
    this.length = length + text.length;
    return true;
  }

  /** Writes it as `String` does. */
  number(value: number): void {
    if (value >= 0 && (value | 0) === value) {
      this.shortNumber(value | 0);
    } else if (value > 0 && Number.isSafeInteger(value)) {
      const high = Math.floor(value / TWO_GROUPS);
      this.shortNumber(high | 0);
      this.digits((value - high * TWO_GROUPS) | 0, 2 * GROUP_DIGITS);
    } else {
      this.text(String(value));
    }
  }

  /** Writes a whole number as five to eight digits, with zeros in front. */
  digits(value: number, count: number): void {
    const { view, length } = this;
    const high = (value / GROUP) | 0;
    view.setInt32(length, lastDigits(high, count - GROUP_DIGITS));
    view.setInt32(length + count - GROUP_DIGITS, fourDigits(value - high * GROUP));
    this.length = length + count;
  }

  /** Call it at the end of each line. */
  flushIfFull(): void {
    if (this.length >= this.flushBytes) {
      this.flush();
    }
  }

  flush(): void {
    if (this.length > 0) {
      this.sink(this.bytes.subarray(0, this.length));
      this.length = 0;
    }
  }

  /** A line of more than a few dozen numbers must ask for room. Returns false if not even an empty buffer has it. */
  makeRoom(byteCount: number): boolean {
    if (this.length + byteCount <= this.flushBytes + LONG_LINE_BYTES) {
      return true;
    }
    this.flush();
    return byteCount <= this.flushBytes + LONG_LINE_BYTES;
  }

  /** Writes a number from 0 to 2^31, which has up to three groups. */
  private shortNumber(value: number): void {
    const view = this.view;
    const allButLast = (value / GROUP) | 0;
    const allButTwo = (allButLast / GROUP) | 0;
    const first = allButTwo || allButLast || value;
    const count = countDigits(first);
    view.setInt32(this.length, lastDigits(first, count));
    let end = this.length + count;
    if (allButTwo > 0) {
      view.setInt32(end, fourDigits(allButLast - allButTwo * GROUP));
      end += GROUP_DIGITS;
    }
    if (allButLast > 0) {
      view.setInt32(end, fourDigits(value - allButLast * GROUP));
      end += GROUP_DIGITS;
    }
    this.length = end;
  }
}
