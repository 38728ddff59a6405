import { describe, expect, test } from 'vitest';
import { metricRows } from '../../../sim/run/output/run-report.js';
import { listed, run, workers } from '../../support/runs.js';

const excludedIn = ({ records }) => new Set(records('worker-belief', { belief: 'excluded' }).map((r) => r.worker));
const exclusionRow = (result) => metricRows(result).find(([title]) => title === 'Exclusions');

test('1,600 tasks of a second that each fail once take 200 s on 16 cores', () => {
  const { result } = run({ cluster: workers(4, 4), workload: [{ bag: { count: 1600, duration: 1, fails: 1 } }] });
  expect(result.makespanSeconds).toBeGreaterThanOrEqual(200);
  expect(result.makespanSeconds).toBeLessThan(205);
  expect(result.metrics.excludedWorkerSeconds).toBe(0);
  expect(exclusionRow(result)).toBeUndefined();
});

const bag = (more) => [{ bag: { count: 400, duration: 1, ...more } }];
const someFail = (fails) =>
  listed(
    ...Array.from({ length: 400 }, (_, n) => ({ id: `t${n}`, duration: 1, fails: (n * n) % 7 === 2 ? fails : 0 })),
  );

describe.each([
  [1, 4],
  [2, 1],
  [4, 16],
  [50, 1],
])('none of %i healthy workers with %i cores is excluded', (count, cores) => {
  test.each([
    ['always fail', bag({ fails: true })],
    ['fail once', bag({ fails: 1 })],
    ['fail twice, after uneven times', bag({ fails: 2, duration: { exponential: 10 } })],
    ['run into their limits', bag({ duration: 5, limit: 1 })],
    ['fail, beside a bag that succeeds', [...bag({ name: 'good', count: 3, duration: 500 }), ...bag({ fails: true })]],
    ['always fail, among others that succeed', someFail(true)],
    ['fail once, among others that succeed', someFail(1)],
  ])('for tasks that %s', (_, workload) => {
    expect(excludedIn(run({ cluster: workers(count, cores), workload }))).toEqual(new Set());
  });
});

test('a worker is not excluded for inputs that a peer fails to serve', () => {
  const readers = Array.from({ length: 12 }, (_, n) => ({ id: `r${n}`, at: 5, duration: 1, inputs: ['f'] }));
  const outcome = run({
    cluster: workers(3, 4),
    workload: listed({ id: 'maker', duration: 1, outputs: [{ name: 'f', size: '1MB' }] }, ...readers),
    faults: [{ kind: 'cut', from: 'node0', to: ['node1', 'node2'], at: 2 }],
  });
  expect(outcome.records('move', { reason: 'input-missing' }).length).toBeGreaterThan(3);
  expect(excludedIn(outcome)).toEqual(new Set());
});

describe('workers that fail every task are excluded, and no others', () => {
  const broken = (names, more = {}) => names.map((worker) => ({ kind: 'fail-tasks', worker, at: 0, ...more }));

  test.each([
    ['before any task has succeeded', ['node3'], bag({ count: 40, duration: 600 }), { failAfter: 3 }],
    ['two of four', ['node0', 'node2'], bag({ duration: 10 }), {}],
    ['after a healthy start', ['node1'], bag({ duration: 10 }), { at: 35 }],
    ['among tasks that fail by themselves', ['node1'], someFail(true), {}],
  ])('%s', (_, names, workload, more) => {
    expect(excludedIn(run({ cluster: workers(4, 2), workload, faults: broken(names, more) }))).toEqual(new Set(names));
  });

  test('which saves the queue where nothing is retried, at a cost that the result gives', () => {
    const { result } = run({
      cluster: workers(4),
      scheduler: { retry: { maxFailures: 0 }, exclusion: { for: 1000 } },
      workload: bag({ count: 38, duration: 10 }),
      faults: broken(['node0']),
    });
    // The first failure does not count, and 4 to the 7th power is above 10,000. The other 30 tasks take 100 s.
    expect(result.tasks).toMatchObject({ done: 30, failed: 8 });
    expect(result.metrics.excludedWorkerSeconds).toBe(100);
    expect(exclusionRow(result)).toBeDefined();
  });
});
