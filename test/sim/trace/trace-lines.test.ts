import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startTraceLines } from '../../../sim/trace/jsonl/trace-lines.js';
import { RECORD_LAYOUTS, SLOTS } from '../../../sim/trace/layout.js';
import { REASONS, RecordKind } from '../../../sim/trace/record.js';
import { NAMES } from '../run/output/hand-trace.js';

function linesOf(records, names) {
  const chunks = [];
  const writer = startTraceLines(names, (bytes) => chunks.push(Buffer.from(bytes)));
  for (const record of records) {
    writer.write(record);
  }
  writer.flush();
  return Buffer.concat(chunks).toString().split('\n').slice(1, -1);
}

/** The slow and obvious way to write a record. */
function plainLine(record, names) {
  const { name, side, fields } = RECORD_LAYOUTS[record.kind];
  const entry = { timeUs: record.timeUs, kind: name, side };
  for (const { key, slot, type } of fields) {
    const value = record[slot];
    if (value !== (slot === 'reason' ? 0 : -1)) {
      entry[key] = Array.isArray(type) ? (type[value] ?? value) : (names[type]?.(value) ?? value);
    }
  }
  return JSON.stringify(entry);
}

// Ids 65,536 apart share a slot in the cache of names.
const id = fc.oneof(fc.integer({ min: -2, max: 3 }), fc.constantFrom(65_536, 65_537, 131_072, 2_147_483_647));
const amount = fc.oneof(fc.maxSafeNat(), fc.nat(), fc.constantFrom(-1, 999_999_999, 1e9, 1e9 + 7, 0.25, Infinity));
const anyNumbers = fc.record({
  timeUs: fc.oneof(fc.maxSafeNat(), fc.nat()),
  kind: fc.nat(RecordKind.End),
  task: id,
  id,
  host: id,
  peer: id,
  file: id,
  code: fc.integer({ min: -1, max: 1 }),
  detail: fc.integer({ min: -1, max: 1 }),
  reason: fc.nat(REASONS.length - 1),
  value: amount,
});

/** A fault has no file, and keeps a choice among the types of message in that slot. */
const record = anyNumbers.map((each) => (each.kind === RecordKind.Fault ? { ...each, file: each.code } : each));

test('every line is what JSON.stringify gives, whatever the names and numbers', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"\\\n', '\ud800', 'é'));
  fc.assert(
    fc.property(fc.array(record, { maxLength: 60, size: 'max' }), text, (records, stem) => {
      const names = { ...NAMES, task: (task) => `${stem}${task}`, file: (file) => `${file}${stem}` };
      expect(linesOf(records, names)).toEqual(records.map((each) => plainLine(each, names)));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('records that differ in one choice, or in lacking one field, never get the same text', () => {
  const records = Object.values(RECORD_LAYOUTS).flatMap(({ fields }, kind) => {
    const full = { ...Object.fromEntries(SLOTS.map((slot) => [slot, 1])), timeUs: 0, kind };
    return fields.flatMap(({ slot, type }) => {
      const values = Array.isArray(type) ? [...type.keys()] : [0, 1];
      return [...values, slot === 'reason' ? 0 : -1].map((value) => ({ ...full, [slot]: value }));
    });
  });
  expect(linesOf(records, NAMES)).toEqual(records.map((each) => plainLine(each, NAMES)));
});

test('numbers are right on both sides of every power of ten, and of 2^31', () => {
  const edges = [2_147_483_648, ...Array.from({ length: 16 }, (_, zeros) => Number(`1e${zeros}`))];
  const values = [...edges.flatMap((edge) => [edge - 1, edge, edge + 1]), Number.MAX_SAFE_INTEGER, 1e21, -2, -0];
  const records = values.map((value) => ({ timeUs: value, kind: RecordKind.Sample, value }));
  expect(linesOf(records, NAMES)).toEqual(records.map((each) => plainLine(each, NAMES)));
});

test('lines stay whole across flushes, also with a name longer than the buffer', () => {
  const names = { ...NAMES, task: (task) => (task === 3 ? 'é'.repeat(200_000) : `t${task}`) };
  const records = fc.sample(record, { seed: 2, numRuns: 8000 }).map((each, index) => ({ ...each, task: index % 999 }));
  expect(linesOf(records, names)).toEqual(records.map((each) => plainLine(each, names)));
});
