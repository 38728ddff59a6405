import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecentIdTable } from '../../../../sim/views/charts/recent-id-table.js';

test('it holds what a Map holds, also when ids share a slot', () => {
  const ids = fc.tuple(fc.nat(2), fc.nat(3)).map(([slot, turn]) => slot + turn * 65_536);
  fc.assert(
    fc.property(fc.array(ids, { maxLength: 60, size: 'max' }), (toggled) => {
      const table = new RecentIdTable();
      const map = new Map();
      for (const id of toggled) {
        expect(table.get(id)).toBe(map.get(id));
        if (map.has(id)) {
          table.remove(map.get(id));
          map.delete(id);
        } else {
          map.set(id, { id });
          table.add(map.get(id));
        }
      }
      expect(new Set(table.items())).toEqual(new Set(map.values()));
    }),
    { seed: 1 },
  );
});
