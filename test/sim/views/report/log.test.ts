import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Ending, waitEndUs } from '../../../../sim/views/charts/timeline-data.js';
import { readRuns } from '../../../../sim/views/report/node/read-run.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { saveRun } from './support.js';

test('an attempt that a log shows lost with its worker is not drawn as waiting to start', async () => {
  const cwd = scratchFolder();
  await saveRun(join(cwd, 'run'), {
    version: 1,
    cluster: { workers: [{ count: 2, cores: 1 }] },
    workload: [{ bag: { count: 2, duration: '10s' } }],
    faults: [{ kind: 'crash', worker: 'node0', at: '4s' }],
  });
  clustersim(['export', 'run', '--format', 'taskvine', '--out', 'transactions'], { cwd });
  clustersim(['analyze', 'transactions', '--out', 'log'], { cwd });
  const { attempts } = readRuns([join(cwd, 'log')], () => {})[0].data.timeline;
  const lost = attempts.filter(({ ending }) => ending === Ending.Killed);
  expect(lost.map((attempt) => attempt.endUs - waitEndUs(attempt))).toEqual([4_000_000]);
});
