import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ShareQueue } from '../../../../sim/world/network/share-queue.js';

test('the first is the lowest key of a plain map, and of equal keys the one added first', () => {
  const step = fc.tuple(fc.constantFrom('set', 'set', 'peek', 'pop'), fc.nat(40), fc.nat(9));
  const matchesMap = (steps) => {
    const queue = new ShareQueue();
    const keys = new Map<number, number>();
    for (const [action, link, key] of steps) {
      if (action === 'set') {
        queue[keys.has(link) ? 'update' : 'add'](link, key);
        keys.set(link, key);
      } else if (keys.size > 0) {
        const [first, lowest] = [...keys].reduce((best, entry) => (entry[1] < best[1] ? entry : best));
        expect([queue.first, queue.keyOf(first), queue.size]).toEqual([first, lowest, keys.size]);
        if (action === 'pop') {
          queue.remove(first);
          keys.delete(first);
        }
      }
    }
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 150, size: 'max' }), matchesMap), { seed: 1, numRuns: 100 });
});
