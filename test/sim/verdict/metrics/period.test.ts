import { describe, expect, test } from 'vitest';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

const resultOf = (document, seams) => run(document, { keepRecords: false, seams }).result;
const YEAR_2023 = 1_700_000_000;

describe('counting from the first submission', () => {
  const pair = (at) => listed({ id: 'a', duration: 100, at }, { id: 'b', duration: 100, at: at + 50 });

  test.each([
    ['listed tasks', pair(YEAR_2023)],
    ['batches', [{ batches: { size: 2, count: 2, duration: 1, at: YEAR_2023 } }]],
    ['computations', [{ computations: { at: YEAR_2023, steps: [{ duration: 1 }] } }]],
  ])('%s that start in 2023 run to their end', (_, workload) => {
    expect(resultOf({ cluster: workers(1), workload }).verdict).toBe('ok');
  });

  test.each([0, 1000, YEAR_2023])('a time limit cuts a run from %i s at the same point', (at) => {
    const result = resultOf({ cluster: workers(1), workload: pair(at), limits: { time: 150 } });
    expect(result).toMatchObject({ verdict: 'inconclusive', makespanSeconds: 150, tasks: { done: 1 } });
  });

  test.each([0, 1000, YEAR_2023])('a warm-up leaves the same out of a run from %i s', (at) => {
    const { metrics } = resultOf({ cluster: workers(1, 1, { price: 3600 }), workload: pair(at), warmUp: 20 });
    expect(metrics).toMatchObject({ measuredTasks: 1, meanWaitSeconds: 50, cost: 180, coreHours: 0.05 });
  });
});

describe('a bound on a figure of nothing', () => {
  const isMet = (warmUp, metrics) =>
    resultOf({ cluster: workers(1), workload: listed({ id: 'a', duration: 100 }), warmUp, expect: { metrics } })
      .expectation.met;

  test.each(['p95WaitSeconds', 'meanBoundedSlowdown', 'cost', 'meanQueueLength', 'utilization'])('fails: %s', (key) => {
    expect([isMet(0, { [key]: '<= 1' }), isMet('70d', { [key]: '<= 1' })]).toEqual([true, false]);
  });

  test('spares the counts, and the figures over time if some time is left', () => {
    expect([isMet('70d', { measuredTasks: 0, attempts: 1 }), isMet(50, { utilization: 1 })]).toEqual([true, true]);
  });
});

describe('a stuck run ends where it stuck', () => {
  const cluster = workers(4, 1, { price: 3600, memory: '1GB' });
  const workload = listed({ id: 'a', duration: 1, memory: '1GB', fails: true }, { id: 'b', duration: 1, after: 'a' });
  const recurring = { kind: 'crash', worker: 'all', mtbf: '30d', for: '4h' };
  const AT_ONE_SECOND = { makespanSeconds: 1, metrics: { cost: 4, utilization: 0.25, memoryUtilization: 0.25 } };

  test.each([
    ['recurring crashes', recurring],
    ['a crash a year later', { kind: 'crash', worker: 'all', at: '365d' }],
    ['workers that leave a day later', { kind: 'drain', worker: 'all', at: '1d' }],
  ])('blocked, with %s', (_, fault) => {
    const result = resultOf({ profile: 'slurm-builtin', cluster, workload, faults: [fault] });
    expect(result).toMatchObject({ verdict: 'blocked', ...AT_ONE_SECOND });
  });

  test('stalled, with recurring pauses', () => {
    const manager = wrapping({ input: (input) => (input.kind === 'submit' && input.first > 0 ? undefined : input) });
    const tasks = listed({ id: 'a', duration: 1, memory: '1GB' }, { id: 'b', duration: 1 });
    const result = resultOf({ cluster, workload: tasks, faults: [{ ...recurring, kind: 'pause' }] }, { manager });
    expect(result).toMatchObject({ verdict: 'stall', ...AT_ONE_SECOND });
  });
});

describe("a task's start and worker are those of the attempt that got it done", () => {
  test('when a speculative copy loses', () => {
    const workload = [{ bag: { count: 4, duration: { cycle: [100, 100, 100, 160] } } }];
    const { task } = run({ cluster: workers(2, 4), scheduler: { speculation: {} }, workload });
    expect(task('bag-3')).toMatchObject({ start: 0, end: 160, worker: 'node0', attempts: 2 });
  });

  test('when the first attempt succeeded unheard', () => {
    const faults = [
      { kind: 'drop', type: 'result', nth: 1 },
      { kind: 'crash', worker: 'node0', at: 6 },
    ];
    const { task } = run({ cluster: workers(2), workload: listed({ id: 'a', duration: 5 }), faults });
    expect(task('a')).toMatchObject({ start: 6, end: 11, worker: 'node1' });
  });
});
