import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MinTree } from '../../../../sim/world/network/min-tree.js';

const change = fc.record({ id: fc.nat(70), key: fc.oneof(fc.nat(5), fc.constant(Infinity)) });

test('the tree names the lowest key and its lowest id, as it grows and as keys rise and fall', () => {
  const agreesWithScan = (changes: { id: number; key: number }[]) => {
    const tree = new MinTree();
    const keys: number[] = Array(71).fill(Infinity);
    for (const { id, key } of changes) {
      tree.set(id, key);
      keys[id] = key;
      const lowestKey = Math.min(...keys);
      expect([tree.first, tree.lowestKey]).toEqual([keys.indexOf(lowestKey), lowestKey]);
    }
  };
  fc.assert(fc.property(fc.array(change, { maxLength: 100, size: 'max' }), agreesWithScan), { seed: 1, numRuns: 50 });
});
