import { expect, test } from 'vitest';
import { newManifest } from '../../../../sim/experiments/sweep/manifest.js';
import { reportOf } from '../../../../sim/experiments/sweep/node/outputs.js';
import { sweepReportLines } from '../../../../sim/experiments/sweep/report-lines.js';
import { WHOLE } from '../../../../sim/experiments/sweep/shard.js';
import { metricFigure } from '../../../../sim/views/charts/sweep/chart.js';
import { rowsOnThisThread, sweepOf } from '../../../support/sweep.js';

test('a warm-up that leaves no task gives no wait, not a wait of 0', () => {
  const sweep = sweepOf(['warmUp=0,1h']);
  const rows = rowsOnThisThread(sweep);
  const metrics = ['meanWaitSeconds', 'p95BoundedSlowdown', 'tasksDone'];
  const report = reportOf(newManifest(sweep, { metrics, baseline: null }, WHOLE), (run) => rows[run], metrics);
  expect(report.points.map((point) => point.metrics)).toMatchObject([
    { meanWaitSeconds: { n: 3 }, p95BoundedSlowdown: { n: 3 } },
    { meanWaitSeconds: null, p95BoundedSlowdown: null, tasksDone: { mean: 20 } },
  ]);
  expect(sweepReportLines(report).join(' ')).toContain('Warning: In 3 runs, no task');
});

test("a chart cuts a wait's interval off at zero, and the report does not", () => {
  const sweep = sweepOf(['cluster.workers.0.count=9'], { last: 2 });
  const rows = rowsOnThisThread(sweep);
  const metrics = ['meanWaitSeconds'];
  const report = reportOf(newManifest(sweep, { metrics, baseline: null }, WHOLE), (run) => rows[run], metrics);
  const { low, high } = report.points[0].metrics.meanWaitSeconds;
  expect(low).toBeLessThan(0);
  expect(metricFigure({ report, names: new Map() }, 'meanWaitSeconds').rows).toMatchObject([
    { mean_wait_s_low95: 0, mean_wait_s_high95: high },
  ]);
});
