import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../support/runs.js';
import {
  conservative,
  easy,
  greedyPriority,
  type Job,
  naiveStarts,
  replanning,
  sjbf,
  strictPriority,
} from './naive-batch.js';

const WIDTH = 12;
const between = (min: number, max: number) => fc.integer({ min, max });

const jobLists = fc
  .array(
    fc.record({
      at: fc.nat(30),
      width: fc.oneof(between(1, 4), between(1, WIDTH)),
      duration: between(1, 12),
      slack: fc.nat(8),
      priority: between(-1, 2),
    }),
    { minLength: 1, maxLength: 30, size: 'max' },
  )
  .map((drawn): Job[] =>
    [...drawn]
      .sort((left, right) => left.at - right.at)
      .map((job, index) => ({ ...job, id: `job${index}`, limit: job.duration + job.slack })),
  );

/** Ways to make one pool of twelve units. */
const POOLS = {
  'one worker': [workers(1, WIDTH), (width) => ({ cores: width })],
  'cores gathered from four workers': [workers(4, 3), (width) => ({ cores: width, workers: 'any' })],
  memory: [workers(1, 64, { memory: WIDTH }), (width) => ({ memory: width })],
  GPUs: [workers(1, 64, { gpus: WIDTH }), (width) => ({ gpus: width })],
  'the one worker with a feature': [
    {
      workers: [
        { name: 'plain', cores: 64 },
        { name: 'fast', cores: WIDTH, features: ['ssd'] },
      ],
    },
    (width) => ({ cores: width, requires: ['ssd'] }),
  ],
};

function expectSameStarts(scheduler, pass, [cluster, demandOf], lists = jobLists) {
  const matches = (jobs: Job[]) => {
    const tasks = jobs.map(({ id, at, duration, limit, priority, width }) => {
      return { id, at, duration, limit, priority, ...demandOf(width) };
    });
    const { task } = run({ cluster, scheduler, workload: listed(...tasks) }, { keepRecords: false });
    expect(jobs.map(({ id }) => task(id).start)).toEqual(naiveStarts(jobs, WIDTH, pass));
  };
  fc.assert(fc.property(lists, matches), { seed: 1, numRuns: 40 });
}

describe.each([
  ['easy', { queue: 'easy' }, easy],
  ['sjbf', { queue: 'sjbf' }, sjbf],
  ['conservative', { queue: 'conservative' }, conservative()],
  ['replanning', { queue: 'replanning' }, replanning(Infinity)],
  ['replanning to a depth of 3', { queue: 'replanning', backfill: { depth: 3 } }, replanning(3)],
  ['strict priority', { queue: 'priority' }, strictPriority],
  ['greedy priority', { queue: 'priority', strictPriority: false }, greedyPriority],
])('%s matches a naive scheduler', (_, scheduler, pass) => {
  test.each(Object.keys(POOLS))('on %s', (pool) => expectSameStarts(scheduler, pass, POOLS[pool]));
});

test('easy matches a naive scheduler when jobs take whole workers', () => {
  expectSameStarts({ queue: 'easy' }, easy, [workers(WIDTH, 2), (width) => ({ cores: 2, workers: width })]);
});

test('conservative matches a naive scheduler when a run of like jobs, which it does not book, comes first', () => {
  const mostlyAlike = jobLists.map((jobs) => jobs.map((job, index) => (index < 20 ? { ...job, width: 5 } : job)));
  expectSameStarts({ queue: 'conservative' }, conservative(), POOLS['one worker'], mostlyAlike);
});

const MIXED_CLUSTER = {
  workers: [
    { name: 'plain', count: 2, cores: 4, memory: 8 },
    { name: 'rich', count: 2, cores: 6, memory: 8, gpus: 2, features: ['ssd'] },
  ],
};

function mixedTask(leastCores: number, mostCores: number) {
  return fc.record({
    duration: between(2, 30),
    cores: between(leastCores, mostCores),
    memory: fc.constantFrom(0, 0, 2, 5),
    gpus: fc.constantFrom(0, 0, 0, 1, 2),
    requires: fc.constantFrom([], [], ['ssd']),
    workers: fc.constantFrom(1, 1, 2, 'any'),
  });
}

test.each([
  ['easy', false],
  ['easy', true],
  ['replanning', false],
  ['replanning', true],
])('under %s (whole workers: %s), later tasks never delay the first that waits', (queue, wholeWorkers) => {
  let backfilled = 0;
  const protects = (earlier, later) => {
    const simulate = (tasks) => {
      const workload = listed(...tasks.map((task, index) => ({ ...task, id: `t${index}`, limit: task.duration })));
      const scheduler = { queue, backfill: { wholeWorkers } };
      const { task } = run({ cluster: MIXED_CLUSTER, scheduler, workload }, { keepRecords: false });
      return tasks.map((_, index) => task(`t${index}`).start);
    };
    const starts = simulate([...earlier, ...later.map((task, index) => ({ ...task, at: index >> 1 }))]);
    const first = starts.findIndex((start) => start > 0);
    expect(starts[first]).toBe(simulate(earlier.slice(0, first + 1))[first]);
    backfilled += starts.slice(first).filter((start) => start < starts[first]).length;
  };
  // Eleven tasks of two cores or more cannot all start on twenty cores.
  const earlierTasks = fc.array(mixedTask(2, 6), { minLength: 11, maxLength: 11 });
  const laterTasks = fc.array(mixedTask(1, 2), { minLength: 20, maxLength: 40 });
  fc.assert(fc.property(earlierTasks, laterTasks, protects), { seed: 1, numRuns: 60 });
  expect(backfilled).toBeGreaterThan(60);
});

/** Notes every start that the queue books for each task, in seconds. */
function notingBookings(booked: Map<number, number[]>) {
  return (_context, builtin) => {
    const queue = builtin();
    const schedule = queue.schedule.bind(queue);
    queue.schedule = (offer) => {
      const calendar = offer.calendar();
      const startIfDue = (booking) => {
        booked.set(booking.task, [...(booked.get(booking.task) ?? []), booking.startUs / 1e6]);
        return calendar.startIfDue(booking);
      };
      const bound = (name: string) => [name, calendar[name].bind(calendar)];
      const noting = { ...Object.fromEntries(['open', 'restore', 'moveUp'].map(bound)), startIfDue };
      schedule(Object.create(offer, { calendar: { value: () => noting } }));
    };
    return queue;
  };
}

const onlyCores = fc.record({ duration: between(2, 30), cores: between(1, 12), workers: fc.constant('any') });

test.each([
  ['with memory, GPUs and features', mixedTask(1, 6), false],
  ['with whole workers', mixedTask(1, 6), true],
  ['that mostly take any cores', fc.oneof({ arbitrary: onlyCores, weight: 8 }, mixedTask(1, 6)), false],
])('conservative keeps every promise to tasks %s', (_, demands, wholeWorkers) => {
  let movedUp = 0;
  const keepsPromises = (drawn) => {
    const tasks = drawn.map(([task, at, slack], index) => ({
      ...task,
      id: `t${index}`,
      at,
      limit: task.duration + slack,
    }));
    const booked = new Map<number, number[]>();
    const scheduler = { queue: 'conservative', backfill: { wholeWorkers } };
    const options = { seams: { queue: notingBookings(booked) }, keepRecords: false };
    const { task, result } = run({ cluster: MIXED_CLUSTER, scheduler, workload: listed(...tasks) }, options);
    expect(result).toMatchObject({ verdict: 'ok', tasks: { done: tasks.length } });
    for (const [index, starts] of booked) {
      expect(starts[0]).toBeLessThan(Infinity);
      expect(starts).toEqual([...starts].sort((left, right) => right - left));
      expect(task(`t${index}`).start).toBe(starts.at(-1));
      movedUp += starts[0] > starts.at(-1) ? 1 : 0;
    }
  };
  const lists = fc.array(fc.tuple(demands, fc.nat(40), fc.nat(25)), { minLength: 10, maxLength: 40, size: 'max' });
  fc.assert(fc.property(lists, keepsPromises), { seed: 1, numRuns: 100 });
  expect(movedUp).toBeGreaterThan(500);
});
