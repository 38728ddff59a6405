import { expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';

const COSTS = { perInput: '200us', steps: { dispatch: '1ms', transfer: '1ms', placement: '1us', submit: '50us' } };

const longChain = Array.from({ length: 3000 }, (_, step) => ({
  id: `link${step}`,
  duration: 60,
  after: [step === 0 ? 'wide' : `link${step - 1}`],
}));

function phases(count, bagOf) {
  const after = (phase) => (phase === 0 ? [] : [`phase${phase - 1}`]);
  return Array.from({ length: count }, (_, phase) => ({
    bag: { name: `phase${phase}`, after: after(phase), ...bagOf(phase) },
  }));
}

const HEALTHY = {
  'a month-long task': listed({ id: 'a', duration: '30d' }, { id: 'b', duration: 1, after: ['a'] }),
  'a year of silence': listed({ id: 'a', duration: 1 }, { id: 'b', duration: 1, at: '365d' }),
  '200,000 zero-length tasks at one instant': [{ bag: { count: 200_000, duration: 0 } }],
  'short tasks followed by long ones': phases(2, (phase) => ({ count: 3000, duration: ['1ms', '1h'][phase] })),
  'long tasks followed by short ones': phases(2, (phase) => ({ count: 3000, duration: ['1h', '1ms'][phase] })),
  'a wide phase followed by a long chain': [
    { bag: { name: 'wide', count: 3000, duration: 1 } },
    ...listed(...longChain),
  ],
  'the thinning tail of a reduction': [{ reduction: { leaves: 2048, duration: 1, outputSize: '10MB' } }],
  'tasks that span ever more workers': phases(8, (phase) => ({ count: 300, duration: '1ms', workers: phase + 1 })),
  'tasks that read ever more files': phases(6, (phase) => ({
    count: 40 * (phase + 1),
    duration: '1ms',
    output: { size: '1kB' },
    inputs: phase === 0 ? [] : [`phase${phase - 1}`],
  })),
};

test.each(Object.keys(HEALTHY).flatMap((name) => [false, true].map((hasCosts) => [name, hasCosts])))(
  'no finding on %s (with costs: %s)',
  (name, hasCosts) => {
    const document = { cluster: workers(8, 4), workload: HEALTHY[name], ...(hasCosts ? { costs: COSTS } : {}) };
    const { result } = run(document, { keepRecords: false });
    expect(result.findings).toEqual([]);
    expect(result.tasks.done).toBe(result.tasks.total);
  },
);

test('no finding on a backoff of a week', () => {
  const { result } = run({
    cluster: workers(1),
    scheduler: { retry: { backoff: '7d', maxBackoff: '7d' } },
    workload: listed({ id: 'a', duration: 1, fails: 2 }),
  });
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 1 } });
});

const manyRetries = {
  cluster: workers(1),
  scheduler: { retry: { maxFailures: 5000 } },
  workload: listed({ id: 'a', duration: 1, fails: true }),
};

test('retries that count down are no livelock, however many', () => {
  expect(run(manyRetries).result).toMatchObject({ verdict: 'ok', tasks: { failed: 1 }, metrics: { attempts: 5001 } });
});

test('nor are they when a limit cuts them short', () => {
  expect(run({ ...manyRetries, limits: { time: '5h' } }).result.verdict).toBe('inconclusive');
});
