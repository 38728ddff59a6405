import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Digest } from '../../../sim/trace/digest.js';
import { REASONS, RecordKind, type TraceRecord } from '../../../sim/trace/record.js';
import { Trace } from '../../../sim/trace/trace.js';

const id = fc.integer({ min: -2, max: 0x7fffffff });
const fields = {
  timeUs: fc.maxSafeNat(),
  kind: fc.nat(RecordKind.End),
  task: id,
  id,
  host: id,
  peer: id,
  file: id,
  code: id,
  detail: id,
  reason: fc.nat(REASONS.length - 1),
  value: fc.maxSafeNat(),
};
const record = fc.record(fields);
const [base] = fc.sample(record, { seed: 1, numRuns: 1 });

function digestOf(...records: TraceRecord[]) {
  const digest = new Digest();
  for (const each of records) {
    digest.add(each);
  }
  return digest.hex();
}

test.each(Object.keys(fields))('a change of %s changes the digest, whatever follows', (field) => {
  const differs = (first, value, rest) => {
    fc.pre(value !== first[field]);
    expect(digestOf({ ...first, [field]: value }, ...rest)).not.toBe(digestOf(first, ...rest));
  };
  fc.assert(fc.property(record, fields[field], fc.array(record), differs), { seed: 1 });
});

test.each(['timeUs', 'value'])('each of the 53 bits of %s counts', (field) => {
  const withoutBit = digestOf({ ...base, [field]: 0 });
  for (let bit = 1; bit < Number.MAX_SAFE_INTEGER; bit *= 2) {
    expect(digestOf({ ...base, [field]: bit })).not.toBe(withoutBit);
  }
});

test('small values in different fields do not cancel out', () => {
  const digests = new Set<string>();
  const names = Object.keys(fields);
  const count = 0x4000;
  for (let pattern = 0; pattern < count; pattern++) {
    const values = names.map((name, index) => [name, index === 0 ? pattern >> 10 : (pattern >> (index - 1)) & 1]);
    digests.add(digestOf(Object.fromEntries(values)));
  }
  expect(digests.size).toBe(count);
});

test('the order and the number of records count', () => {
  const other = { ...base, task: base.task ^ 1 };
  const lists = [[], [base], [base, base], [base, base, base], [base, other], [other, base]];
  expect(new Set(lists.map((list) => digestOf(...list))).size).toBe(lists.length);
});

test('reading the digest leaves it as it is', () => {
  const digest = new Digest();
  digest.add(base);
  expect(digest.hex()).toMatch(/^[0-9a-f]{16}$/);
  digest.add(base);
  expect(digest.hex()).toBe(digestOf(base, base));
});

test("a trace's digest covers the text of its labels", () => {
  const digests = [['ab', 'c'], ['a', 'bc'], ['c', 'ab'], ['abc']].map((labels) => {
    const trace = new Trace({ nowUs: 0 });
    const codes = labels.map((label) => trace.labelCode(label));
    expect(codes.map((code) => trace.labels[code])).toEqual(labels);
    expect(labels.map((label) => trace.labelCode(label))).toEqual(codes);
    return trace.digestHex();
  });
  expect(new Set(digests).size).toBe(4);
});

test('listeners get their kinds of record, with nothing left over from the one before', () => {
  const trace = new Trace({ nowUs: 7 });
  const all: TraceRecord[] = [];
  const held: TraceRecord[] = [];
  trace.onEvery((each) => all.push({ ...each }));
  trace.on(RecordKind.Held, (each) => held.push({ ...each }));
  trace.add(RecordKind.Move, { task: 1, id: 2, host: 3, peer: 4, file: 5, code: 6, detail: 7, reason: 8, value: 9 });
  trace.add(RecordKind.Held, { task: 2 });
  const unused = { id: -1, host: -1, peer: -1, file: -1, code: -1, detail: -1, reason: 0, value: -1 };
  expect(held).toEqual([{ timeUs: 7, kind: RecordKind.Held, task: 2, ...unused }]);
  expect(trace.digestHex()).toBe(digestOf(...all));
});
