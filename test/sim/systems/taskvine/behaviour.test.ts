import { beforeEach, expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';
import { NEWEST, runVine, skipWithoutTaskVine, VERSIONS, vineScenario } from '../../../support/taskvine.js';

const RANDOM_SEEDS = Number(process.env.CLUSTERSIM_VINE_RANDOM_SEEDS ?? 12);
const NETWORK = { bandwidth: '100MB/s', latency: '1ms' };
const TWO_LONG_TASKS = {
  cluster: { ...workers(2), network: NETWORK },
  workload: [{ bag: { count: 2, duration: 100 } }],
};

beforeEach(skipWithoutTaskVine);

test.for([
  ['taskvine-4038', 'fixed', '7.10.0'],
  ['taskvine-4038', 'newer', NEWEST],
  ['taskvine-3763', 'faulty', '7.10.0'],
  ['taskvine-3763', 'fixed', '7.10.0'],
  ['taskvine-3763', 'newer', NEWEST],
  ['taskvine-dead-url', 'faulty', NEWEST],
  ['taskvine-dead-url', 'fixed', NEWEST],
  ['taskvine-dead-url', 'capped', NEWEST],
  ['taskvine-failing-recovery', 'faulty', NEWEST],
  ['taskvine-failing-recovery', 'fixed', NEWEST],
  ['taskvine-cancel-crash', 'faulty', NEWEST],
  ['taskvine-cancel-crash', 'fixed', '7.15.10'],
])('%s is as expected when %s, on %s', ([name, variant, version]) => {
  const { result } = runVine(version, name, { variant });
  expect([result.system, result.expectation.problems]).toEqual([{ name: 'taskvine', version }, []]);
});

test.for(VERSIONS)('without faults, each task ends on %s as it does under our own scheduler', (version) => {
  for (let seed = 1; seed <= RANDOM_SEEDS / 2; seed++) {
    // Whether a cancel comes in time depends on the schedule.
    const document = JSON.parse(
      JSON.stringify({ ...vineScenario(seed), faults: [] }).replace(/"cancelAt":\d+/g, '"priority":1'),
    );
    const endsOf = ({ records }) =>
      ['DONE', 'FAILED'].map((to) =>
        records('move', { to })
          .map(({ task }) => task)
          .sort(),
      );
    const real = runVine(version, document);
    expect([real.result.verdict, endsOf(real)], `seed ${seed}`).toEqual(['ok', endsOf(run(document))]);
  }
});

test('under random faults that heal, the newest manager ends every task and breaks no rule', {
  timeout: 3_600_000,
}, () => {
  const verdicts = Array.from({ length: RANDOM_SEEDS }, (_, index) => [
    index + 1,
    runVine(NEWEST, vineScenario(index + 1)).result.verdict,
  ]);
  expect(verdicts.filter(([, verdict]) => verdict !== 'ok' && verdict !== 'tasks-failed')).toEqual([]);
});

test('the manager finds a silent crash by its own keepalive, at most 2% late', () => {
  const faults = [{ kind: 'crash', worker: 'node0', at: 10, silent: true }];
  const { records } = runVine(NEWEST, {
    ...TWO_LONG_TASKS,
    scheduler: { heartbeat: { interval: 60, timeout: 300 } },
    faults,
  });
  const [{ at }] = records('worker-belief', { belief: 'closed' });
  // The worker connected 5 s before the run began.
  expect(at).toBeGreaterThanOrEqual(55 + 300);
  expect(at).toBeLessThan((55 + 300) * 1.02 + 2);
});

test.for([
  [{ kind: 'cut', link: 'node0', at: 90, for: 60 }, 2, 150],
  [{ kind: 'repeat', at: 0, by: 1 }, 2, 101],
  [{ kind: 'reorder', type: 'dispatch', nth: 1, by: 30 }, 2, 131],
  [{ kind: 'pause', worker: 'manager', at: 50, for: 500 }, 2, 550],
  [{ kind: 'drain', worker: 'node0', at: 50 }, 2, 101],
  [{ kind: 'reset', link: 'node0', at: 50 }, 3, 156],
  [{ kind: 'drop', type: 'result', nth: 1 }, 3, 201],
])('%o costs what it would over TCP', ([fault, attempts, makespan]) => {
  const { result } = runVine(NEWEST, { ...TWO_LONG_TASKS, faults: [fault] });
  expect([result.expectation.problems, result.metrics.attempts]).toEqual([[], attempts]);
  expect(Math.round(result.makespanSeconds)).toBe(makespan);
});

test.for(VERSIONS)(
  'on %s, large files from and to the manager take their time on the link and keep it busy',
  (version) => {
    const task = { id: 'a', duration: 1, inputs: ['in'], outputs: [{ name: 'out', size: '2GB', returned: true }] };
    const workload = [{ files: [{ name: 'in', size: '3GB' }] }, ...listed(task)];
    const { result } = runVine(version, { cluster: { ...workers(1), network: NETWORK }, workload });
    expect([result.verdict, result.metrics.transferredBytes]).toEqual(['ok', 5e9]);
    expect([result.makespanSeconds, result.metrics.managerBusySeconds].map(Math.round)).toEqual([1 + 30 + 1 + 20, 50]);
  },
);

test.for(VERSIONS)('%s recomputes a lost file, unless it has a replica', (version) => {
  const document = {
    cluster: {
      workers: [
        { name: 'first', cores: 1, features: ['first'] },
        { name: 'other', cores: 1 },
      ],
    },
    workload: listed(
      { id: 'make', duration: 1, requires: ['first'], outputs: [{ name: 'f', size: '1MB' }] },
      { id: 'read', duration: 1, inputs: ['f'], at: 30 },
    ),
    faults: [{ kind: 'crash', worker: 'first', at: 10, for: 5 }],
  };
  const recoveries = (replicas) => runVine(version, { ...document, scheduler: { replicas } }).records('recovery');
  expect([recoveries(1), recoveries(2)]).toMatchObject([[{ original: 'make', file: 'f' }], []]);
});

test('the time until its input is made is no part of the wait of a task', () => {
  const workload = listed(
    { id: 'make', duration: 100, outputs: [{ name: 'f', size: 1 }] },
    { id: 'read', duration: 1, inputs: ['f'] },
  );
  const { result } = runVine(NEWEST, { cluster: workers(1), workload });
  expect(Math.round(result.metrics.maxWaitSeconds)).toBe(1);
});

test('a month in which nothing happens takes few events', () => {
  const { result, entries } = runVine(NEWEST, { cluster: workers(1), workload: listed({ id: 'a', duration: '30d' }) });
  expect([result.verdict, Math.round(result.makespanSeconds)]).toEqual(['ok', 30 * 86_400 + 1]);
  expect(entries.length).toBeLessThan(2000);
});
