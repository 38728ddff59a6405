import { expect, test } from 'vitest';
import { listed, observe, workers } from '../../support/runs.js';
import { withPart } from '../../support/schedulers.js';
import { done, send, wake } from '../verdict/checks/scripts.js';

/** The copy starts at 4 s and is never killed. The task is counted done at 100 s, long after both have succeeded. */
function runWithCopy(document) {
  const script = {
    submit: [send('a', 'node0', 1), wake(4), wake(100)],
    '4s': [send('a', 'node1', 2, { speculative: true })],
    '100s': [done('a')],
  };
  const data = { cluster: workers(2), workload: listed({ id: 'a', duration: 30 }), ...document };
  return observe(withPart(data, () => ({ step: (input) => script[input.timer ?? input.kind] ?? [] })));
}

test.for([
  ['the original', {}, { worker: 'node0', start: 0, lostSeconds: 30 }],
  [
    'the copy',
    { cluster: { workers: [{ count: 1, speed: 0.5 }, { count: 1 }] } },
    { worker: 'node1', start: 4, lostSeconds: 60 },
  ],
  [
    'the original, by a heartbeat,',
    { faults: [{ kind: 'drop', type: 'result' }] },
    { worker: 'node0', start: 0, lostSeconds: 30 },
  ],
])('when %s is first heard to succeed, it is the attempt that got the task done', ([, document, expected]) => {
  const { task, records, result } = runWithCopy(document);
  expect(records('move', { to: 'DONE' })).toMatchObject([{ worker: expected.worker }]);
  expect(task('a')).toMatchObject({ worker: expected.worker, start: expect.closeTo(expected.start, 1) });
  expect(result.metrics.lostCoreHours * 3600).toBeCloseTo(expected.lostSeconds, 1);
});
