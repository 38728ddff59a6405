import { expect, test } from 'vitest';
import { failedRow } from '../../../../sim/experiments/sweep/row.js';
import { studentQuantile } from '../../../../sim/experiments/sweep/statistics.js';
import { summarize } from '../../../../sim/experiments/sweep/summary.js';
import { rowsOnThisThread, sweepOf } from '../../../support/sweep.js';

test.each([
  [1, 12.706205],
  [2, 4.302653],
  [3, 3.182446],
  [4, 2.776445],
  [9, 2.262157],
  [29, 2.04523],
  [100, 1.983972],
  [1000, 1.962339],
  [10_000, 1.960201],
])("Student's t for %d degrees of freedom is the tables' %d", (degrees, quantile) => {
  expect(studentQuantile(degrees)).toBeCloseTo(quantile, 5);
});

test('differences are paired by seed, and a run with no figure leaves its pair out', () => {
  const sweep = {
    axes: [{ path: 'p', values: ['new', 'old'] }],
    seeds: { first: 1, last: 4 },
    metrics: ['m'],
    scenario: {},
    changes: [],
  };
  const figures = [11, 102, 1003, 7, 10, 100, 1000, undefined];
  const rowOf = (run) => (run === 7 ? failedRow(run, 'timeout', '') : { run, verdict: 'ok', figures: [figures[run]] });
  const [changed, baseline] = summarize(sweep, { axis: 0, value: 1 }, rowOf);
  const reach = 4.302653 / Math.sqrt(3);
  const [low, high] = [2 - reach, 2 + reach].map((end) => expect.closeTo(end, 5));
  expect(changed.differences.m).toEqual({ n: 3, mean: 2, sd: 1, low, high, min: 1, max: 3 });
  expect(changed.metrics.m).toMatchObject({ n: 4, mean: 280.75 });
  expect(baseline).toMatchObject({ verdicts: { ok: 3, timeout: 1 }, metrics: { m: { n: 3 } }, differences: null });
});

const SWEEPS = Number(process.env.CLUSTERSIM_SWEEPS ?? 30);

test("intervals cover Erlang C's mean wait in about 95% of sweeps", { timeout: 3_600_000 }, ({ annotate }) => {
  // With two servers at a load of 1/2, a third of the tasks wait, for 1 s on average.
  const trueWaitSeconds = 1 / 3;
  const bag = { count: 1000, arrivals: { poisson: '1/s' }, duration: { exponential: '1s' } };
  const document = { cluster: { workers: [{ count: 1, cores: 2 }] }, workload: [{ bag }], warmUp: '30s' };
  let covered = 0;
  for (let repeat = 0; repeat < SWEEPS; repeat++) {
    const sweep = sweepOf([], { document, first: 10 * repeat + 1, last: 10 * repeat + 10 });
    const rows = rowsOnThisThread(sweep);
    const [{ metrics }] = summarize(sweep, null, (run) => rows[run]);
    const { low, high } = metrics.meanWaitSeconds;
    expect(high - low).toBeLessThan(trueWaitSeconds);
    covered += Number(low <= trueWaitSeconds && trueWaitSeconds <= high);
  }
  expect(Math.abs(covered / SWEEPS - 0.95)).toBeLessThan(3 * Math.sqrt((0.95 * 0.05) / SWEEPS));
  return annotate(`${covered} of ${SWEEPS} intervals cover it`);
});
