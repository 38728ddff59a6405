import { describe, expect, test } from 'vitest';
import { randomScenario, withManagerFaults } from '../../support/random-scenario.js';
import { listed, run, workers, wrapping } from '../../support/runs.js';

const SEEDS = Number(process.env.CLUSTERSIM_PROPERTY_SEEDS ?? 400);
const SEEDS_PER_TEST = 200;

const outage = (kind, at, length) => ({ kind, worker: 'manager', at, for: length });

describe.for(['crash', 'pause'])('through a %s of the manager', (kind) => {
  test('running work is kept, and what was submitted or finished meanwhile is taken up at its end', () => {
    const { task, result } = run({
      cluster: workers(3),
      workload: listed(
        { id: 'before', duration: 2, outputs: [{ name: 'f', size: 0 }] },
        { id: 'during', duration: 15 },
        { id: 'across', duration: 50 },
        { id: 'late', at: 12, duration: 1, inputs: ['f'] },
      ),
      faults: [outage(kind, 10, 10)],
    });
    expect(['before', 'during', 'across', 'late'].map(task)).toMatchObject([
      { start: 0, end: 2, attempts: 1, recoveries: 0 },
      { start: 0, end: 20, attempts: 1 },
      { start: 0, end: 50, attempts: 1 },
      { start: 20, end: 21, attempts: 1 },
    ]);
    expect(result).toMatchObject({ verdict: 'ok', metrics: { lostCoreHours: 0 } });
  });

  test('a cancel takes effect at its end', () => {
    const workload = listed({ id: 'a', duration: 1000, cancelAt: 12 });
    const { records, result } = run({ cluster: workers(1), workload, faults: [outage(kind, 10, 100)] });
    expect(records('process-ended')).toMatchObject([{ at: 110, reason: 'killed' }]);
    expect(result.verdict).toBe('ok');
  });

  test('that never ends, the run is blocked', () => {
    const workload = [{ bag: { count: 4, duration: 8 } }];
    const { result } = run({ cluster: workers(1), workload, faults: [outage(kind, 10, 'unlimited')] });
    expect(result).toMatchObject({ verdict: 'blocked', tasks: { done: 1 } });
    expect(result.findings[0].details).toHaveProperty('no-manager', 3);
  });

  test('a task that waits for it counts as queued', () => {
    const workload = listed({ id: 'a', duration: 1 }, { id: 'b', at: 20, duration: 10 });
    const { metrics } = run({ cluster: workers(1), workload, faults: [outage(kind, 10, 80)] }).result;
    expect(metrics).toMatchObject({ maxWaitSeconds: 70, meanQueueLength: 0.7, peakQueueLength: 1 });
  });

  test('that recurs for ever, a run with no worker left is blocked', () => {
    const faults = [
      { kind: 'crash', worker: 'node0', at: 1 },
      { kind, worker: 'manager', mtbf: 30, for: 5 },
    ];
    const { result } = run(
      { cluster: workers(1), workload: listed({ id: 'a', duration: 10 }), faults },
      { keepRecords: false },
    );
    expect(result.verdict).toBe('blocked');
  });
});

test('a worker that ends unseen gets no task, and its own is run again after the heartbeat timeout', () => {
  const { task } = run({
    cluster: workers(2, 2),
    scheduler: { heartbeat: { interval: 10, timeout: 30 } },
    workload: listed({ id: 'lost', duration: 100 }, { id: 'new', at: 15, duration: 1 }),
    faults: [outage('crash', 10, 10), { kind: 'crash', worker: 'node0', at: 12 }],
  });
  expect(task('new')).toMatchObject({ start: 20, worker: 'node1', attempts: 1 });
  expect(task('lost')).toMatchObject({ start: 50, worker: 'node1', attempts: 2 });
});

test('retry budgets and throttles hold across restarts', () => {
  const { task, records } = run({
    cluster: workers(4),
    scheduler: { retry: { maxFailures: 2, backoff: 0 } },
    workload: [...listed({ id: 'bad', duration: 4, fails: true }), { bag: { count: 4, duration: 4, throttle: 1 } }],
    faults: [outage('crash', 5, 1), outage('crash', 9, 1)],
  });
  expect(task('bad')).toMatchObject({ state: 'FAILED', attempts: 3 });
  const starts = records('process-started').filter((record) => record.task !== 'bad');
  expect(starts.map(({ at }) => at)).toEqual([0, 4, 8, 12]);
});

test("a worker ignores an order of the last manager's that arrives after one of the new one's", () => {
  const { records, task } = run({
    cluster: workers(1),
    scheduler: { requestTimeout: 60 },
    workload: listed({ id: 'a', duration: 1 }),
    faults: [{ kind: 'reorder', type: 'dispatch', nth: 1, by: 10 }, outage('crash', 2, 1)],
  });
  expect(records('process-started')).toMatchObject([{ attempt: 1 }]);
  expect(task('a').state).toBe('DONE');
});

test('only a manager that can crash writes a journal', () => {
  const writesUnder = (kind) => {
    let writes = 0;
    const count = (outputs) => {
      writes += outputs.filter((output) => output.kind === 'disk-append').length;
      return outputs;
    };
    const document = { cluster: workers(1), workload: listed({ id: 'a', duration: 9 }), faults: [outage(kind, 1, 1)] };
    run(document, { seams: { manager: wrapping({ outputs: count }) } });
    return writes;
  };
  expect(writesUnder('pause')).toBe(0);
  expect(writesUnder('crash')).toBeGreaterThan(0);
});

test('a scheduler that does not declare that it survives a crash is not given one', () => {
  const document = { cluster: workers(1), workload: listed({ id: 'a', duration: 9 }) };
  const parts = { manager: './scenarios/schedulers/minimal.ts' };
  expect(() => run({ ...document, parts, faults: [outage('crash', 1, 1)] })).toThrow(/survives/);
  expect(run({ ...document, parts, faults: [outage('pause', 1, 20)] }).task('a').end).toBe(21);
});

const firstSeeds = Array.from({ length: Math.ceil(SEEDS / SEEDS_PER_TEST) }, (_, index) => index * SEEDS_PER_TEST);

test.each(firstSeeds)('no task is lost or done twice, among any other faults, from seed %d', (firstSeed) => {
  let replays = 0;
  for (let seed = firstSeed; seed < firstSeed + SEEDS_PER_TEST; seed++) {
    const { document, isGentle } = randomScenario(seed);
    const profile = seed % 4 === 3 ? { profile: 'taskvine' } : {};
    const { result } = run({ ...withManagerFaults(document), ...profile }, { keepRecords: false });
    const bugs = result.findings.filter(({ kind }) => kind !== 'tasks-failed');
    expect(bugs, `seed ${seed}`).toEqual([]);
    expect(result.tasks, `seed ${seed}`).toMatchObject(isGentle ? { done: result.tasks.total } : { unfinished: 0 });
    replays += result.work['journal-replay'] === undefined ? 0 : 1;
  }
  expect(replays).toBeGreaterThan(SEEDS_PER_TEST / 2);
});

test.each(firstSeeds)('faults of the manager alone never cost a process, from seed %d', (firstSeed) => {
  for (let seed = firstSeed; seed < firstSeed + SEEDS_PER_TEST; seed++) {
    const { document, isGentle } = randomScenario(seed);
    const { speculation: _speculation, ...scheduler } = document.scheduler;
    const isElastic = document.cluster.workers.some(({ elastic }) => elastic !== undefined);
    if (isGentle && !isElastic) {
      const { faults } = withManagerFaults({ ...document, faults: [] });
      const { records } = run({ ...document, scheduler, faults });
      expect(records('process-ended', { reason: 'killed' }), `seed ${seed}`).toEqual([]);
    }
  }
});
