import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine, type EngineLimits, NO_EVENT } from '../../../sim/engine/engine.js';

function setUp(limits: Partial<EngineLimits> = {}) {
  const engine = new Engine({ timeUs: Infinity, events: Infinity, eventsPerInstant: Infinity, ...limits });
  const log: string[] = [];
  const note = (name: string) => log.push(`${name}@${engine.nowUs}`);
  return { engine, log, note };
}

test('events run by time, and ties in the order of scheduling', () => {
  const { engine, log, note } = setUp();
  engine.at(5, note, 'b');
  engine.at(1, () => engine.after(4, note, 'd'), undefined);
  engine.at(5, note, 'c');
  engine.at(2, note, 'a');
  expect(engine.run()).toBe('drained');
  expect(log).toEqual(['a@2', 'b@5', 'c@5', 'd@5']);
});

test('times a microsecond apart stay apart at the end of the clock', () => {
  const { engine, log, note } = setUp();
  engine.at(Number.MAX_SAFE_INTEGER, note, 'b');
  engine.at(Number.MAX_SAFE_INTEGER - 1, note, 'a');
  engine.run();
  expect(log).toEqual(['a@9007199254740990', 'b@9007199254740991']);
});

test('the end of an instant waits for zero-delay events, also those of an earlier such action', () => {
  const { engine, log, note } = setUp();
  engine.atEndOfInstant(() => {
    note('first end');
    engine.after(0, note, 'caused');
  });
  engine.atEndOfInstant(() => note('second end'));
  engine.at(1, note, 'later');
  engine.at(0, () => engine.after(0, note, 'chained'), undefined);
  engine.run();
  expect(log).toEqual(['chained@0', 'first end@0', 'caused@0', 'second end@0', 'later@1']);
});

test('a cancelled event neither runs nor moves the clock', () => {
  const { engine, log, note } = setUp();
  engine.cancel(engine.at(9, note, 'cancelled'));
  engine.cancel(NO_EVENT);
  expect(engine.nextTimeUs).toBe(Infinity);
  expect([engine.run(), engine.nowUs, engine.eventCount, log]).toEqual(['drained', 0, 0, []]);
});

test('the past, NaN and a second cancel are defects', () => {
  const { engine, note } = setUp();
  const event = engine.at(3, note, 'a');
  engine.run();
  expect(() => engine.at(2, note, 'b')).toThrow('in the past');
  expect(() => engine.at(Number.NaN, note, 'b')).toThrow('in the past');
  expect(() => engine.cancel(event)).toThrow('after it had run');
});

test('sweeping reuses the slots of cancelled events and keeps the rest in order', () => {
  const engine = new Engine();
  const kept: { timeUs: number; index: number }[] = [];
  const ran: number[] = [];
  let highestHandle = 0;
  for (let index = 0; index < 20_000; index++) {
    const timeUs = (index * 7919) % 101;
    const handle = engine.at(timeUs, (value) => ran.push(value), index);
    highestHandle = Math.max(highestHandle, handle);
    if (index % 40 === 0) {
      kept.push({ timeUs, index });
    } else {
      engine.cancel(handle);
    }
  }
  engine.run();
  expect(ran).toEqual(kept.toSorted((a, b) => a.timeUs - b.timeUs).map(({ index }) => index));
  expect(highestHandle).toBeLessThan(3000);
});

test('an event exactly at the time limit runs, and a later one does not', () => {
  const { engine, log, note } = setUp({ timeUs: 10 });
  engine.at(10, note, 'a');
  engine.at(11, note, 'b');
  expect([engine.run(), engine.nowUs, log]).toEqual(['time-limit', 10, ['a@10']]);
});

test.each([
  [2, 'drained'],
  [3, 'event-limit'],
])('%i events under a limit of 2 stop as %s', (count, stop) => {
  const { engine, log, note } = setUp({ events: 2 });
  for (let timeUs = 0; timeUs < count; timeUs++) {
    engine.at(timeUs, note, 'e');
  }
  expect([engine.run(), log]).toEqual([stop, ['e@0', 'e@1']]);
});

test.each([
  ['spins at one instant', 0, false, 'instant-limit', 5],
  ['makes progress at one instant', 0, true, 'drained', 20],
  ['moves the clock', 1, false, 'drained', 20],
])('the limit per instant, on a chain that %s', (_, delayUs, makesProgress, stop, eventCount) => {
  const { engine } = setUp({ eventsPerInstant: 5 });
  const again = (left: number) => {
    if (makesProgress) {
      engine.noteProgress();
    }
    if (left > 1) {
      engine.after(delayUs, again, left - 1);
    }
  };
  engine.at(0, again, 20);
  expect([engine.run(), engine.eventCount]).toEqual([stop, eventCount]);
});

test('any mix of scheduling, cancelling and stepping matches a sorted list', () => {
  const action = fc.tuple(fc.constantFrom('line', 'at', 'at', 'at', 'end', 'cancel', 'step', 'step'), fc.nat(12));
  const matchesList = (actions: [string, number][]) => {
    const engine = new Engine();
    const pending: { id: number; timeUs: number; isEnd: boolean; handle: number }[] = [];
    let ran: number | undefined;
    const note = (id: number) => {
      ran = id;
    };
    const step = () => {
      pending.sort((a, b) => a.timeUs - b.timeUs || Number(a.isEnd) - Number(b.isEnd) || a.id - b.id);
      const next = pending.shift();
      const nowUs = next?.timeUs ?? engine.nowUs;
      ran = undefined;
      expect(engine.nextTimeUs).toBe(next?.timeUs ?? Infinity);
      expect([engine.step(), ran, engine.nowUs]).toEqual([next ? undefined : 'drained', next?.id, nowUs]);
    };
    for (const [id, [kind, amount]] of actions.entries()) {
      if (kind === 'at') {
        pending.push({ id, timeUs: engine.nowUs + amount, isEnd: false, handle: engine.after(amount, note, id) });
      } else if (kind === 'line') {
        engine.inLine(amount, note, id);
        pending.push({ id, timeUs: engine.nowUs + amount, isEnd: false, handle: NO_EVENT });
      } else if (kind === 'end') {
        engine.atEndOfInstant(() => note(id));
        pending.push({ id, timeUs: engine.nowUs, isEnd: true, handle: NO_EVENT });
      } else if (kind === 'step') {
        step();
      } else if ((pending[amount]?.handle ?? NO_EVENT) !== NO_EVENT) {
        engine.cancel(pending.splice(amount, 1)[0].handle);
      }
    }
    while (pending.length > 0) {
      step();
    }
  };
  fc.assert(fc.property(fc.array(action, { maxLength: 400, size: 'max' }), matchesList), { seed: 1, numRuns: 60 });
});

test('a long line of events keeps its order as it wraps round and grows', () => {
  const engine = new Engine();
  const ran = [];
  const note = (id) => ran.push(id);
  let scheduled = 0;
  for (let round = 0; round < 200; round++) {
    for (let extra = 0; extra < 3; extra++) {
      engine.inLine(5, note, scheduled++);
    }
    engine.step();
  }
  engine.run();
  expect(ran).toEqual([...Array(scheduled).keys()]);
});

test('a stretch ends at its count, or with the event that interrupts it', () => {
  const { engine, log, note } = setUp();
  for (const timeUs of [1, 2, 3, 5, 6]) {
    engine.at(timeUs, note, 'e');
  }
  engine.at(4, () => engine.interrupt(), undefined);
  expect([engine.runAtMost(2), log.length]).toEqual([undefined, 2]);
  expect([engine.runAtMost(100), engine.nowUs]).toEqual([undefined, 4]);
  expect([engine.runAtMost(100), log.length]).toEqual(['drained', 5]);
});
