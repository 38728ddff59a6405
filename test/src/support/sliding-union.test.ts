import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NodeSet } from '../../../src/support/node-set.js';
import { SlidingUnion } from '../../../src/support/sliding-union.js';

const NODES = 70;

test('it is the plain union of each range, as the range creeps, leaps and starts again', () => {
  const lists = fc.array(fc.array(fc.nat(NODES - 1), { maxLength: 4 }), { minLength: 40, maxLength: 40 });
  const walks = fc.array(fc.array(fc.tuple(fc.nat(4), fc.nat(4))));
  const agrees = (members, moves) => {
    const sets = members.map((nodes) => new NodeSet(NODES, nodes));
    const [window, union] = [new SlidingUnion(NODES), new NodeSet(NODES)];
    for (const walk of moves) {
      let [first, end] = [0, 0];
      window.restart();
      for (const [dropped, added] of walk) {
        first = Math.min(first + dropped, sets.length - 1);
        end = Math.min(Math.max(end + added, first + 1), sets.length);
        window.moveTo(sets, first, end, union);
        expect(union.members).toEqual(new NodeSet(NODES, members.slice(first, end).flat()).members);
      }
    }
  };
  fc.assert(fc.property(lists, walks, agrees), { seed: 1 });
});
