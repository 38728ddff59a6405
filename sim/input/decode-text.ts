import { InputError } from './input-error.js';
import { STANDARD_INPUT_NAME } from './input-text.js';

const BYTE_ORDER_MARK = '\ufeff';
const LONGEST_UTF8_CHARACTER = 4;
const FIRST_UTF8_LEAD_BYTE = 0xc0;

function detectUtf16(bytes: Uint8Array): string | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0 && third !== 0 && fourth === 0)) {
    return 'utf-16le';
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0 && third === 0 && fourth !== 0)) {
    return 'utf-16be';
  }
  return undefined;
}

function joined(left: Uint8Array, right: Uint8Array): Uint8Array {
  if (left.length === 0) {
    return right;
  }
  const both = new Uint8Array(left.length + right.length);
  both.set(left);
  both.set(right, left.length);
  return both;
}

/** How many of the bytes come before a UTF-8 character that may go on in the next chunk. */
function wholeLength(bytes: Uint8Array): number {
  const tail = bytes.subarray(1 - LONGEST_UTF8_CHARACTER);
  const lead = tail.findLastIndex((byte) => byte >= FIRST_UTF8_LEAD_BYTE);
  return lead < 0 ? bytes.length : bytes.length - tail.length + lead;
}

function decodeNarrow(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    // What is not Unicode was most likely saved by an older Windows program.
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

function* decodePieces(chunks: Iterable<Uint8Array>): Generator<string> {
  let held: Uint8Array = new Uint8Array(0);
  let isEncodingKnown = false;
  let wide: InstanceType<typeof TextDecoder> | undefined;
  for (const chunk of chunks) {
    held = joined(held, chunk);
    if (!isEncodingKnown && held.length >= LONGEST_UTF8_CHARACTER) {
      const encoding = detectUtf16(held);
      wide = encoding === undefined ? undefined : new TextDecoder(encoding);
      isEncodingKnown = true;
    }
    if (isEncodingKnown) {
      const length = wide === undefined ? wholeLength(held) : held.length;
      yield wide?.decode(held, { stream: true }) ?? decodeNarrow(held.subarray(0, length));
      held = held.subarray(length);
    }
  }
  yield wide?.decode() ?? new TextDecoder(detectUtf16(held) ?? 'utf-8').decode(held);
}

/** The text of a file in any common encoding, in pieces, with no byte order mark and with `\n` to end its lines. */
export function* decodeChunks(chunks: Iterable<Uint8Array>, file: string): Generator<string> {
  let isBlank = true;
  /** What the next piece loses, if it starts with it. */
  let surplus: string | undefined = BYTE_ORDER_MARK;
  for (const piece of decodePieces(chunks)) {
    if (piece.includes('\0')) {
      throw new InputError('this is not a text file', 'Give a scenario or a workload, plain or gzipped.', { file });
    }
    if (piece !== '') {
      const text = piece[0] === surplus ? piece.slice(1) : piece;
      surplus = piece.endsWith('\r') ? '\n' : undefined;
      isBlank &&= !/\S/.test(text);
      yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    }
  }
  if (isBlank) {
    const hint =
      file === STANDARD_INPUT_NAME
        ? 'Pipe the log in, or add "< LOG" to the command.'
        : 'Check that it was saved or copied in full.';
    throw new InputError('the file is empty', hint, { file });
  }
}
