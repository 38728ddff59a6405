import { expect, test } from 'vitest';
import { workers } from '../../../support/runs.js';
import { causes, done, kill, move, play, send, wake } from './scripts.js';

const fetch = (worker, transfer) => ({ kind: 'fetch', worker, transfer, file: 'given' });
const withInput = (task) => ({
  workload: [{ files: [{ name: 'given', size: 1 }] }, { tasks: [{ id: 'a', inputs: 'given', ...task }] }],
});
const ranks = (first) => [send('a', 'node0', first, { rank: 0 }), send('a', 'node1', first + 1, { rank: 1 })];

test.for([
  ['lost', [{ kind: 'drop', type: 'fetch', nth: 1 }], []],
  ['not lost', [], ['needless-kill']],
])('ranks are killed and sent again after an earlier fetch that was %s', ([, faults, expected]) => {
  const script = {
    'submit a': [fetch('node0', 1), wake(5)],
    'timer 5s': [{ ...ranks(1)[0], promised: ['given'] }, ranks(1)[1], wake(40)],
    'timer 40s': [kill('a', 'node0', 1), kill('a', 'node1', 2), move('a', 'READY'), fetch('node0', 2), ...ranks(3)],
    'result 3': [wake(200)],
    'result 4': [],
    'timer 200s': [done('a')],
  };
  expect(causes(play([], script, { ...withInput({ duration: 100, workers: 2 }), faults }))).toEqual(expected);
});

test.for([
  ['waits for its fetch to time out', [{ kind: 'drop', type: 'download', nth: 1 }], []],
  ['has its file', [], ['idle-resources']],
])('a scheduler that fetches first, and is idle while it %s', ([, faults, expected]) => {
  const script = {
    'submit a': [fetch('node0', 1), wake(125)],
    'timer 125s': [fetch('node0', 2), send('a', 'node0', 1)],
  };
  const settings = { scheduler: { transfers: { connectTimeout: '2min' } }, policy: { maxIdleUs: 1e6 } };
  expect(causes(play([], script, { ...withInput({ duration: 1 }), ...settings, faults }))).toEqual(expected);
});

test("what one rank wrote is no way forward when the task's other workers are gone", () => {
  const tasks = [
    { id: 'a', duration: 10, workers: 2, outputs: [{ name: 'out', size: 1 }] },
    { id: 'b', duration: 1, inputs: 'out' },
  ];
  const script = {
    'submit a': ranks(1),
    'result 1': [],
    'result 2': [done('a'), wake(30)],
    'timer 30s': [
      { kind: 'evict', worker: 'node0', file: 'out' },
      { kind: 'recompute', file: 'out', task: 'again' },
      ...ranks(3).map((rank) => ({ ...rank, task: 'again' })),
    ],
    'result 3': [move('again', 'FAILED', 'worker-lost')],
  };
  const faults = [{ kind: 'crash', worker: 'node1', at: 35 }];
  expect(play(tasks, script, { cluster: workers(2), faults }).verdict).toBe('blocked');
});
