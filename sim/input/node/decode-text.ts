import type * as Iconv from 'iconv-lite';
import type * as Jschardet from 'jschardet';
import { InputError } from '../input-error.js';
import { STANDARD_INPUT_NAME } from '../input-text.js';
import { requireLibrary } from './require-library.js';

const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252'];
/** Up to the first of these, a file reads the same in all of them. UTF-16 has one at its very start. */
const TELLING_BYTE = /[\0\x80-\xff]/;
const SAMPLE_BYTES = 4096;

function notText(file: string): InputError {
  return new InputError('this is not a text file', 'Give a scenario or a workload, plain or gzipped.', { file });
}

/** The libraries take a tenth of a second to start, which a file in ASCII is spared. */
function decoderFor(sample: Buffer, file: string): ReturnType<typeof Iconv.getDecoder> {
  const { chardet } = requireLibrary('jschardet') as typeof Jschardet;
  const { encoding } = chardet.detect(sample, { includeEncodings: ENCODINGS });
  if (encoding === null) {
    throw notText(file);
  }
  return (requireLibrary('iconv-lite') as typeof Iconv).getDecoder(encoding);
}

/** The encoding is asked for where it first matters, which may be megabytes in. */
function* decodePieces(chunks: Iterable<Buffer>, file: string): Generator<string> {
  let held = Buffer.alloc(0);
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for (const chunk of chunks) {
    if (decoder !== undefined) {
      yield decoder.write(chunk);
      continue;
    }
    held = Buffer.concat([held, chunk]);
    const text = held.toString('latin1');
    const telling = text.search(TELLING_BYTE);
    // Bytes leave in pairs, which keeps UTF-16 whole.
    const plainLength = (telling < 0 ? text.length : telling) & ~1;
    yield text.slice(0, plainLength);
    held = held.subarray(plainLength);
    if (held.length >= SAMPLE_BYTES) {
      decoder = decoderFor(held, file);
      yield decoder.write(held);
    }
  }
  if (decoder === undefined && TELLING_BYTE.test(held.toString('latin1'))) {
    decoder = decoderFor(held, file);
    yield decoder.write(held);
  }
  yield decoder === undefined ? held.toString() : (decoder.end() ?? '');
}

/** The text of a file in any common encoding, in pieces, with no byte order mark and with `\n` to end its lines. */
export function* decodeChunks(chunks: Iterable<Buffer>, file: string): Generator<string> {
  let isBlank = true;
  let followsReturn = false;
  for (const piece of decodePieces(chunks, file)) {
    if (piece.includes('\0')) {
      throw notText(file);
    }
    if (piece !== '') {
      const text = followsReturn && piece[0] === '\n' ? piece.slice(1) : piece;
      followsReturn = piece.endsWith('\r');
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
