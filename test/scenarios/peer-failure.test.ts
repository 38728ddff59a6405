import { expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

function runCase(overrides) {
  return observe(loadScenario('peer-failure', overrides).scenario);
}

const faulty = runCase({ variant: 'faulty' });
const fixed = runCase({ variant: 'fixed' });
const crashAt = fixed.records('worker', { event: 'crashed' })[0].at;

test('faulty: pending fetches wait out 120 s, and their errors name no peer', () => {
  const failures = faulty.records('message', { type: 'fetch-failed' });
  expect(failures.length).toBeGreaterThan(0);
  for (const failure of failures) {
    expect(failure.at).toBeCloseTo(crashAt + 120, 5);
    expect(failure).not.toHaveProperty('about');
  }
});

test('fixed: each pending request fails once, promptly, naming the peer', () => {
  const before = (entry) => entry.at <= crashAt;
  const answered = new Set(fixed.records('message', { type: 'stored' }).map(({ id }) => id));
  const pending = fixed
    .records('message', { type: 'get', to: 'node0' })
    .filter((request) => before(request) && !answered.has(request.id));
  const failures = fixed.records('message', { type: 'fetch-failed' });
  expect(pending.length).toBeGreaterThan(0);
  expect(failures.map(({ id }) => id).sort()).toEqual(pending.map(({ id }) => id).sort());
  for (const failure of failures) {
    expect(failure).toMatchObject({ about: 'node0', reason: 'peer-closed' });
    expect(failure.at).toBeCloseTo(crashAt + 0.0001, 6);
  }
});

test('fixed: lost outputs are recomputed, and later fetches from the peer reconnect', () => {
  const isLater = (entry) => entry.at > crashAt;
  expect(fixed.records('recovery').length).toBeGreaterThan(0);
  const involvesPeer = ({ from, to }) => from === 'node0' || to === 'node0';
  expect(fixed.records('message', { type: 'handshake-reply' }).filter(involvesPeer).some(isLater)).toBe(true);
  expect(fixed.records('transfer-ended', { from: 'node0', reason: 'success' }).some(isLater)).toBe(true);
});

test.each([1, 2, 3, 4, 5])('both variants are as expected, and the fix saves 100 s (seed %d)', (seed) => {
  const [slow, quick] = ['faulty', 'fixed'].map((variant) => runCase({ variant, seed }).result);
  expect([slow.expectation.problems, quick.expectation.problems]).toEqual([[], []]);
  expect(slow.makespanSeconds - quick.makespanSeconds).toBeGreaterThanOrEqual(100);
});

function resetting(endpoints) {
  const fault = {
    kind: 'reset',
    between: ['node0', 'node1'],
    endpoints,
    on: { event: 'transfer-started' },
    after: '1s',
  };
  return runCase({ variant: 'fixed', set: [`faults=[${JSON.stringify(fault)}]`] }).result;
}

test('losing the spare endpoint fails no request, though losing both does', () => {
  expect(resetting('spare')).toMatchObject({ verdict: 'ok', faults: [{ fired: 1 }], fetchFailures: [] });
  expect(resetting('all')).toMatchObject({ verdict: 'ok', metrics: { failedTransfers: 4 } });
});
