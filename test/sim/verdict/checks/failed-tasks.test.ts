import { expect, test } from 'vitest';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

const resultOf = (document, seams) => run({ cluster: workers(2), ...document }, { keepRecords: false, seams }).result;
const output = [{ name: 'o', size: 1 }];
const studyWith = (step) => [{ computations: { name: 'study', steps: [step, { count: 2, duration: 5 }] } }];
const NO_RETRIES = { retry: { maxFailures: 0, maxSetbacks: 0 } };

test.each([
  ['a limit below the duration', 100, [{ bag: { count: 100, duration: '10min', limit: '1min' } }]],
  ['a task that always fails', 1, listed({ id: 'a', duration: 1, fails: true })],
  ['one more failure than there are retries', 1, listed({ id: 'a', duration: 1, fails: 4 })],
  ['as many failures as there are retries', 0, listed({ id: 'a', duration: 1, fails: 3 })],
  [
    'descendants through after and files, listed first',
    3,
    listed(
      { id: 'c', duration: 1, inputs: ['o'] },
      { id: 'b', duration: 1, after: ['a'], outputs: output },
      { id: 'a', duration: 1, fails: true },
    ),
  ],
  [
    'descendants of a cancelled task',
    2,
    listed(
      { id: 'a', duration: 9, cancelAt: 1, outputs: output },
      { id: 'b', duration: 1, inputs: ['o'] },
      { id: 'c', duration: 1, after: ['b'] },
    ),
  ],
  [
    'a handler of a failure that never comes',
    2,
    listed(
      { id: 'a', duration: 1 },
      { id: 'b', duration: 1, afterFailure: ['a'] },
      { id: 'c', duration: 1, after: 'b' },
    ),
  ],
  ['a computation with a job that always fails', 4, studyWith({ duration: 5, fails: true })],
  ['a computation with a job over its limit', 4, studyWith({ duration: 5, limit: 1 })],
])('the workload asks for it: %s', (_, failed, workload) => {
  expect(resultOf({ workload })).toMatchObject({ verdict: 'ok', tasks: { failed } });
});

test.each([
  ['5GB', 'tasks-failed'],
  ['10GB', 'tasks-failed'],
  ['100GB', 'ok'],
])('intermediate files on disks of %s give %s', (disk, verdict) => {
  const workload = [
    { bag: { name: 'm', count: 100, duration: 10, output: { size: '1GB' } } },
    { bag: { name: 'r', count: 100, duration: 10, inputEach: 'm', output: { size: '1MB' } } },
  ];
  expect(resultOf({ cluster: workers(2, 4, { disk }), workload }).verdict).toBe(verdict);
});

test('a limit that only a slow worker overruns is a finding, with the dependents but not the expected failures', () => {
  const workload = listed(
    { id: 'b', duration: 1, after: ['a'] },
    { id: 'a', duration: 10, limit: 10 },
    { id: 'x', duration: 1, fails: true },
  );
  expect(resultOf({ cluster: workers(1, 1, { speed: 0.5 }), workload }).findings).toMatchObject([
    {
      kind: 'tasks-failed',
      tasks: ['a', 'b'],
      details: { count: 2, reasons: { 'time-limit': 1, 'dependency-failed': 1 } },
    },
  ]);
});

test('a fault that takes the retries that `fails` had left is a finding', () => {
  const workload = listed({ id: 'a', duration: 5, fails: 3 });
  expect(resultOf({ workload, faults: [{ kind: 'fail-tasks', worker: 'all', at: 0 }] }).verdict).toBe('tasks-failed');
});

test('an expected failure does not excuse a task that only waits for its end', () => {
  const workload = listed({ id: 'a', duration: 9, limit: 1 }, { id: 'b', duration: 9, afterEnd: ['a'] });
  const faults = [{ kind: 'crash', worker: 'all', at: 5, for: 1 }];
  expect(resultOf({ workload, faults, scheduler: NO_RETRIES }).findings).toMatchObject([{ tasks: ['b'] }]);
});

test('a computation whose job dies with its node is a finding', () => {
  const faults = [{ kind: 'crash', worker: 'all', at: 3, for: 1 }];
  const [finding] = resultOf({ workload: studyWith({ duration: 5 }), faults, scheduler: NO_RETRIES }).findings;
  expect(finding).toMatchObject({ kind: 'tasks-failed', details: { reasons: { 'worker-lost': 2 } } });
});

test('a scheduler cannot hide a failure by calling it a cancel', () => {
  const hide = (given) => (given.to === TaskState.FAILED ? { ...given, to: TaskState.CANCELLED } : given);
  const manager = wrapping({ outputs: (outputs) => outputs.map(hide) });
  const document = {
    workload: listed({ id: 'a', duration: 5 }),
    faults: [{ kind: 'fail-tasks', worker: 'all', at: 0 }],
  };
  expect(resultOf(document, { manager })).toMatchObject({ verdict: 'tasks-failed', tasks: { cancelled: 1 } });
});

test('it ranks above blocked', () => {
  const workload = listed({ id: 'a', duration: 9 }, { id: 'b', duration: 9, at: 5 });
  const { findings } = resultOf({ workload, faults: [{ kind: 'crash', worker: 'all', at: 1 }], scheduler: NO_RETRIES });
  expect(findings.map(({ kind }) => kind)).toEqual(['tasks-failed', 'blocked']);
});
