import { describe, expect, test } from 'vitest';
import { listed, run, workers, wrapping } from '../../../support/runs.js';
import { runRequest } from '../../../support/schedulers.js';
import { causes, done, kill, move, play, send, wake } from './scripts.js';

describe('idle resources', () => {
  const one = [{ id: 'a', duration: 1, cores: 2 }];
  const cluster = workers(2, 2);
  const startAt = (seconds, ...first) => ({
    'submit a': [...first, wake(seconds)],
    [`timer ${seconds}s`]: [send('a', 'node0', 1)],
  });

  test('are waste after a while, with the core time that one task could have used', () => {
    const { findings } = play(one, startAt(600), { cluster });
    expect(findings).toMatchObject([
      { kind: 'waste', tasks: ['a'], details: { label: 'idle-resources', idleSeconds: 600, lostCoreSeconds: 1200 } },
    ]);
    expect(causes(play(one, startAt(100), { cluster }))).toEqual([]);
  });

  test.each([
    ['a hold', [{ kind: 'held', task: 'a', reason: 'backoff', untilUs: 590e6 }], undefined],
    ['exclusions', ['node0', 'node1'].map((worker) => ({ kind: 'worker-belief', worker, belief: 'excluded' })), {}],
    ['a limit', [], { maxIdleUs: 600e6 }],
    ['no limit', [], { maxIdleUs: null }],
  ])('are allowed by %s that the scheduler declares', (_, outputs, policy) => {
    expect(causes(play(one, startAt(600, ...outputs), { cluster, policy }))).toEqual([]);
  });

  test('count from the end of a hold', () => {
    const hold = { kind: 'held', task: 'a', reason: 'backoff', untilUs: 100e6 };
    expect(play(one, startAt(600, hold), { cluster }).findings).toMatchObject([{ details: { idleSeconds: 500 } }]);
  });

  test('may follow a failure for longer, unless the policy says how long', () => {
    const script = {
      'submit a': [send('a', 'node0', 1)],
      'result 1': [move('a', 'READY', 'task-failed'), wake(600)],
      'timer 600s': [send('a', 'node1', 2)],
    };
    const flaky = [{ id: 'a', duration: 1, fails: 1 }];
    expect(causes(play(flaky, script))).toEqual([]);
    expect(causes(play(flaky, script, { policy: { maxIdleUs: 15e6 } }))).toEqual(['idle-resources']);
  });

  test('count for a task whose dependency holds, though it was never reported ready', () => {
    const tasks = [
      { id: 'a', duration: 10 },
      { id: 'b', duration: 1, after: ['a'] },
    ];
    const script = { 'submit a': [send('a', 'node0', 1), wake(600)], 'timer 600s': [send('b', 'node0', 2)] };
    expect(play(tasks, script).findings).toMatchObject([{ tasks: ['b'], details: { label: 'idle-resources' } }]);
  });

  test('are allowed behind a task that does not fit, unless the scheduler promises to pass over it', () => {
    const tasks = [
      { id: 'long', duration: 600 },
      { id: 'wide', duration: 1, cores: 2 },
      { id: 'small', duration: 1 },
    ];
    const script = {
      'submit long': [send('long', 'node0', 1)],
      'result 1': [done('long'), send('wide', 'node0', 2)],
      'result 2': [done('wide'), send('small', 'node0', 3)],
    };
    const found = (policy) => causes(play(tasks, script, { cluster: workers(1, 2), policy }));
    expect(found({})).toEqual([]);
    expect(found({ workConserving: true })).toEqual(['idle-resources']);
  });

  test.each([
    ['core', { cores: 3 }, {}],
    ['GPU', { gpus: 1 }, { gpus: 1 }],
    ['gigabyte', { memoryBytes: 1e9 }, { memory: '1GB' }],
  ])('show a %s that a busy scheduler has lost count of', (_, believed, need) => {
    const document = {
      cluster: workers(1, 4, { gpus: 2, memory: '2GB' }),
      workload: [{ bag: { count: 100, duration: { uniform: [5, 30] }, ...need } }],
    };
    const input = (given) =>
      given.kind === 'heartbeat' ? { ...given, capacity: { ...given.capacity, ...believed } } : given;
    expect(causes(run(document, { seams: { manager: wrapping({ input }) } }).result)).toEqual(['idle-resources']);
    expect(causes(run(document).result)).toEqual([]);
  });

  test('are no finding beside a stall, or for a manager that is busy', () => {
    const busy = { cluster: workers(64), workload: [{ bag: { count: 300, duration: 1 } }] };
    expect(causes(play(one, { 'submit a': [wake(600)] }, { cluster }))).toEqual(['stall']);
    expect(causes(run({ ...busy, costs: { steps: { dispatch: '2s' } } }).result)).toEqual([]);
  });

  test('are judged by the policy in the first answer of a command', () => {
    const answers = (policy) => `
      read -r _; echo '${JSON.stringify({ protocol: 1, policy })}'
      while read -r line; do case $line in
        *'"submit"'*) echo '${JSON.stringify({ outputs: [wake(600)] })}';;
        *'"timer"'*) echo '${JSON.stringify({ outputs: [send('a', 'node0', 1)] })}';;
        *'"kind":"result"'*) echo '${JSON.stringify({ outputs: [done('a')] })}';;
        *) echo '{"outputs":[]}';;
      esac; done`;
    const document = { cluster, workload: listed(...one) };
    const verdictOf = (policy) => runRequest({ schedulerCommand: answers(policy) }, { document }).verdict;
    expect([verdictOf(undefined), verdictOf({ maxIdleUs: null })]).toEqual(['waste', 'ok']);
  });
});

describe('a kill', () => {
  const tasks = [{ id: 'a', duration: 100, cores: 2 }];
  const cluster = workers(2, 2);
  const restart = (reason) => ({
    'submit a': [send('a', 'node0', 1), wake(40)],
    'timer 40s': [kill('a', 'node0', 1), move('a', 'READY', reason), send('a', 'node1', 2)],
  });

  test.each([[[]], [[{ kind: 'delay', type: 'dispatch', nth: 1, by: 0.001 }]]])(
    'of a healthy attempt is waste, with the faults %j',
    (faults) => {
      const { findings } = play(tasks, restart('unanswered'), { cluster, faults });
      expect(findings).toMatchObject([{ details: { label: 'needless-kill', lostCoreSeconds: expect.closeTo(80, 1) } }]);
    },
  );

  test('of an attempt whose dispatch is only a little late is waste, though it loses no core time', () => {
    const script = { 'submit a': [send('a', 'node0', 1), wake(5)], 'timer 5s': restart('unanswered')['timer 40s'] };
    const { findings } = play(tasks, script, {
      cluster,
      faults: [{ kind: 'delay', type: 'dispatch', nth: 1, by: 12 }],
    });
    expect(findings).toMatchObject([{ details: { label: 'needless-kill', lostCoreSeconds: 0 } }]);
  });

  test.each([
    ['was out of reach', { faults: [{ kind: 'cut', link: 'node0', at: 10, for: 5 }] }],
    ['is slow', { faults: [{ kind: 'slow', worker: 'node0', at: 0, factor: 5 }] }],
    ['got the dispatch very late', { faults: [{ kind: 'delay', type: 'dispatch', nth: 1, by: 31 }] }],
  ])('is none on a worker that %s', (_, more) => {
    expect(causes(play(tasks, restart('unanswered'), { cluster, ...more }))).toEqual([]);
  });

  test('is waste though a transfer to its worker has failed, unless the task has files', () => {
    const fetching = { ...restart('input-missing'), 'submit a': [send('a', 'node0', 1), wake(5), wake(40)] };
    const script = { ...fetching, 'timer 5s': [{ kind: 'fetch', worker: 'node0', transfer: 1, file: 'raw' }] };
    const found = (keys) => {
      const workload = [
        { files: [{ name: 'raw', size: '1MB' }] },
        ...listed({ ...tasks[0], ...keys }, { id: 'b', duration: 1, inputs: 'raw', cancelAt: 20 }),
      ];
      const faults = [{ kind: 'drop', type: 'fetch', nth: 1 }];
      return causes(play([], { ...script, 'cancel b': [move('b', 'CANCELLED')] }, { cluster, workload, faults }));
    };
    expect([found({}), found({ outputs: [{ name: 'f', size: 1 }] })]).toEqual([['needless-kill'], []]);
  });

  test('is none of a declared straggler, or past the estimate', () => {
    expect(causes(play(tasks, restart('straggler'), { cluster }))).toEqual([]);
    expect(causes(play([{ ...tasks[0], estimate: 30 }], restart(), { cluster }))).toEqual([]);
  });
});

describe('a second run after a lost result', () => {
  const tasks = [{ id: 'a', duration: 10, cores: 2 }];
  const script = {
    'submit a': [send('a', 'node0', 1), wake(60)],
    'timer 60s': [move('a', 'READY'), send('a', 'node1', 9)],
  };
  const lostResult = { kind: 'drop', type: 'result', nth: 1 };
  const cluster = workers(2, 2);

  test('is waste, since heartbeats repeat the result', () => {
    const { findings } = play(tasks, script, { cluster, faults: [lostResult] });
    expect(findings).toMatchObject([{ details: { label: 'needless-rerun', lostCoreSeconds: 20 } }]);
  });

  test('is none if heartbeats were lost too', () => {
    const faults = [lostResult, { kind: 'drop', type: 'heartbeat', at: 11, for: 25 }];
    expect(causes(play(tasks, script, { cluster, faults }))).toEqual([]);
  });

  test('is none once later results may have taken its place in them', () => {
    const three = ['a', 'b', 'c'].map((id, index) => ({ id, duration: 10, at: 15 * index }));
    const busy = { ...script, 'submit b': [send('b', 'node0', 2)], 'submit c': [send('c', 'node0', 3)] };
    const found = (cores) => causes(play(three, busy, { cluster: workers(2, cores), faults: [lostResult] }));
    expect([found(2), found(3)]).toEqual([[], ['needless-rerun']]);
  });
});

describe('a recomputation', () => {
  const tasks = [
    { id: 'a', duration: 10, outputs: [{ name: 'f', size: '1MB' }] },
    { id: 'b', duration: 1, inputs: ['f'] },
  ];
  const recompute = (task) => ({ kind: 'recompute', file: 'f', task });
  const script = {
    'submit a': [send('a', 'node0', 1), wake(20)],
    'timer 20s': [recompute('again'), send('again', 'node1', 2)],
    'result 2': [done('again'), send('b', 'node1', 9)],
  };
  const evicting = { ...script, 'result 1': [done('a'), { kind: 'evict', worker: 'node0', file: 'f' }] };
  const crash = { kind: 'crash', worker: 'node0', at: 15, for: 1 };

  test.each([
    ['was within reach', script, {}],
    ['was evicted too soon', evicting, {}],
    [
      'an overtaken heartbeat lacks',
      script,
      { faults: [{ kind: 'reorder', type: 'heartbeat', at: 5, for: 9, by: 10 }] },
    ],
    [
      'had reached the manager before its worker was lost',
      { ...script, 'result 1': [done('a'), { kind: 'upload', transfer: 1, worker: 'node0', file: 'f' }] },
      { faults: [crash] },
    ],
    [
      'is being made already',
      { ...script, 'timer 20s': [...script['timer 20s'], recompute('twice'), send('twice', 'node0', 3)] },
      { faults: [crash] },
    ],
  ])('of a file that %s is waste', (_, played, more) => {
    const { findings } = play(tasks, played, more);
    expect(findings).toMatchObject([{ details: { label: 'needless-recompute', file: 'f', lostCoreSeconds: 10 } }]);
  });

  test('of each output of one task is waste, since the first copy makes them all', () => {
    const twoOutputs = [{ ...tasks[0], outputs: [{ name: 'f' }, { name: 'g' }] }, tasks[1]];
    const second = [{ kind: 'recompute', file: 'g', task: 'twice' }, send('twice', 'node0', 3)];
    const { findings } = play(
      twoOutputs,
      { ...script, 'timer 20s': [...script['timer 20s'], ...second] },
      { faults: [crash] },
    );
    expect(findings).toMatchObject([{ details: { label: 'needless-recompute', file: 'g', lostCoreSeconds: 10 } }]);
  });

  test.each([
    ['was lost', script, { faults: [crash] }],
    ['is on a worker that was given up', script, { faults: [{ kind: 'reset', link: 'node0', at: 15 }] }],
    ['was evicted from a limited disk', evicting, { cluster: workers(2, 1, { disk: '1GB' }) }],
    ['the policy lets it make again', script, { policy: { recomputes: true } }],
  ])('of a file that %s is none', (_, played, more) => {
    expect(causes(play(tasks, played, more))).toEqual([]);
  });
});
