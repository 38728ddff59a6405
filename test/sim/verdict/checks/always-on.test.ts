import { expect, test } from 'vitest';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

const resultOf = (document, seams) => run(document, { keepRecords: false, seams }).result;
const rulesOf = (document, seams) => resultOf(document, seams).findings.map(({ details }) => details.rule);
const without = (kind) => wrapping({ outputs: (outputs) => outputs.filter((output) => output.kind !== kind) });

test('an attempt that starts twice is caught in a run with no fault', () => {
  const twice = (output) => (output.kind === 'start-process' ? [output, output] : [output]);
  const worker = wrapping({ outputs: (outputs) => outputs.flatMap(twice) });
  const document = { cluster: workers(2, 4), workload: [{ bag: { count: 2, duration: 1, at: 2 } }] };
  expect(rulesOf(document, { worker })).toContain('started-twice');
});

test('an overfull disk is caught on a worker that a fault once touched', () => {
  const roomy = (input) =>
    input.kind === 'heartbeat' ? { ...input, capacity: { ...input.capacity, diskBytes: 9e9 } } : input;
  const document = {
    cluster: workers(1, 1, { disk: '1GB' }),
    workload: [
      { bag: { name: 'm', count: 3, duration: 1, at: 5, output: { size: '600MB' } } },
      ...listed({ id: 'r', duration: 1, after: ['m'], at: 5 }),
    ],
    faults: [{ kind: 'pause', worker: 'node0', at: 1, for: 1 }],
  };
  expect(rulesOf(document, { manager: wrapping({ input: roomy }) })).toContain('overcommitted');
});

test('but not if the order to make room was lost', () => {
  const link = (id, inputs) => ({ id, duration: 1, inputs, outputs: [{ name: id.toUpperCase(), size: '400MB' }] });
  const workload = listed(link('a', []), link('b', ['A']), link('c', ['B']));
  const faults = [{ kind: 'drop', type: 'evict', nth: 1 }];
  expect(resultOf({ cluster: workers(1, 1, { disk: '1GB' }), workload, faults }).expectation.problems).toEqual([]);
});

test('a retried task that outlives its cancel is caught, though another worker was once paused', () => {
  const document = {
    cluster: workers(3),
    workload: listed({ id: 'a', duration: '1d', cancelAt: 100 }),
    faults: [
      { kind: 'crash', worker: 'node0', at: 5 },
      { kind: 'pause', worker: 'node2', at: 1, for: 1 },
    ],
  };
  expect([rulesOf(document), rulesOf(document, { manager: without('kill') })]).toEqual([[], ['ran-after-cancel']]);
});

test('an ignored cancel is caught where the manager has costs', () => {
  const document = {
    cluster: workers(1),
    costs: { perInput: '1ms' },
    workload: listed({ id: 'a', duration: 60, cancelAt: 5 }),
  };
  const manager = wrapping({ input: (input) => (input.kind === 'cancel' ? undefined : input) });
  expect([rulesOf(document), rulesOf(document, { manager })]).toEqual([[], ['ran-after-cancel']]);
});

const narrowStream = { bag: { name: 'n', count: 3000, duration: { uniform: [5, 15] }, arrivals: { every: 2 } } };
const wide = { id: 'wide', cores: 4, duration: 1 };

test.each([
  ['after a failed attempt', { cluster: workers(1, 4), workload: [...listed({ ...wide, fails: 1 }), narrowStream] }],
  [
    'after a wait for its worker',
    {
      cluster: { workers: [{ cores: 2 }, { name: 'late', cores: 4, joinAt: 30 }] },
      workload: [
        { bag: { ...narrowStream.bag, priority: 1, arrivals: { every: 1 } } },
        ...listed({ ...wide, at: 20, fails: 1 }),
      ],
    },
  ],
])('a task starves %s', (_, document) => {
  const { findings } = resultOf({ ...document, limits: { time: '1h' } });
  expect(findings[0]).toMatchObject({ kind: 'starvation', tasks: ['wide'] });
});

test('a task that rests in a long backoff does not starve', () => {
  const workload = [...listed({ ...wide, fails: 1 }), narrowStream];
  const scheduler = { retry: { backoff: '2h', maxBackoff: '2h' } };
  expect(resultOf({ cluster: workers(1, 4), scheduler, workload, limits: { time: '1h' } }).verdict).toBe(
    'inconclusive',
  );
});
