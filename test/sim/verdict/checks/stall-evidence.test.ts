import { expect, test } from 'vitest';
import { workers } from '../../../support/runs.js';
import { kill, move, play, send, wake } from './scripts.js';

const evidenceOf = (...given) => play(...given).findings[0].evidence.join('\n');
const cluster = { workers: [{ cores: 4 }, { name: 'gpu', cores: 4, gpus: 1, memory: '8GB' }] };

test('a stall names a free worker that suits the task', () => {
  const evidence = evidenceOf([{ id: 'a', duration: 1, gpus: 1, memory: '2GB' }], {}, { cluster });
  expect(evidence).toContain('could go to gpu0: gpu0 has 4 cores and 8 GB of memory and 1 GPU free');
});

test('and the resource that went to a failed attempt and was never used again', () => {
  const tasks = [
    { id: 'a', duration: 1, gpus: 1, fails: 1 },
    { id: 'b', duration: 1 },
  ];
  const script = {
    'submit a': [send('a', 'gpu0', 1)],
    'result 1': [move('a', 'READY', 'task-failed'), send('b', 'gpu0', 2)],
  };
  expect(evidenceOf(tasks, script, { cluster })).toContain('An attempt of a held 1 GPU there');
});

test('or the memory that the scheduler counts as taken by a task with no process', () => {
  const tasks = ['a', 'b'].map((id) => ({ id, duration: 1, memory: '6GB', gpus: id === 'b' ? 1 : 0 }));
  const evidence = evidenceOf(tasks, { 'submit a': [send('a', 'gpu0', 1)], 'result 1': [] }, { cluster });
  expect(evidence).toContain('counts 6 GB of memory on gpu0 as taken by a');
});

test('it counts no cores that are cut off', () => {
  const faults = [{ kind: 'cut', link: 'gpu0', at: 0 }];
  expect(evidenceOf([{ id: 'a', duration: 1 }], {}, { cluster, faults })).toContain(' 4 cores are idle');
});

test('it knows that a backoff has ended', () => {
  const script = { 'submit a': [{ kind: 'held', task: 'a', reason: 'backoff', untilUs: 5e6 }, wake(5)] };
  expect(evidenceOf([{ id: 'a', duration: 1 }], script)).toContain('READY (its hold for backoff ended at 5 s)');
});

test('it does not count a task that waits for retrieval as hung in RUNNING', () => {
  const script = { 'submit a': [send('a', 'node0', 1)], 'result 1': [move('a', 'WAITING_RETRIEVAL')] };
  expect(play([{ id: 'a', duration: 1 }], script).findings).toMatchObject([
    { details: { hung: [], state: 'WAITING_RETRIEVAL' } },
  ]);
});

test('it claims no belief about replicas of a scheduler that reports none', () => {
  const tasks = [
    { id: 'a', duration: 1, outputs: [{ name: 'f', size: 1 }] },
    { id: 'b', duration: 1, inputs: ['f'] },
  ];
  const script = { 'submit a': [send('a', 'node0', 1), wake(2)], 'timer 2s': [send('b', 'node1', 2)] };
  const evidence = evidenceOf(tasks, script);
  expect(evidence).toContain('f is only on node0.');
  expect(evidence).not.toContain('believes that f');
});

test.each([
  [[], [], 'no fault kept'],
  [[kill('a', 'node0', 1)], [{ kind: 'drop', type: 'kill' }], 'a fault lost or held up'],
])('a process that outlives its cancel is put down to a fault only if there was one', (kills, faults, words) => {
  const script = {
    'submit a': [send('a', 'node0', 1)],
    'cancel a': [...kills, move('a', 'CANCELLED')],
    'result 1': [],
  };
  const tasks = [{ id: 'a', duration: 500, cancelAt: 5 }];
  expect(evidenceOf(tasks, script, { cluster: workers(1), faults })).toContain(words);
});

test('it tells a retry that never started from the process before it', () => {
  const script = { 'submit a': [send('a', 'node0', 1)], 'result 1': [move('a', 'READY'), send('a', 'node0', 2)] };
  const faults = [{ kind: 'drop', type: 'dispatch', nth: 2 }];
  const tasks = [{ id: 'a', duration: 1, fails: 1 }];
  expect(evidenceOf(tasks, script, { faults })).toContain('in truth this attempt has not started');
  expect(evidenceOf(tasks, { ...script, 'result 1': [] })).toContain('in truth its process has ended');
});
