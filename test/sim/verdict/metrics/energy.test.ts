import { expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';

const WATTS = { idleWatts: 100, busyWatts: 500 };
const kwhOf = (document) => run(document).result.metrics.energyKwh;
const HALF = { id: 'half', duration: '2h', cores: 2 };

test.each([
  ['an idle worker beside a half-used one', { cluster: workers(2, 4, WATTS), workload: listed(HALF) }, 2 * (0.1 + 0.3)],
  [
    'a worker with all its GPUs and few cores in use',
    { cluster: workers(1, 8, { ...WATTS, gpus: 2 }), workload: listed({ ...HALF, gpus: 2 }) },
    2 * 0.5,
  ],
  [
    'a task that spans two workers',
    { cluster: workers(2, 4, WATTS), workload: listed({ ...HALF, cores: 6, workers: 'any' }) },
    2 * (0.5 + 0.3),
  ],
  [
    'two tasks in turn',
    { cluster: workers(1, 4, WATTS), workload: listed(HALF, { ...HALF, id: 'b', after: 'half' }) },
    4 * 0.3,
  ],
  ['a warm-up', { cluster: workers(1, 4, WATTS), workload: listed(HALF), warmUp: '90min' }, 0.5 * 0.3],
  [
    'an idle worker that is down for an hour',
    {
      cluster: workers(2, 4, WATTS),
      workload: listed(HALF),
      faults: [{ kind: 'crash', worker: 'node1', at: '30min', for: '1h' }],
    },
    2 * 0.3 + 0.1,
  ],
  [
    'a busy worker that crashes and returns',
    {
      cluster: workers(1, 4, WATTS),
      workload: listed(HALF),
      scheduler: { retry: { backoff: 0 } },
      faults: [{ kind: 'crash', worker: 'node0', at: '1h', for: '1h' }],
    },
    3 * 0.3,
  ],
  ['workers with no watts', { cluster: workers(1, 4), workload: listed(HALF) }, 0],
])('the energy of %s', (_, document, kwh) => {
  expect(kwhOf(document)).toBeCloseTo(kwh, 3);
});
