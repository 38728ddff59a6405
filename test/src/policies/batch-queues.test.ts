import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../support/runs.js';

/** A task whose limit is its true duration. */
function job(id: string, cores: number, duration: number, more = {}) {
  return { id, cores, duration, limit: duration, ...more };
}

function starts(scheduler, cluster, tasks, more = {}) {
  const { task, result } = run({ scheduler, cluster, workload: listed(...tasks), ...more });
  expect(result.verdict).toBe('ok');
  return Object.fromEntries(tasks.map(({ id }) => [id, task(id).start]));
}

describe.each(['easy', 'conservative', 'replanning'])('%s', (queue) => {
  test('starts a task that ends by the reservation, and a long one only on spare cores', () => {
    const tasks = [job('a', 4, 10), job('wide', 7, 5), job('long', 2, 11), job('spare', 1, 50), job('short', 3, 10)];
    expect(starts({ queue }, workers(1, 8), tasks)).toEqual({ a: 0, wide: 10, long: 15, spare: 0, short: 0 });
  });

  test('takes a task without a limit to run for ever', () => {
    const unlimited = (id: string) => ({ id, duration: 10 });
    const tasks = [unlimited('a'), job('wide', 3, 5), unlimited('b'), job('c', 1, 4)];
    expect(starts({ queue }, workers(1, 3), tasks)).toEqual({ a: 0, wide: 10, b: 15, c: 0 });
  });

  test('takes a task that has overrun to end now', () => {
    const scheduler = { queue, limitChecks: { every: 30 } };
    const tasks = [job('over', 1, 20, { limit: 5 }), job('wide', 2, 5), job('tiny', 1, 1, { at: 10 })];
    expect(starts(scheduler, workers(1, 2), tasks)).toEqual({ over: 0, wide: 20, tiny: 25 });
  });

  test('keeps one worker for a task that needs its cores together, and backfills the other', () => {
    const tasks = [job('a', 3, 10), job('b', 3, 40), job('whole', 4, 5), job('x', 1, 99), job('y', 1, 99)];
    expect(starts({ queue }, workers(2, 4), tasks)).toEqual({ a: 0, b: 0, whole: 10, x: 0, y: 15 });
  });

  test('does not let a stream of small tasks starve a wide one', () => {
    const stream = Array.from({ length: 100 }, (_, index) => job(`s${index}`, 1, 3, { at: index }));
    const tasks = [...stream, job('wide', 2, 5, { workers: 2, at: 10.5 })];
    expect(starts({ queue }, workers(2, 2), tasks).wide).toBe(13);
    expect(starts({ queue: 'greedy' }, workers(2, 2), tasks).wide).toBe(102);
  });

  test('reserves for a retry away from the worker where it failed', () => {
    const stream = Array.from({ length: 30 }, (_, index) => job(`s${index}`, 1, 3, { at: index, requires: ['ssd'] }));
    const cluster = {
      workers: [
        { name: 'plain', cores: 4 },
        { name: 'fast', cores: 4, features: ['ssd'] },
      ],
    };
    // It fails at 4.5 s and is queued again at 5.5 s, when the last small task to have started will end at 8 s.
    expect(starts({ queue }, cluster, [job('retried', 4, 4.5, { fails: 1 }), ...stream]).retried).toBe(8);
  });

  test('plans afresh when a worker is lost', () => {
    const any = { workers: 'any' };
    const tasks = [job('a', 1, 10, any), job('wide', 4, 5, { ...any, at: 2 }), job('long', 1, 50, { ...any, at: 3 })];
    const cluster = {
      workers: [
        { name: 'node', count: 2, cores: 2 },
        { name: 'spare', count: 1, cores: 2 },
      ],
    };
    const faults = [{ kind: 'crash', worker: 'spare0', at: 1 }];
    expect(starts({ queue }, cluster, tasks, { faults })).toEqual({ a: 0, wide: 10, long: 15 });
  });

  test('with wholeWorkers, leaves the spare cores of a reserved worker idle', () => {
    const tasks = [job('a', 4, 10), job('wide', 7, 5), job('spare', 1, 50)];
    expect(starts({ queue, backfill: { wholeWorkers: true } }, workers(1, 8), tasks).spare).toBe(10);
  });

  test('pays for its reservations', () => {
    const tasks = [job('a', 1, 10), job('wide', 2, 5), job('short', 1, 1)];
    // The plan has two steps: now, and the end of the first task. Conservative books all three tasks, in 1 + 2 + 3.
    const steps = queue === 'conservative' ? 6 : 2;
    expect(starts({ queue }, workers(1, 2), tasks, { costs: { steps: { reservation: 1 } } }).short).toBe(steps);
  });
});

test('easy may delay the second waiting task, and conservative does not', () => {
  const tasks = [job('a', 3, 10), job('first', 2, 10), job('second', 4, 10), job('long', 1, 30)];
  expect(starts({ queue: 'easy' }, workers(1, 4), tasks)).toEqual({ a: 0, first: 10, second: 30, long: 0 });
  expect(starts({ queue: 'conservative' }, workers(1, 4), tasks)).toEqual({ a: 0, first: 10, second: 20, long: 30 });
});

describe('when a task ends early', () => {
  const tasks = [
    job('a', 1, 30, { limit: 100 }),
    job('b', 1, 30),
    job('wide', 2, 100, { at: 1 }),
    job('late', 1, 50, { at: 2 }),
  ];

  test.each([
    [{}, {}],
    [{ backfill: { depth: 1 } }, {}],
    [{}, { profile: 'slurm-backfill' }],
  ])('conservative keeps the promise to a later task, with %j and %j', (keys, more) => {
    expect(starts({ queue: 'conservative', ...keys }, workers(1, 2), tasks, more)).toEqual({
      a: 0,
      b: 0,
      wide: 80,
      late: 30,
    });
  });

  test.each([
    ['replanning', { queue: 'replanning' }],
    [
      'a saved run of the earlier Slurm profile',
      { queue: 'conservative', backfill: { wholeWorkers: true, depth: 100 } },
    ],
  ])('%s lets an earlier task push it back', (_, scheduler) => {
    expect(starts(scheduler, workers(1, 2), tasks)).toEqual({ a: 0, b: 0, wide: 30, late: 130 });
  });
});

test('conservative keeps the order of its bookings behind a task that overruns', () => {
  const over = { id: 'over', duration: 25, estimate: 10 };
  const tasks = [over, job('first', 2, 10), job('second', 1, 20), job('third', 2, 5)];
  expect(starts({ queue: 'conservative' }, workers(1, 2), tasks)).toEqual({
    over: 0,
    first: 25,
    second: 35,
    third: 55,
  });
});

test('conservative gives the room of a cancelled task to those behind it', () => {
  const tasks = [job('a', 1, 50), job('wide', 2, 10, { cancelAt: 5 }), job('long', 1, 60)];
  expect(starts({ queue: 'conservative' }, workers(1, 2), tasks).long).toBe(5);
});

test.each(['slurm-backfill', 'slurm-builtin'])('%s goes by priority, and then by submission', (profile) => {
  const tasks = [job('a', 1, 30), job('b', 1, 10, { at: 1 }), job('c', 1, 10, { at: 2 })];
  const urgent = job('urgent', 1, 10, { at: 3, priority: 9000 });
  expect(starts({}, workers(1), [...tasks, urgent], { profile })).toEqual({ a: 0, urgent: 30, b: 40, c: 50 });
});

test('priority holds up the rest behind a task that does not fit, unless it is not strict', () => {
  const tasks = [job('a', 1, 10), job('low', 1, 20, { at: 1 }), job('high', 2, 5, { at: 1, priority: 5 })];
  expect(starts({ queue: 'priority' }, workers(1, 2), tasks)).toEqual({ a: 0, high: 10, low: 15 });
  const lenient = { queue: 'priority', strictPriority: false };
  expect(starts(lenient, workers(1, 2), tasks)).toEqual({ a: 0, high: 21, low: 1 });
});

test('with arraysYield, the rest of an array goes behind what is submitted, and ahead of what comes later', () => {
  const { records, result } = run({
    scheduler: { queue: 'fifo', arraysYield: true },
    cluster: workers(1),
    workload: [
      { bag: { name: 'x', count: 3, duration: 10 } },
      { bag: { name: 'y', count: 2, duration: 10 } },
      ...listed(job('early', 1, 10), job('late', 1, 10, { at: 5 })),
    ],
  });
  const order = records('move', { to: 'RUNNING' }).map(({ task }) => task);
  expect(order).toEqual(['x-0', 'y-0', 'early', 'x-1', 'late', 'y-1', 'x-2']);
  expect(result.verdict).toBe('ok');
});

test('with arraysYield under priority, the rest of an array goes only behind those of its own priority', () => {
  const { records } = run({
    scheduler: { queue: 'priority', arraysYield: true },
    cluster: workers(1),
    workload: [
      { bag: { name: 'low', count: 2, duration: 10 } },
      { bag: { name: 'high', count: 2, duration: 10, priority: 5, at: 1 } },
      ...listed(job('equal', 1, 10, { priority: 5, at: 2 }), job('top', 1, 10, { priority: 9, at: 15 })),
    ],
  });
  const order = records('move', { to: 'RUNNING' }).map(({ task }) => task);
  expect(order).toEqual(['low-0', 'high-0', 'top', 'equal', 'high-1', 'low-1']);
});

test('the taskvine profile goes by priority, passes over what does not fit, and returns a failed task', () => {
  const workload = listed(
    { id: 'a', duration: 50 },
    { id: 'bad', duration: 1, fails: 1 },
    { id: 'wide', duration: 5, at: 5, priority: 9, cores: 2 },
    { id: 'low', duration: 5, at: 5 },
    { id: 'high', duration: 5, at: 5, priority: 1 },
  );
  const { records, task } = run({ profile: 'taskvine', cluster: workers(1, 2), workload });
  expect(records('move', { to: 'RUNNING' }).map((move) => move.task)).toEqual(['a', 'bad', 'high', 'low', 'wide']);
  expect(task('bad')).toMatchObject({ state: 'FAILED', attempts: 1 });
});

/** Runs the tasks, and counts how often the queue tried one. `changes` replaces members of the offer. */
function runCountingTries(document, changes = {}) {
  let tries = 0;
  const counting = (_context, builtin) => {
    const inner = builtin();
    return {
      add: (...given) => inner.add(...given),
      remove: (...given) => inner.remove(...given),
      stopped: (...given) => inner.stopped?.(...given),
      schedule(offer) {
        const tryStart = (task: number) => {
          tries += 1;
          return offer.tryStart(task);
        };
        const replaced = { ...changes, tryStart };
        inner.schedule(new Proxy(offer, { get: (_, key) => replaced[key] ?? bound(offer, key) }));
      },
    };
  };
  const { result } = run(document, { seams: { queue: counting }, keepRecords: false });
  expect(result.tasks.done).toBe(result.tasks.total);
  return { tries, result };
}

test.each(['easy', 'sjbf', 'replanning', 'priority'])(
  '%s does work in proportion to the depth of its queue',
  (queue) => {
    const triesFor = (count: number) => {
      const tasks = Array.from({ length: count }, (_, index) => job(`t${index}`, 2 + (index % 5), 10_000 - index));
      const scheduler = { queue, backfill: { depth: 10 } };
      return runCountingTries({ scheduler, cluster: workers(1, 9), workload: listed(...tasks) }).tries;
    };
    expect(triesFor(2000) / triesFor(200)).toBeLessThan(12);
  },
);

describe.each(['greedy', 'easy', 'fair'])('%s, with tasks of mixed cores and memory', (queue) => {
  const mixed = (count: number, more = {}) => {
    const demands = { cores: { uniform: [1, 4] }, memory: { uniform: ['1GB', '32GB'] }, limit: 100, ...more };
    const cluster = { workers: [{ count: 4, cores: 16, memory: '64GB', disk: '64GB' }] };
    return {
      scheduler: { queue },
      cluster,
      workload: [{ bag: { count, duration: { uniform: [10, 100] }, ...demands } }],
    };
  };

  test('does work in proportion to the depth of its queue', () => {
    expect(runCountingTries(mixed(3000)).tries / runCountingTries(mixed(300)).tries).toBeLessThan(12);
  });

  test.each([{}, { workers: 2 }, { workers: 'any' }, { disk: { uniform: ['1GB', '32GB'] } }])(
    'gives the same waits as when it is not told how much space there is: %j',
    (more) => {
      const unknown = () => ({ memoryBytes: Infinity, diskBytes: Infinity });
      const blind = runCountingTries(mixed(150, more), { mostSpaceFor: unknown, mostUnreservedSpaceFor: unknown });
      const told = runCountingTries(mixed(150, more));
      expect(told.result.metrics).toEqual(blind.result.metrics);
      expect(told.tries).toBeLessThan(blind.tries);
    },
  );
});

describe.each([
  { queue: 'greedy' },
  { queue: 'fifo' },
  { queue: 'fifo', arraysYield: true },
  { queue: 'easy' },
  { queue: 'conservative' },
  { queue: 'priority' },
  { queue: 'fair' },
])('%j, with tasks that have room but may not use it', (scheduler) => {
  const hog = { id: 'long', duration: '10h', outputs: [{ name: 'o', size: '9GB', returned: true }] };
  const shortOfDisk = (count: number, small, size: unknown = '2GB') => ({
    scheduler,
    cluster: workers(1, 8, { disk: '10GB' }),
    workload: [
      ...listed(hog),
      { bag: { name: 'big', count, duration: 1, output: { size, returned: true } } },
      { bag: { name: 'small', ...small } },
    ],
  });
  const mixedSizes = (count: number) => shortOfDisk(count, { count, duration: 1 }, { uniform: ['0.5GB', '5GB'] });
  const blackHole = (count: number) => ({
    scheduler: { ...scheduler, exclusion: { for: 0 } },
    cluster: workers(3, 2),
    workload: [{ bag: { count, duration: { uniform: [5, 10] } } }],
    faults: [{ kind: 'fail-tasks', worker: 'node1', at: 0 }],
  });

  test.each([99, 100, 5000])('starts those behind %i of them', (count) => {
    const { task } = run(shortOfDisk(count, { count: 7, duration: '10h' }), { keepRecords: false });
    expect(task('small-6').start).toBe(0);
  });

  describe.each([
    ['for want of disk', mixedSizes],
    ['on the worker where they failed', blackHole],
  ])('%s', (_, scenario) => {
    test('does work in proportion to their number', () => {
      expect(runCountingTries(scenario(2000)).tries / runCountingTries(scenario(200)).tries).toBeLessThan(12);
    });

    test('gives the same waits as when it tries each', () => {
      const blind = runCountingTries(scenario(150), { obstacle: () => undefined });
      expect(runCountingTries(scenario(150)).result.metrics).toEqual(blind.result.metrics);
    });
  });
});

function bound(owner, key) {
  return typeof owner[key] === 'function' ? owner[key].bind(owner) : owner[key];
}
