import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runReport } from '../../../../sim/run/output/run-report.js';
import { percentiles } from '../../../../sim/verdict/metrics/percentile.js';
import { listed, run, workers } from '../../../support/runs.js';

const resultOf = (document) => run(document, { keepRecords: false }).result;

it('finds the percentiles that sorting gives', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(40), { minLength: 1, maxLength: 300, size: 'max' }), (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const wanted = [50, 95, 99, 100].map((percent) =>
        sorted.find((_, n) => 100 * (n + 1) >= percent * values.length),
      );
      expect(percentiles(Float64Array.from(values), [50, 95, 99, 100])).toEqual(wanted);
    }),
    { seed: 4 },
  );
});

it('measures a line of 100 one-hour tasks, of which the nth waits n - 1 hours', () => {
  const result = resultOf({ cluster: workers(1, 2), workload: [{ bag: { count: 100, cores: 2, duration: '1h' } }] });
  expect(result.metrics).toMatchObject({
    meanWaitSeconds: 49.5 * 3600,
    medianWaitSeconds: 49 * 3600,
    p95WaitSeconds: 94 * 3600,
    p99WaitSeconds: 98 * 3600,
    meanBoundedSlowdown: 50.5,
    medianBoundedSlowdown: 50,
    p95BoundedSlowdown: 95,
    p99BoundedSlowdown: 99,
    meanQueueLength: 49.5,
    peakQueueLength: 99,
    coreHours: 200,
    lostCoreHours: 0,
  });
  expect(result).toMatchObject({ imports: [], recorded: null });
});

it.each([
  ['fails once', { fails: 1 }, [], 4],
  ['fails once on one of its two workers', { fails: 1, workers: 2 }, [], 8],
  ['succeeds on two workers', { workers: 2 }, [], 0],
  ['is cancelled', { cancelAt: '30min' }, [], 1],
  ['loses its worker', {}, [{ kind: 'crash', worker: 'node0', at: '1h' }], 2],
])('counts the core-hours that are lost when a task %s', (_, keys, faults, lostCoreHours) => {
  const workload = listed({ id: 'a', duration: '2h', cores: 2, ...keys });
  expect(resultOf({ cluster: workers(2, 2), workload, faults }).metrics.lostCoreHours).toBe(lostCoreHours);
});

it('counts a success as lost if another attempt was counted done', () => {
  const { metrics } = resultOf({
    cluster: workers(2),
    workload: [{ bag: { count: 2, duration: '100s' } }],
    faults: [{ kind: 'cut', link: 'manager', at: '15s', for: '100s' }],
  });
  expect(metrics.coreHours * 3600).toBeCloseTo(400);
  expect(metrics.lostCoreHours * 3600).toBeCloseTo(200);
});

it('counts a success as lost if its task is cancelled before it is heard of, or after a lost kill', () => {
  const lostSeconds = (cancelAt, type) =>
    resultOf({
      cluster: workers(2),
      workload: listed({ id: 'a', duration: '4s', cancelAt }, { id: 'b', duration: '1h' }),
      faults: [{ kind: 'drop', type, nth: 1 }],
    }).metrics.lostCoreHours * 3600;
  expect(lostSeconds('5s', 'result')).toBeCloseTo(4);
  expect(lostSeconds('3.5s', 'kill')).toBeCloseTo(4);
});

it('shows attempts only when a task had several', () => {
  const showsAttempts = (workload, faults = []) =>
    runReport(resultOf({ cluster: workers(2), workload, faults }), []).some((line) => line.includes('Attempts'));
  expect(showsAttempts([{ computations: { steps: [{ duration: 5 }] } }])).toBe(false);
  expect(showsAttempts(listed({ id: 'a', duration: 5 }), [{ kind: 'crash', worker: 'node0', at: 1 }])).toBe(true);
});
