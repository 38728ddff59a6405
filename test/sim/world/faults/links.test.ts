import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../../support/runs.js';

const TRANSFER = {
  cluster: {
    workers: [
      { name: 'maker', features: ['make'] },
      { name: 'reader', features: ['read'] },
    ],
    network: { bandwidth: '1GB/s' },
  },
  workload: listed(
    { id: 'make', duration: 1, requires: ['make'], outputs: [{ name: 'f', size: '4GB' }] },
    { id: 'read', duration: 1, requires: ['read'], inputs: ['f'] },
  ),
};

function oneTask(faults, duration = 10) {
  return run({ cluster: workers(1), workload: listed({ id: 'a', duration }), faults });
}

describe('a transfer from 1 s to 5 s', () => {
  test.each([
    ['stalls while its direction is cut', { kind: 'cut', from: 'maker0', to: 'reader0', at: 2, for: 7 }, 12],
    ['goes on while the other is', { kind: 'cut', from: 'reader0', to: 'maker0', at: 2, for: 7 }, 5],
    ['stalls in a partition', { kind: 'partition', hosts: ['maker0', 'manager'], at: 2, for: 7 }, 12],
    ['stalls while its source is paused', { kind: 'pause', worker: 'maker0', at: 2, for: 7 }, 12],
    ['slows with its link', { kind: 'bandwidth', link: 'maker0', bandwidth: '250MB/s', at: 2, for: 4 }, 8],
    ['starts again after a reset', { kind: 'reset', between: ['maker0', 'reader0'], at: 2 }, 2 + 1 + 4],
    ['is made again if the disk was full', { kind: 'disk-full', worker: 'reader0', at: 4, for: 2 }, 5 + 1 + 4],
    ['is asked for again if the request is lost', { kind: 'drop', type: 'get', nth: 1 }, 1 + 15 + 1 + 4],
    ['is made once if the request is repeated', { kind: 'repeat', type: 'get' }, 5],
    ['needs no confirmation to be used', { kind: 'drop', type: 'stored' }, 5],
  ])('%s', (_, fault, start) => {
    const { result, task } = run({ ...TRANSFER, faults: [fault] });
    expect(task('read').start).toBe(start);
    expect(result.expectation.problems).toEqual([]);
  });

  test('fails after the idle timeout, and in the end so does a task that can never get it', () => {
    const { task, records } = run({ ...TRANSFER, faults: [{ kind: 'cut', between: ['maker0', 'reader0'], at: 2 }] });
    expect(records('message', { type: 'fetch-failed' })[0]).toMatchObject({ at: 902, reason: 'transfer-timeout' });
    expect(task('read')).toMatchObject({ state: 'FAILED', reason: 'input-lost' });
  });
});

describe("a worker's connection to the manager", () => {
  test('a result that is lost comes with the next heartbeat', () => {
    const { task } = oneTask([{ kind: 'drop', type: 'result', nth: 1 }], 12);
    expect(task('a')).toMatchObject({ end: 20, attempts: 1 });
  });

  test('a dispatch that is lost is given up at the first heartbeat past its deadline', () => {
    const { task, records } = oneTask([{ kind: 'drop', type: 'dispatch', nth: 1 }]);
    expect(records('move', { reason: 'unanswered' })).toMatchObject([{ at: 30 }]);
    expect(task('a')).toMatchObject({ start: 31, attempts: 2 });
  });

  test('heartbeats stop once the connection has healed', () => {
    const { records } = oneTask([{ kind: 'drop', type: 'dispatch', nth: 1 }], '30d');
    expect(records('message', { type: 'heartbeat' }).map(({ at }) => at)).toEqual([10, 20, 30]);
  });

  test.each(['dispatch', 'result'])('a repeated %s has no second effect', (type) => {
    const { result, records } = run({
      cluster: workers(1),
      workload: [{ bag: { count: 5, duration: 1 } }],
      faults: [{ kind: 'repeat', type, by: '3.5s' }],
    });
    expect(records('process-started')).toHaveLength(5);
    expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 5, faults: [{ fired: 5 }] });
  });

  function twoDispatches(kind) {
    const faults = [{ kind, type: 'dispatch', task: 'bag-0', nth: 1, by: 3 }];
    return run({ cluster: workers(1, 2), workload: [{ bag: { count: 2, duration: 10 } }], faults });
  }

  test('a delayed message holds up the next', () => {
    expect(
      twoDispatches('delay')
        .records('process-started')
        .map(({ at }) => at),
    ).toEqual([3, 3]);
  });

  test('a reordered one is overtaken, refused as out of order, and sent again', () => {
    const { task } = twoDispatches('reorder');
    expect([task('bag-1').start, task('bag-0').start]).toEqual([0, 4]);
  });

  test('added latency is paid each way, and jitter keeps the order', () => {
    expect(oneTask([{ kind: 'latency', link: 'node0', add: 2, at: 0 }]).task('a')).toMatchObject({ start: 2, end: 14 });
    const { records } = run({
      cluster: workers(1, 50),
      workload: [{ bag: { count: 50, duration: 1 } }],
      faults: [{ kind: 'latency', link: 'node0', add: 1, jitter: 1, at: 0 }],
    });
    const starts = records('process-started');
    expect(starts.map(({ attempt }) => attempt)).toEqual([...Array(50).keys()]);
    expect(starts[0].at).toBeGreaterThan(1);
    expect(starts[49].at).toBeLessThanOrEqual(2);
  });

  test('a short cut loses nothing for good', () => {
    const { task } = oneTask([{ kind: 'cut', link: 'node0', at: 5, for: 12 }]);
    expect(task('a')).toMatchObject({ end: 20, attempts: 1 });
  });

  test('lost heartbeats make a healthy worker look silent, until one gets through', () => {
    const { records } = oneTask([{ kind: 'drop', type: 'heartbeat', at: 5, for: 100 }], 1000);
    const beliefs = records('worker-belief').map(({ at, belief }) => `${belief} ${at}`);
    expect(beliefs).toEqual(['joined 0', 'silent 60', 'joined 110']);
  });

  test('after a reset the worker reconnects in a second, and its old attempt is killed', () => {
    const { task, records } = oneTask([{ kind: 'reset', between: ['node0', 'manager'], at: 4 }]);
    expect(records('process-ended').map(({ at, reason }) => `${reason} ${at}`)).toEqual(['killed 5', 'success 15']);
    expect(task('a').attempts).toBe(2);
  });

  test('a crash behind a cut is noticed only by its silence', () => {
    const { records } = oneTask([
      { kind: 'cut', link: 'node0', at: 1 },
      { kind: 'crash', worker: 'node0', at: 2 },
    ]);
    expect(records('worker-belief').at(-1)).toMatchObject({ belief: 'silent', at: 60 });
  });

  test('a message that arrives after its connection closed does not revive the worker', () => {
    const { result, records } = oneTask(
      [
        { kind: 'reorder', type: 'heartbeat', nth: 1, by: 20 },
        { kind: 'crash', worker: 'node0', at: 15 },
      ],
      100,
    );
    expect(records('worker-belief').map(({ belief }) => belief)).toEqual(['joined', 'closed']);
    expect(result.verdict).toBe('blocked');
  });
});
