import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AttemptList } from '../../../src/support/attempt-list.js';

test('finds and lists what an array would, below and above the size at which it keeps an index', () => {
  const addsOrRemoves = fc.array(fc.option(fc.nat(40), { freq: 2 }), { maxLength: 300, size: 'max' });
  const matchesArray = (firstSize, actions) => {
    const list = new AttemptList();
    const model = [];
    for (const [id, position] of [...Array(firstSize).fill(null), ...actions].entries()) {
      if (position === null) {
        model.push({ id, older: undefined, newer: undefined });
        list.add(model.at(-1));
      } else if (model.length > 0) {
        const [item] = model.splice(position % model.length, 1);
        expect(list.find(item.id)).toBe(item);
        list.remove(item);
        expect(list.find(item.id)).toBeUndefined();
      }
    }
    expect(list.list().map(({ id }) => id)).toEqual(model.map(({ id }) => id));
    expect(list.size).toBe(model.length);
  };
  fc.assert(fc.property(fc.nat(60), addsOrRemoves, matchesArray), { seed: 1 });
});
