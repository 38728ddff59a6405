import { simulate } from 'clustersim';
import { expect, test } from 'vitest';
import 'clustersim/vitest';
import minimal from '../../../../scenarios/schedulers/minimal.js';
import { listed, run, workers } from '../../../support/runs.js';

const CRASH = {
  cluster: workers(2),
  workload: listed({ id: 'a', duration: 10 }),
  faults: [{ kind: 'crash', worker: 'node0', at: 4 }],
};

/** The example scheduler with a poll. It hears of a lost worker only once `onTick` hands it that news. */
function polling(periodUs, onTick = () => []) {
  return (setup) => {
    const inner = minimal(setup);
    const unheard = [];
    let ticks = 0;
    return {
      step(input) {
        const again = { kind: 'set-timer', timer: 'poll', atUs: input.nowUs + periodUs };
        if (input.kind === 'timer' && input.timer === 'poll') {
          const hear = () => unheard.splice(0).flatMap((news) => inner.step({ ...news, nowUs: input.nowUs }));
          return [...onTick({ nowUs: input.nowUs, ticks: ++ticks, hear }), again];
        }
        if (input.kind === 'worker-lost' || input.kind === 'heartbeat') {
          unheard.push(input);
          return [];
        }
        return [...inner.step(input), ...(input.kind === 'submit' ? [again] : [])];
      },
    };
  };
}

const FEW_EVENTS = { limits: { events: 20_000 } };

test.each([
  ['every 10 ms', polling(10_000)],
  ['every 10 µs', polling(10)],
  ['that sends messages', polling(1000, () => [{ kind: 'ping', worker: 'node1' }])],
])('a poll %s hides no stall, even under a limit on events', (_, scheduler) => {
  const result = simulate({ ...CRASH, ...FEW_EVENTS }, { scheduler });
  expect(result).toMatchObject({ verdict: 'stall', makespanSeconds: 4 });
});

test('nor does a hold that each poll renews', () => {
  const hold = ({ nowUs }) => [{ kind: 'held', task: 'a', reason: 'backoff', untilUs: nowUs + 2e6 }];
  const scheduler = () => ({
    step: (input) => [
      ...(input.kind === 'submit' ? [{ kind: 'move', task: 'a', to: 'READY' }] : []),
      ...(input.kind === 'timer' ? hold(input) : []),
      { kind: 'set-timer', timer: 'poll', atUs: input.nowUs + 1e6 },
    ],
  });
  expect(simulate({ ...CRASH, faults: [] }, { scheduler }).verdict).toBe('stall');
});

test('a fast poll beside a month-long task is no stall, and is on its beat when the task ends', () => {
  const ticksUs = [];
  const endUs = 30 * 86_400e6 + 3;
  const scheduler = polling(10, ({ nowUs }) => {
    if (nowUs >= endUs) {
      ticksUs.push(nowUs - endUs);
    }
    return [];
  });
  const workload = listed({ id: 'a', duration: `${endUs}us` }, { id: 'b', duration: '30us', after: ['a'] });
  expect(simulate({ cluster: workers(1), workload }, { scheduler }).verdict).toBe('ok');
  expect(ticksUs).toEqual([7, 17, 27]);
});

test('a timeout that a fast poll reads off the clock is at most 0.1% late', () => {
  const scheduler = polling(10, ({ nowUs, hear }) => (nowUs >= 1000e6 ? hear() : []));
  const { verdict, makespanSeconds } = simulate(CRASH, { scheduler });
  expect(verdict).toBe('ok');
  expect(makespanSeconds).toBeGreaterThanOrEqual(1010);
  expect(makespanSeconds).toBeLessThanOrEqual(1011);
});

test('a timeout of 60,000 ticks is exact', () => {
  const scheduler = polling(10_000, ({ ticks, hear }) => (ticks === 60_000 ? hear() : []));
  expect(simulate(CRASH, { scheduler })).toMatchObject({ verdict: 'ok', makespanSeconds: 610 });
});

test('a run that was cut short does not rule out a stall', () => {
  const result = simulate({ ...CRASH, limits: { time: 60 } }, { scheduler: polling(1e6) });
  expect(result).toHaveVerdict('inconclusive');
  expect(result).not.toHaveFinding('starvation');
  expect(() => expect(result).not.toHaveFinding('stall')).toThrow();
  expect(() => expect(result).not.toHaveVerdict('stall')).toThrow();
  expect(() => expect(result).toHaveFinding('stall')).toThrow();
});

const FAILS_AT_ONCE = {
  cluster: { ...workers(1), network: { latency: '50us' } },
  workload: listed({ id: 'a', duration: 0, fails: true }),
};

test('retries that count down from a billion are a livelock', () => {
  const scheduler = { retry: { maxFailures: 1e9, backoff: 0 } };
  const { result } = run({ ...FAILS_AT_ONCE, scheduler }, { keepRecords: false });
  expect(result).toMatchObject({ verdict: 'livelock', stoppedBy: 'no-progress' });
});

test('so are retries that never report READY', () => {
  let attempt = 0;
  const dispatch = () => ({ kind: 'dispatch', task: 'a', worker: 'node0', attempt: ++attempt });
  const scheduler = () => ({ step: ({ kind }) => (kind === 'submit' || kind === 'result' ? [dispatch()] : []) });
  expect(simulate({ ...FAILS_AT_ONCE, ...FEW_EVENTS }, { scheduler }).verdict).toBe('livelock');
});
