import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SparseColumn } from '../../../src/support/sparse-column.js';

test('it holds what a map would, however its pages are emptied and reused', () => {
  const INDEXES = [0, 1, 255, 256, 257, 512, 100_000];
  const writes = fc.array(fc.tuple(fc.constantFrom(...INDEXES), fc.constantFrom(-1, -1, 0, 0.5, 1e12)));
  const holds = (list) => {
    const [column, map] = [new SparseColumn(-1), new Map()];
    for (const [index, value] of list) {
      column.set(index, value);
      map.set(index, value);
      expect(INDEXES.map((each) => column.get(each))).toEqual(INDEXES.map((each) => map.get(each) ?? -1));
    }
  };
  fc.assert(fc.property(writes, holds), { seed: 1 });
});
