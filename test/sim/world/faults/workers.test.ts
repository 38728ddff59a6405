import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';

const TEN_SECONDS = listed({ id: 'a', duration: 10 });

function withFaults(faults, more = {}) {
  return run({ cluster: workers(1), workload: TEN_SECONDS, faults, ...more });
}

describe('pause', () => {
  const pause = { kind: 'pause', worker: 'node0', at: 4 };

  test('a short one only delays the task', () => {
    const { task, records } = withFaults([{ ...pause, for: 20 }]);
    expect(task('a')).toMatchObject({ end: 30, attempts: 1 });
    expect(records('worker').map(({ event }) => event)).toEqual(['up', 'paused', 'resumed']);
  });

  test('overlapping ones last until the last ends', () => {
    expect(
      withFaults([
        { ...pause, for: 20 },
        { ...pause, at: 6, for: 5 },
      ]).task('a').end,
    ).toBe(30);
  });

  test('after a long one the task has moved, and the old attempt counts for nothing', () => {
    const { result, task, records } = withFaults([{ ...pause, for: 95 }], {
      cluster: workers(2),
      workload: listed({ id: 'a', duration: 100 }),
    });
    expect(task('a')).toMatchObject({ worker: 'node1', start: 60, end: 160 });
    expect(records('process-ended', { worker: 'node0' })).toMatchObject([{ at: 100, reason: 'killed' }]);
    expect(result.verdict).toBe('ok');
  });

  test('a worker that comes back brings its files', () => {
    const { result } = withFaults([{ ...pause, at: 2, for: 100 }], {
      workload: listed(
        { id: 'a', duration: 1, outputs: [{ name: 'f', size: 1 }] },
        { id: 'b', duration: 1, inputs: ['f'], at: 200 },
      ),
    });
    expect(result).toMatchObject({ makespanSeconds: 201, metrics: { recoveryTasks: 0 } });
  });

  test('of the only worker, for good, blocks the run', () => {
    expect(withFaults([pause]).result.verdict).toBe('blocked');
  });
});

describe('slow', () => {
  const slow = { kind: 'slow', worker: 'node0', at: 2, factor: 4 };

  test('stretches the part of a run that falls within it', () => {
    expect(withFaults([{ ...slow, for: 8 }]).task('a').end).toBe(2 + 8 + 6);
  });

  test('two multiply', () => {
    expect(withFaults([slow, { ...slow, factor: 2 }]).task('a').end).toBe(2 + 8 * 8);
  });

  const stragglers = (scheduler) =>
    withFaults([{ ...slow, at: 0, factor: 100 }], {
      cluster: workers(4),
      scheduler,
      workload: [{ bag: { count: 4, duration: 10 } }, ...listed({ id: 'later', duration: 0, at: 50 })],
    });

  test('a straggler gets a copy, which wins and has it killed', () => {
    const { result, task, records } = stragglers({ speculation: { slowdown: 1.5 } });
    expect(task('bag-0')).toMatchObject({ worker: 'node1', start: 15, end: 25, attempts: 2 });
    expect(records('process-ended', { task: 'bag-0', worker: 'node0' })).toMatchObject([{ at: 25, reason: 'killed' }]);
    expect(result).toMatchObject({ verdict: 'ok', metrics: { speculativeAttempts: 1 } });
    expect(stragglers({}).result.makespanSeconds).toBe(1000);
  });
});

test('a worker that joins on an event is absent until then', () => {
  const { task } = withFaults([{ kind: 'join', worker: 'node0', on: { event: 'DONE' }, after: 1 }], {
    cluster: workers(2),
    workload: [{ bag: { count: 3, duration: 10 } }],
  });
  expect(task('bag-2')).toMatchObject({ worker: 'node0', start: 11 });
});

test('a draining worker finishes its task, takes no other, and returns after its time', () => {
  const { task, records } = withFaults([{ kind: 'drain', worker: 'node0', at: 3, for: 5 }], {
    workload: [{ bag: { count: 2, duration: 10 } }],
  });
  expect([task('bag-0').end, task('bag-1').start]).toEqual([10, 15]);
  expect(records('worker').map(({ event }) => event)).toEqual(['up', 'draining', 'exited', 'up']);
});

test('an idle worker exits with its files', () => {
  const { result, records } = withFaults([{ kind: 'idle-exit', worker: 'node0', at: 0, idle: 30, for: 60 }], {
    workload: listed(
      { id: 'a', duration: 40, outputs: [{ name: 'f', size: 1 }] },
      { id: 'b', duration: 1, inputs: ['f'], at: 100 },
    ),
  });
  expect(records('worker', { event: 'exited' })).toMatchObject([{ at: 70 }]);
  expect(result).toMatchObject({
    makespanSeconds: 130 + 40 + 1,
    metrics: { recoveryTasks: 1 },
    faults: [{ fired: 1 }],
  });
});

describe.each([
  ['first', [10, 1]],
  ['second', [1, 10]],
])('the %s worker of a task, whose part ends early,', (_, speeds) => {
  const worker = `node${speeds.indexOf(10)}`;

  test.each([
    [{ kind: 'idle-exit', at: 0, idle: 30 }, 130],
    [{ kind: 'drain', at: 5 }, 100],
    [{ kind: 'drain', at: 50 }, 100],
  ])('stays until the task ends under %o', (fault, exitsAt) => {
    const { task, records } = withFaults([{ ...fault, worker }], {
      cluster: { workers: speeds.map((speed) => ({ count: 1, cores: 1, speed })) },
      workload: listed(
        { id: 'a', duration: 100, workers: 2, outputs: [{ name: 'f', size: 1 }] },
        { id: 'late', duration: 1, at: 200 },
      ),
    });
    expect(task('a')).toMatchObject({ end: 100, attempts: 1 });
    expect(records('worker', { event: 'exited' })).toMatchObject([{ worker, at: exitsAt }]);
  });
});

test('a worker that fails every task at once is excluded, and costs no task its life', () => {
  const { result, records } = withFaults([{ kind: 'fail-tasks', worker: 'node0', at: 0 }], {
    cluster: workers(2),
    workload: [{ bag: { count: 50, duration: 10 } }],
  });
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 50 }, makespanSeconds: 500 });
  // The first failure does not count, and with one of two workers failing, 14 more bring the chance below 1 in 10,000.
  expect(records('process-ended', { worker: 'node0', at: 0 })).toHaveLength(15);
  expect(records('worker-belief', { belief: 'readmitted' })[0].at).toBe(60);
});

test('a full disk fails the runs that end while it lasts', () => {
  const { task, records } = withFaults([{ kind: 'disk-full', worker: 'node0', at: 5, for: 10 }]);
  expect(records('process-ended').map(({ reason }) => reason)).toEqual(['disk-full', 'success']);
  expect(task('a').end).toBe(10 + 1 + 10);
});

test('a rack crashes as one', () => {
  const { records } = withFaults([{ kind: 'crash', rack: 'rack1', at: 3 }], {
    cluster: { ...workers(6), network: { racks: { size: 2 } } },
  });
  expect(records('worker', { event: 'crashed', at: 3 }).map(({ worker }) => worker)).toEqual(['node2', 'node3']);
});

describe('when', () => {
  test('on the third result from one worker', () => {
    const on = { event: 'result', from: 'node1', nth: 3 };
    const { records } = withFaults([{ kind: 'crash', worker: 'trigger', on, after: '1ms' }], {
      cluster: workers(2),
      workload: [{ bag: { count: 10, duration: 2 } }],
    });
    expect(records('worker', { event: 'crashed' })).toMatchObject([{ at: 6.001, worker: 'node1' }]);
  });

  test('random failures keep their mean times', () => {
    const { records } = withFaults([{ kind: 'crash', worker: 'all', mtbf: '10h', mttr: '1h' }], {
      cluster: workers(50),
      workload: listed({ id: 'a', duration: 0, at: '100d' }),
    });
    const changes = records('worker', { worker: 'node7' });
    const downHours = changes.flatMap(({ at, event }, index) =>
      event === 'up' && index > 0 ? [(at - changes[index - 1].at) / 3600] : [],
    );
    expect(records('worker', { event: 'crashed' }).length / ((50 * 2400) / 11)).toBeCloseTo(1, 1);
    expect(downHours.reduce((sum, hours) => sum + hours) / downHours.length).toBeCloseTo(1, 0);
    expect(records('message', { type: 'heartbeat' }).length).toBeLessThan(records('worker', { event: 'up' }).length);
  });

  test('a task waits out a long random repair while other workers come and go', () => {
    const { result } = run({
      cluster: { workers: [{ name: 'special', features: ['ssd'] }, { count: 20 }] },
      workload: listed({ id: 'a', duration: 10, requires: ['ssd'], at: 1000 }),
      faults: [
        { kind: 'crash', worker: 'special0', mtbf: 10, for: '30d', until: 500 },
        { kind: 'crash', worker: 'node', mtbf: '10min', mttr: '10min' },
      ],
    });
    expect(result.verdict).toBe('ok');
  });

  test('endless random failures do not keep a blocked run going', () => {
    const { result } = run({
      cluster: { workers: [{ name: 'special', features: ['ssd'] }, { count: 20 }] },
      workload: listed({ id: 'a', duration: 10, requires: ['ssd'] }),
      faults: [
        { kind: 'crash', worker: 'special0', at: 1 },
        { kind: 'crash', worker: 'node', mtbf: '10min', mttr: '10min' },
      ],
    });
    expect(result).toMatchObject({ verdict: 'blocked', stoppedBy: 'no-progress' });
  });
});

describe('a fault that never fires fails the expectation', () => {
  test.each([
    [{ kind: 'crash', worker: 'node0', at: 11 }],
    [{ kind: 'crash', worker: 'node0', on: { event: 'result', nth: 2 } }],
    [{ kind: 'drop', type: 'kill' }],
    [{ kind: 'disk-full', worker: 'node0', at: 1, for: 1 }],
    [{ kind: 'idle-exit', worker: 'node0', at: 0, idle: 5 }],
  ])('%o', (fault) => {
    expect(withFaults([fault]).result).toMatchObject({
      verdict: 'ok',
      faults: [{ fired: 0 }],
      expectation: { met: false },
    });
    expect(withFaults([{ ...fault, optional: true }]).result.expectation.met).toBe(true);
  });
});
