import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDate } from '../../../../sim/scenario/readers/cells/dates.js';
import { parseDurationUs } from '../../../../sim/scenario/readers/cells/durations.js';
import { parseNumber } from '../../../../sim/scenario/readers/cells/numbers.js';
import { readRows } from '../../../../sim/scenario/readers/cells/rows.js';
import { refusal } from '../../../support/inputs.js';

describe('a number', () => {
  it.each([
    '1234567.5',
    '1234567,5',
    '1,234,567.5',
    '1.234.567,5',
    '1 234 567,5',
    "1'234'567.5",
    '12,34,567.5',
    '1,2345675E+06',
  ])('may be written %s', (text) => expect(parseNumber(text, undefined)).toBe(1234567.5));

  it('needs its mark where it has two readings', () => {
    expect([parseNumber('1.234', 'point'), parseNumber('1.234', 'comma')]).toEqual([1.234, 1234]);
    expect(refusal(() => parseNumber('1.234', undefined)).problem).toBe('"1.234" could be 1.234 or 1234');
    expect(parseNumber('0,234', undefined)).toBe(0.234);
  });

  it.each(['1,2,3', '0x10', '1e999', '.', '1 2'])('is not %s', (text) => {
    expect(refusal(() => parseNumber(text, undefined)).problem).toContain('is not a number');
  });
});

describe('a duration', () => {
  it.each([
    ['5400', 5400],
    ['1,5 h', 5400],
    ['1h 30m', 5400],
    ['90 Minutes', 5400],
    ['1 hour, 30 mins', 5400],
    ['PT1H30M', 5400],
    ['1:30:00', 5400],
    ['100:00:00', 360_000],
    ['01:30.250', 90.25],
    ['2-01', 176_400],
    ['2-01:30', 178_200],
    ['2-01:30:05', 178_205],
    ['2 days, 1:30:05', 178_205],
    ['0 days 01:30:00.5', 5400.5],
  ])('of %s is %d s', (text, seconds) => expect(parseDurationUs(text, {})).toBe(seconds * 1e6));

  it.each([
    ['1:30', 'could be hours and minutes'],
    ['1:75:00', 'not a length of time'],
    ['-5', 'negative'],
    ['5 cores', 'unknown unit'],
    ['1e30', 'too large'],
  ])('of %s is refused', (text, cause) => expect(refusal(() => parseDurationUs(text, {})).problem).toContain(cause));
});

describe('a date', () => {
  it.each([
    '2024-03-25T14:30:00',
    '2024-03-25 14:30',
    '2024-03-25t14:30:00',
    '2024/3/25 2:30 PM',
    '2024-03-25T15:30:00.000+01:00',
    '2024-03-25 09:30:00 -0500',
    '20240325T143000Z',
    '25.03.2024 14:30',
    '25/03/24 14:30:00',
    '3/25/2024, 2:30:00 p.m.',
    '25-Mar-24 14:30',
    'March 25th, 2024 at 2:30pm',
    'Mon Mar 25 14:30:00 UTC 2024',
    'Mon, 25 Mar 2024 14:30:00 GMT',
  ])('may be written %s', (text) => expect(parseDate(text, undefined).us).toBe(Date.UTC(2024, 2, 25, 14, 30) * 1000));

  it.each(['2023-02-29', '2024-13-01', '2024-03-25 24:30', '2024-03-25 14:30 CET', '25 Foo 2024', '13/13/2024'])(
    'is not %s',
    (text) => expect(refusal(() => parseDate(text, undefined)).problem).toContain('is not a date'),
  );

  it("agrees with the platform's calendar", () => {
    const dates = fc.date({ min: new Date('1900-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
    const property = fc.property(
      dates,
      (date) => parseDate(date.toISOString(), undefined).us === date.getTime() * 1000,
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('rows of a long table', () => {
  const read = (lines) => [...readRows(lines, 'f', { delimiter: ',', hasQuotes: true, firstLine: 1 })];
  const long = Array.from({ length: 5000 }, () => [`1, "${'a'.repeat(30)}`, '', 'b" ,5" disk']).flat();

  it('keep their lines, though their cells hold line breaks', () => {
    const cells = ['1', `${'a'.repeat(30)}\n\nb`, '5" disk'];
    expect(read(long)).toEqual(Array.from({ length: 5000 }, (_, index) => ({ line: 1 + 3 * index, cells })));
  });

  it.each(['1,"open', '1,"closed" early'])('are refused at the line of %s', (bad) => {
    expect(refusal(() => read([...long, bad, '2,b'])).location).toEqual({ file: 'f', line: 15_001 });
  });
});

it('reads the rows that csv-stringify writes', () => {
  const cell = fc.string({ unit: fc.constantFrom('a', ' ', '"', ',', ';', '\t', '\n') }).map((text) => text.trim());
  const tables = fc.array(fc.array(cell, { minLength: 1 }), { minLength: 1 });
  const property = fc.property(tables, fc.constantFrom(',', ';', '\t'), fc.boolean(), (table, delimiter, quoted) => {
    const lines = stringify(table, { delimiter, quoted }).slice(0, -1).split('\n');
    const rows = [...readRows(lines, 'f', { delimiter, hasQuotes: true, firstLine: 1 })];
    expect(rows.map(({ cells }) => cells)).toEqual(table);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
