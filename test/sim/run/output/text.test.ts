import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeControls } from '../../../../sim/input/quote.js';
import { jsonDocument, shellQuote } from '../../../../sim/input/text/escapes.js';
import { wrap } from '../../../../sim/input/text/text-layout.js';
import { exactSeconds } from '../../../../sim/run/output/csv-rows.js';
import { execute } from '../../../support/cli.js';

const awkward = fc.string({ unit: fc.constantFrom(...'a \'"\\$`*!~#;&=-(\n\t\u001b\u009b\u007f\u202eé😀') });

test('bash reads each quoted word back unchanged', () => {
  const words = fc.sample(awkward, { seed: 1, numRuns: 300 });
  const script = `printf '%s\\0' ${words.map(shellQuote).join(' ')}`;
  expect(script).not.toMatch(/\p{Cc}/u);
  expect(execute('bash', ['-c', script], { env: { LC_ALL: 'C.UTF-8' } }).stdout.split('\0')).toEqual([...words, '']);
});

test('text and JSON carry no control character, and JSON keeps its value', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(escapeControls(text)).not.toMatch(/[\p{Cc}\u202e]/u);
      const document = jsonDocument({ [text]: text });
      expect(document.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(JSON.parse(document)).toEqual({ [text]: text });
    }),
    { seed: 1 },
  );
});

test('seconds keep every microsecond', () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (timeUs) => {
      expect(exactSeconds(timeUs)).toMatch(/^\d+\.\d{6}$/);
      expect(BigInt(exactSeconds(timeUs).replace('.', ''))).toBe(BigInt(timeUs));
    }),
    { seed: 1 },
  );
});

test('wrapping keeps every word and fits 100 columns', () => {
  const text = fc.sample(fc.lorem({ maxCount: 5 }), { seed: 1, numRuns: 60 }).join(' ');
  const lines = wrap(text, '  - ');
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(100);
  expect(lines.map((line) => line.slice(4)).join(' ')).toBe(text);
});
