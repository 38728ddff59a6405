import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventQueue } from '../../../sim/engine/event-queue.js';

/** Of every magnitude, so that each place of a time is reached, and often equal. */
const delayUs = fc.oneof(
  fc.nat(3),
  fc.tuple(fc.nat(40), fc.nat(47)).map(([digits, shift]) => Number(BigInt(digits) << BigInt(shift))),
);
const action = fc.tuple(
  fc.constantFrom('push', 'push', 'push', 'push', 'remove', 'remove', 'push earlier', 'retain'),
  delayUs,
);

function matchesSortedList(actions) {
  const queue = new EventQueue();
  let pending = [];
  let nowUs = 0;
  const compare = () => {
    pending.sort((a, b) => a.timeUs - b.timeUs || a.slot - b.slot);
    expect([queue.size, queue.firstTimeUs]).toEqual([pending.length, pending[0]?.timeUs ?? Infinity]);
    if (pending.length > 0) {
      expect([queue.firstSlot, queue.firstSequence]).toEqual([pending[0].slot, pending[0].slot]);
    }
  };
  const remove = () => {
    nowUs = pending.shift().timeUs;
    queue.removeFirst();
  };
  for (const [slot, [kind, amount]] of actions.entries()) {
    if (kind === 'retain') {
      const keep = (other) => other % 7 !== amount % 7;
      queue.retain(keep);
      pending = pending.filter((event) => keep(event.slot));
    } else if (kind !== 'remove') {
      const timeUs = kind === 'push' ? nowUs + amount : Math.max(0, nowUs - amount);
      queue.push(timeUs, slot, slot);
      pending.push({ timeUs, slot });
    } else if (pending.length > 0) {
      remove();
    }
    compare();
  }
  while (pending.length > 0) {
    remove();
    compare();
  }
}

test('any mix of near and far events comes out as from a sorted list', () => {
  const actions = fc.array(action, { maxLength: 300, size: 'max' });
  fc.assert(fc.property(actions, matchesSortedList), { seed: 1, numRuns: 40 });
});

test('times with a fraction, or beyond the clock, keep their order too', () => {
  const times = [2.5, 1e300, 2.25, Number.MAX_VALUE, 2.5, 1e18, 2, 1e18, 3];
  matchesSortedList(times.map((timeUs) => ['push', timeUs]));
});
