import { describe, expect, it } from 'vitest';
import { taskRows } from '../../../support/inputs.js';
import { resolveScenario } from '../../../support/resolve-scenario.js';

function build(workload, seed = 1) {
  return resolveScenario({
    version: 1,
    seed,
    cluster: { workers: [{ count: 2, cores: 8, gpus: 1, features: 'ssd' }] },
    workload,
  }).workload;
}

const on = (condition, first, count, paired = false) => ({ first, count, on: condition, paired });
const column = (workload, key) => taskRows(workload).map((row) => row[key]);
const inputNames = (workload, task) =>
  workload.spec(workload.findTask(task)).inputs.map(({ id }) => workload.fileName(id));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe('listed tasks', () => {
  it('carries every key into the spec', () => {
    const keys = {
      cores: 2,
      memory: '1kB',
      disk: 7,
      gpus: 1,
      requires: 'ssd',
      limit: '1min',
      workers: 2,
      at: 3,
      fails: 2,
    };
    const workload = build([
      {
        tasks: [
          { id: 7, duration: 1.5, ...keys, cancelAt: 9 },
          { id: 'b', duration: 0, fails: true, workers: 'any' },
        ],
      },
    ]);
    expect(taskRows(workload)).toMatchObject([
      {
        name: '7',
        durationUs: 1.5e6,
        submitUs: 3e6,
        failingRuns: 2,
        cores: 2,
        memoryBytes: 1000,
        diskBytes: 7,
        gpus: 1,
        features: ['ssd'],
        limitUs: 60e6,
        workers: 2,
      },
      { name: 'b', submitUs: 0, failingRuns: Infinity, cores: 1, memoryBytes: 0, limitUs: Infinity, workers: 0 },
    ]);
    expect(workload.cancels).toEqual([{ task: 0, atUs: 9e6 }]);
  });

  it('waits for the producers of its inputs, in ranges and without repeats', () => {
    const producer = (id) => ({ id, duration: 1, outputs: [{ name: `${id}.dat`, size: 5, returned: id === 'a' }] });
    const reader = {
      id: 'z',
      duration: 1,
      inputs: ['d.dat', 'a.dat', 'in', 'a.dat'],
      after: ['b', 'a'],
      afterEnd: 'c',
    };
    const workload = build([
      { tasks: [reader, ...['a', 'b', 'c', 'd'].map(producer)] },
      { files: [{ name: 'in', size: 9 }] },
    ]);
    expect(workload.spec(0).after).toEqual([on('success', 1, 2), on('success', 4, 1), on('end', 3, 1)]);
    expect(inputNames(workload, 'z')).toEqual(['d.dat', 'a.dat', 'in']);
    expect(workload.files.map(({ readers }) => readers)).toEqual([1, 0, 0, 1, 1]);
    expect(workload.files[0]).toEqual({ id: 0, bytes: 5, producer: 1, readers: 1, returned: true });
    expect(workload.files[4].producer).toBe(-1);
  });

  it('keeps each entry of afterFailure apart, since each must fail', () => {
    const tasks = [
      { id: 'a', duration: 1 },
      { id: 'b', duration: 1 },
      { id: 'c', duration: 1, afterFailure: ['a', 'b', 'a'] },
    ];
    expect(build([{ tasks }]).spec(2).after).toEqual([on('failure', 0, 1), on('failure', 1, 1)]);
  });

  it('shares a spec between neighbours that differ only in their times', () => {
    const workload = build([
      {
        tasks: [
          { id: 'a', duration: 1 },
          { id: 'b', duration: 2, at: 1 },
          { id: 'c', duration: 1, cores: 2 },
        ],
      },
    ]);
    expect(workload.spec(1)).toBe(workload.spec(0));
    expect(workload.spec(2).cores).toBe(2);
  });
});

describe('bags', () => {
  it('holds ten million tasks in one spec, with names on demand', () => {
    const workload = build([
      { bag: { count: 1, duration: 1 } },
      { bag: { count: 1e7, duration: { cycle: [1, 2, 3] }, throttle: 5 } },
    ]);
    expect(workload.spec(1e7)).toBe(workload.spec(1));
    expect(workload.spec(1)).toMatchObject({ array: { first: 1, throttle: 5 }, stage: 1 });
    expect([1, 2, 3, 4].map((task) => workload.durationUs(task))).toEqual([1e6, 2e6, 3e6, 1e6]);
    expect(workload.taskName(1e7)).toBe('bag2-9999999');
    expect(['bag-0', 'bag2-9999999', 'bag-1', 'bag2-01', 'bag'].map((name) => workload.findTask(name))).toEqual([
      0,
      1e7,
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('shares one list of inputs in an all-to-all', () => {
    const workload = build([
      { bag: { name: 'map', count: 3, duration: 1, output: { size: 4 } } },
      { bag: { name: 'reduce', count: 2, duration: 1, inputs: 'map', output: {} } },
    ]);
    expect(inputNames(workload, 'reduce-1')).toEqual(['map-0.out', 'map-1.out', 'map-2.out']);
    expect(workload.spec(4).inputs).toBe(workload.spec(3).inputs);
    expect(workload.spec(4).after).toEqual([on('success', 0, 3)]);
    expect(workload.files.map(({ readers }) => readers)).toEqual([2, 2, 2, 0, 0]);
  });

  it('pairs tasks one to one, also with a later source', () => {
    const workload = build([
      { bag: { name: 'b', count: 2, duration: 1, inputEach: 'a', afterEach: 'a', inputs: 'a-0.out' } },
      { bag: { name: 'a', count: 2, duration: 1, output: { size: 4 } } },
    ]);
    expect([inputNames(workload, 'b-0'), inputNames(workload, 'b-1')]).toEqual([['a-0.out'], ['a-0.out', 'a-1.out']]);
    expect(workload.spec(1).after).toEqual([on('success', 2, 1), on('success', 2, 2, true)]);
    expect(workload.files.map(({ readers }) => readers)).toEqual([2, 1]);
  });

  it('mixes sizes', () => {
    const workload = build([{ bag: { count: 4, duration: 1, cores: { cycle: [1, 4] } } }]);
    expect(column(workload, 'cores')).toEqual([1, 4, 1, 4]);
    expect(workload.spec(3)).toBe(workload.spec(1));
  });

  it('arrives at even steps', () => {
    expect(column(build([{ bag: { count: 3, duration: 1, at: 5, arrivals: { every: 2 } } }]), 'submitUs')).toEqual([
      5e6, 7e6, 9e6,
    ]);
  });
});

describe('random draws', () => {
  const seconds = (duration) =>
    column(build([{ bag: { count: 20_000, duration } }]), 'durationUs').map((us) => us / 1e6);
  const shareAbove = (values, bound) => mean(values.map((value) => Number(value > bound)));

  it('follows each distribution', () => {
    expect(mean(seconds({ uniform: [1, 2] }))).toBeCloseTo(1.5, 1);
    expect(shareAbove(seconds({ uniform: [1, 2] }), 1.9)).toBeCloseTo(0.1, 1.7);
    expect(shareAbove(seconds({ exponential: 3 }), 3)).toBeCloseTo(Math.exp(-1), 1.7);
    const lognormal = seconds({ lognormal: { median: 2, sigma: 0.5 } });
    expect(shareAbove(lognormal, 2)).toBeCloseTo(0.5, 1.7);
    expect(shareAbove(lognormal, 2 * Math.exp(0.5))).toBeCloseTo(0.1587, 1.7);
  });

  it('draws both ends of a range of cores equally often', () => {
    const cores = column(build([{ bag: { count: 20_000, duration: 1, cores: { uniform: [1, 4] } } }]), 'cores');
    expect(shareAbove(cores, 1)).toBeCloseTo(0.75, 1.7);
    expect(shareAbove(cores, 3)).toBeCloseTo(0.25, 1.7);
  });

  it('gives Poisson arrivals exponential gaps', () => {
    const times = column(build([{ bag: { count: 20_000, duration: 1, arrivals: { poisson: '5/s' } } }]), 'submitUs');
    const gaps = times.map((time, index) => (time - (times[index - 1] ?? 0)) / 1e6);
    expect(mean(gaps)).toBeCloseTo(0.2, 2);
    expect(shareAbove(gaps, 0.2)).toBeCloseTo(Math.exp(-1), 1.7);
  });

  it('changes with the seed, but not with other sources or keys', () => {
    const bag = { name: 'x', count: 5, duration: { exponential: 1 } };
    const alone = column(build([{ bag }]), 'durationUs');
    const crowded = column(
      build([{ bag: { ...bag, name: 'y' } }, { bag: { ...bag, memory: { exponential: 9 } } }]),
      'durationUs',
    );
    expect(crowded.slice(5)).toEqual(alone);
    expect(crowded.slice(0, 5)).not.toEqual(alone);
    expect(column(build([{ bag }], 2), 'durationUs')).not.toEqual(alone);
  });
});

it('leaves the submission of batches to a plan', () => {
  const workload = build([{ bag: { count: 1, duration: 1 } }, { batches: { count: 3, size: 2, duration: 1, at: 4 } }]);
  expect(workload.plans).toEqual([{ kind: 'batches', first: 1, taskCount: 6, size: 2, count: 3, atUs: 4e6 }]);
  expect(column(workload, 'submitUs')).toEqual([0, -1, -1, -1, -1, -1, -1]);
});

it('builds a reduction whose levels do not divide evenly', () => {
  const workload = build([
    { files: [{ name: 'in', size: 1 }] },
    { reduction: { name: 'r', leaves: 4, fanIn: 3, duration: 5, mergeDuration: 1, outputSize: 8, inputs: 'in' } },
  ]);
  expect(
    taskRows(workload).map(({ name, stage, durationUs }) =>
      [name, stage, durationUs / 1e6, ...inputNames(workload, name)].join(' '),
    ),
  ).toEqual([
    'r-0-0 0 5 in',
    'r-0-1 0 5 in',
    'r-0-2 0 5 in',
    'r-0-3 0 5 in',
    'r-1-0 1 1 r-0-0.out r-0-1.out r-0-2.out',
    'r-1-1 1 1 r-0-3.out',
    'r-2-0 2 1 r-1-0.out r-1-1.out',
  ]);
  expect(workload.spec(6).after).toEqual([on('success', 4, 2)]);
  expect(workload.files.map(({ readers }) => readers)).toEqual([4, 1, 1, 1, 1, 1, 1, 0]);
});
