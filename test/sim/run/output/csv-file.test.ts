import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CsvFile } from '../../../../sim/run/node/folder/csv-file.js';
import { exactSeconds } from '../../../../sim/run/output/csv-rows.js';

function written([columns, ...rows]) {
  const chunks = [];
  const csv = new CsvFile({ write: (bytes) => chunks.push(Buffer.from(bytes)) }, columns);
  for (const row of rows) {
    csv.add(row);
  }
  csv.flush();
  return Buffer.concat(chunks).toString();
}

function byTheLibrary(rows) {
  return stringify(rows, { escape_formulas: true, cast: { object: ({ timeUs }) => exactSeconds(timeUs) } });
}

const cell = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'a1_ .:/-=+@,"\n\r\té＝😀') }),
  fc.string({ unit: 'binary' }),
  fc.double(),
  fc.maxSafeInteger(),
  fc.nat(),
  fc.record({ timeUs: fc.oneof(fc.nat(), fc.maxSafeNat(), fc.constant(9_007_199_253_999_999)) }),
);

test('every table is what csv-stringify gives', () => {
  const table = fc.array(fc.array(cell, { minLength: 1 }), { minLength: 1 });
  fc.assert(
    fc.property(table, (rows) => {
      expect(written(rows)).toBe(byTheLibrary(rows));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a row may be longer than the buffer', () => {
  const rows = [Array.from({ length: 60_000 }, (_, column) => 1e9 + column), ['é'.repeat(400_000), 7]];
  expect(written(rows)).toBe(byTheLibrary(rows));
});
