import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';
import { causes, done, kill, move, play, send, wake } from './scripts.js';

describe('a returned output', () => {
  const tasks = [{ id: 'a', duration: 1, outputs: [{ name: 'f', size: '100MB', returned: true }] }];
  const cluster = { ...workers(1), network: { bandwidth: '100MB/s' } };
  const upload = { kind: 'upload', worker: 'node0', transfer: 1, file: 'f' };
  const script = { 'submit a': [send('a', 'node0', 1)], 'result 1': [upload], 'upload-ended f': [done('a')] };

  test('must have arrived when its task is done', () => {
    const early = { ...script, 'result 1': [upload, done('a')] };
    expect(causes(play(tasks, early, { cluster }))).toEqual(['output-not-returned']);
    expect(causes(play(tasks, script, { cluster }))).toEqual([]);
  });

  test('that is on its way does not outweigh a cancel', () => {
    const cancelled = [{ ...tasks[0], cancelAt: '1.5s' }];
    expect(causes(play(cancelled, script, { cluster }))).toEqual(['cancel-ignored']);
    expect(causes(run({ cluster, workload: listed(...cancelled) }).result)).toEqual([]);
  });
});

test.each([
  ['both its workers', { workers: 2 }, [send('a', 'node0', 1), send('a', 'node1', 2, { rank: 1 })], []],
  ['one of two workers', { workers: 2 }, [send('a', 'node0', 2)], ['ranks-missing']],
  ['one worker twice', { workers: 2 }, [send('a', 'node0', 1), send('a', 'node0', 2, { rank: 1 })], ['ranks-missing']],
  ['all its cores at once', { workers: 'any', cores: 2 }, [send('a', 'node0', 2)], []],
  ['too few cores', { workers: 'any', cores: 3 }, [send('a', 'node0', 2, { cores: 2 })], ['ranks-missing']],
])('a task that is done after running on %s', (_, keys, dispatches, found) => {
  const script = { 'submit a': dispatches, 'result 1': [] };
  expect(causes(play([{ id: 'a', duration: 1, ...keys }], script, { cluster: workers(2, 2) }))).toEqual(found);
});

describe('a throttle', () => {
  const workload = [{ bag: { name: 't', count: 2, duration: 100, throttle: 1 } }];
  const first = send('t-0', 'node0', 1);

  test('holds', () => {
    const together = { 'submit t-0,t-1': [first, send('t-1', 'node1', 2)] };
    const inTurn = { 'submit t-0,t-1': [first], 'result 1': [done('t-0'), send('t-1', 'node1', 2)] };
    expect(causes(play([], together, { workload }))).toEqual(['throttle-exceeded']);
    expect(causes(play([], inTurn, { workload }))).toEqual([]);
  });

  test('does not count a process that is out of reach', () => {
    const faults = [{ kind: 'cut', link: 'node0', at: 1, for: 500 }];
    expect(causes(run({ cluster: workers(2), workload, faults }).result)).toEqual([]);
  });
});

test.each([
  ['afterEnd', ['false-dependency-failure', 'tasks-failed']],
  ['after', []],
])('a task that is failed with the one that it follows by %s', (link, found) => {
  const tasks = [
    { id: 'a', duration: 1, fails: true },
    { id: 'b', duration: 1, [link]: ['a'] },
  ];
  const ends = [move('b', 'FAILED', 'dependency-failed'), move('a', 'FAILED', 'task-failed')];
  expect(causes(play(tasks, { 'submit a': [send('a', 'node0', 1)], 'result 1': ends }))).toEqual(found);
});

describe('priority order', () => {
  const tasks = (high) => [
    { id: 'low', duration: 1 },
    { id: 'high', duration: 1, priority: 5, ...high },
  ];
  const script = {
    'submit low': [wake(1)],
    'timer 1s': [send('low', 'node0', 1)],
    'result 1': [done('low'), send('high', 'node0', 2)],
  };
  const promised = { cluster: workers(1, 2), policy: { priorityOrder: true } };

  test('holds only where it is promised', () => {
    expect(causes(play(tasks({}), script, promised))).toEqual(['priority-inverted']);
    expect(causes(play(tasks({}), script))).toEqual([]);
  });

  test('lets a task pass one that needs more, or that is held', () => {
    const held = { ...script, 'submit high': [{ kind: 'held', task: 'high', reason: 'backoff', untilUs: 2e6 }] };
    expect(causes(play(tasks({ cores: 2 }), script, promised))).toEqual([]);
    expect(causes(play(tasks({}), held, promised))).toEqual([]);
  });
});

describe('a second success', () => {
  const tasks = [{ id: 'a', duration: 10 }];
  const again = (more) => ({
    'submit a': [send('a', 'node0', 1), wake(5)],
    'timer 5s': [send('a', 'node1', 2, more)],
    'result 1': [],
  });

  test('breaks a rule if nothing accounts for it', () => {
    const result = play(tasks, again({}));
    expect(result.findings).toMatchObject([{ details: { rule: 'succeeded-twice', workers: ['node0', 'node1'] } }]);
  });

  test('is allowed after a loss, a kill by policy, or as a speculative copy', () => {
    const faults = [{ kind: 'cut', link: 'node0', at: 2, for: 1 }];
    const preempt = { ...again({}), 'timer 5s': [kill('a', 'node0', 1), send('a', 'node1', 2)] };
    expect(causes(play(tasks, again({}), { faults }))).toEqual([]);
    expect(causes(play(tasks, preempt, { policy: { preempts: true } }))).toEqual([]);
    expect(causes(play(tasks, again({ speculative: true })))).toEqual([]);
  });
});

test.each([
  [{ priorityOrdr: true }, /Did you mean "priorityOrder"/],
  [{ maxIdleUs: '10s' }, /"maxIdleUs", which must be/],
  ['fifo', /must be an object/],
])('the policy %j is refused', (policy, message) => {
  expect(() => play([{ id: 'a', duration: 1 }], {}, { policy })).toThrow(message);
});
