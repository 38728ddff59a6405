import { expect, test } from 'vitest';
import { examine } from '../../../../sim/experiments/explore/examine.js';
import { withPart } from '../../../support/schedulers.js';

const TRIES = 5;
const EVERY_US = 20e6;

/** Tries on a beat of 20 s, with these outputs, and then gives the task up. */
function causesAfterTries(outputsOf, { task = {}, faults }) {
  const scheduler = () => {
    let tries = 0;
    return {
      step({ kind, nowUs }) {
        if (kind !== 'submit' && kind !== 'timer') {
          return [];
        }
        return tries < TRIES
          ? [...outputsOf(++tries), { kind: 'set-timer', timer: 'next', atUs: nowUs + EVERY_US }]
          : [{ kind: 'move', task: 'a', to: 'FAILED' }];
      },
    };
  };
  const workload = [{ files: [{ name: 'given', size: 1 }] }, { tasks: [{ id: 'a', duration: 30, ...task }] }];
  const scenario = withPart({ cluster: { workers: [{}] }, workload, faults }, scheduler);
  const { failures } = examine(scenario, (simulation) => simulation.result(), { hasWitness: true });
  return failures.map(({ cause }) => cause.replace(/,.*/, ''));
}

const dispatching = (attempt) => [
  ...(attempt > 1 ? [{ kind: 'kill', task: 'a', worker: 'node0', attempt: attempt - 1 }] : []),
  ...(attempt > 1 ? [{ kind: 'move', task: 'a', to: 'READY', reason: 'unanswered' }] : []),
  { kind: 'dispatch', task: 'a', worker: 'node0', attempt },
];

test.for([
  ['the refusal of an attempt that was given up', [{ kind: 'reorder', type: 'dispatch', nth: 1, count: 5, by: 39.9 }]],
  ['a crash', [19.5, 39.5, 59.5, 79.5, 99.5].map((at) => ({ kind: 'crash', worker: 'node0', at, for: 0.1 }))],
])('a try soon after %s is a fair one', ([, faults]) => {
  expect(causesAfterTries(dispatching, { faults })).not.toContain('tasks-failed: needlessly');
});

test.for([
  [5, false],
  [1, true],
])('with %d of its fetches lost, a task that was never sent has failed needlessly: %s', ([count, isNeedless]) => {
  const fetching = (transfer) => [{ kind: 'fetch', worker: 'node0', transfer, file: 'given' }];
  const faults = [{ kind: 'drop', type: 'fetch', nth: 1, count }];
  const causes = causesAfterTries(fetching, { task: { inputs: 'given' }, faults });
  expect(causes.includes('tasks-failed: needlessly')).toBe(isNeedless);
});
