import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openLines } from '../../../sim/input/node/open-lines.js';
import { TextStream } from '../../../sim/input/node/text-stream.js';
import { refusal, scratchFiles } from '../../support/inputs.js';

const hashOf = (contents) => createHash('sha256').update(contents).digest('hex');
const LINES = Array.from({ length: 5000 }, (_, index) => `\u00e9 ${hashOf(String(index))}`);
const TEXT = `${LINES.join('\n')}\n`;
const PACKED = gzipSync(TEXT);

const open = (contents) => openLines(scratchFiles({ log: contents })('log'));

it.each([
  ['plain text', Buffer.from(TEXT)],
  ['Windows-1252', Buffer.from(TEXT, 'latin1')],
  ['gzip', PACKED],
  [
    'several gzip members',
    Buffer.concat([gzipSync(TEXT.slice(0, 99_999)), gzipSync(''), gzipSync(TEXT.slice(99_999))]),
  ],
  ['gzip padded with zeros', Buffer.concat([PACKED, Buffer.alloc(512)])],
  ['gzipped UTF-16', gzipSync(Buffer.from(`\ufeff${TEXT}`, 'utf16le'))],
])('reads and hashes %s', (_, contents) => {
  const input = open(contents);
  expect(input.head.length).toBeGreaterThan(900);
  expect(input.head).toEqual(LINES.slice(0, input.head.length));
  expect([...input.lines()]).toEqual(LINES);
  expect([input.endsInMidLine, input.sha256()]).toEqual([false, hashOf(contents)]);
});

it.each([
  ['UTF-8', (name) => Buffer.from(name)],
  ['Windows-1252', (name) => Buffer.from(name.replace('\u0160', '\x8a'), 'latin1')],
])('reads one accented name in %s, wherever it first stands', (_, encode) => {
  // Files are read 32,768 bytes at a time.
  for (const before of [0, 1, 32_764, 32_765, 32_766, 32_767, 3_000_000]) {
    for (const name of ['Jos\u00e9', '\u0160imon', 'M\u00fcller']) {
      for (const after of ['', '\n'.repeat(40_000)]) {
        const start = 'BM,1\n'.repeat(before).slice(0, before);
        const { text } = open(Buffer.concat([Buffer.from(start), encode(name), Buffer.from(after)])).whole();
        expect(text.slice(before)).toBe(name + after);
      }
    }
  }
});

it('hashes the whole file, however little of it was read', () => {
  expect(open(PACKED).sha256()).toBe(hashOf(PACKED));
});

it.each([
  ['nothing', '', 'the file is empty'],
  ['packed nothing', gzipSync(''), 'the file is empty'],
  ['a zero byte far in', `${TEXT}\0`, 'not a text file'],
  ['half a gzip file', PACKED.subarray(0, 100_000), 'gzip data is damaged'],
  ['gzip without the end of its trailer', PACKED.subarray(0, -2), 'gzip data is damaged'],
  ['a wrong checksum', PACKED.with(-6, PACKED.at(-6) ^ 1), 'gzip data is damaged'],
  ['an endless line', `a\n${'x'.repeat(1_000_001)}`, 'longer than the limit'],
])('refuses %s', (_, contents, cause) => {
  expect(refusal(() => [...open(contents).lines()]).problem).toContain(cause);
});

it('gives the same lines wherever the chunks are cut', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '\u00e9', '\u20ac', '\u{1f600}') });
  const encode = fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => Buffer.from(text, 'utf16le').swap16(),
  );
  const ending = fc.constantFrom('\n', '\r\n', '\r');
  fc.assert(
    fc.property(
      fc.array(line),
      ending,
      fc.boolean(),
      encode,
      fc.integer({ min: 1, max: 9 }),
      (middle, end, isEnded, toBytes, size) => {
        // UTF-16 with no mark is known by its share of ASCII.
        const lines = ['id,submit,duration,cores,'.repeat(4), ...middle, 'last \u20ac'];
        const bytes = toBytes(lines.join(end) + (isEnded ? end : ''));
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
          bytes.subarray(n * size, (n + 1) * size),
        );
        const input = new TextStream(chunks, 'log');
        expect([input.head, [...input.lines()], input.endsInMidLine]).toEqual([lines, lines, !isEnded]);
      },
    ),
    { seed: 4, numRuns: 400 },
  );
});
