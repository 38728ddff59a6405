import { describe, expect, test } from 'vitest';
import { listed, run, workers } from '../../support/runs.js';

const NETWORK = { bandwidth: '1GB/s' };
const FILE = { name: 'f', size: '2GB' };

/** One worker that makes files, and others that read them. */
function split(readers, network = NETWORK) {
  const groups = [
    { name: 'maker', features: ['make'] },
    { name: 'reader', count: readers, features: ['read'] },
  ];
  return { workers: groups, network };
}

const make = { id: 'make', duration: 1, requires: ['make'], outputs: [FILE] };

function read(id) {
  return { id, duration: 1, requires: ['read'], inputs: ['f'] };
}

describe('transfers', () => {
  test('a reader goes where its input is, and then nothing moves', () => {
    const { result, task } = run({
      cluster: { workers: [{ name: 'idle' }, { name: 'maker', features: ['make'] }], network: NETWORK },
      workload: listed(make, { id: 'read', duration: 1, inputs: ['f'] }),
    });
    expect(task('read')).toMatchObject({ worker: 'maker0', start: 1 });
    expect(result.metrics.transfers).toBe(0);
  });

  test("two readers share the source's link", () => {
    const { task } = run({ cluster: split(2), workload: listed(make, read('a'), read('b')) });
    expect([task('a').start, task('b').start]).toEqual([5, 5]);
  });

  test('with one slot for each source, every new copy becomes a source', () => {
    const { task } = run({
      cluster: split(3),
      scheduler: { transfers: { perSource: 1 } },
      workload: listed(make, read('a'), read('b'), read('c')),
    });
    expect(['a', 'b', 'c'].map((id) => task(id).start)).toEqual([3, 5, 5]);
  });

  test('an oversubscribed uplink slows a transfer between racks', () => {
    const { task } = run({
      cluster: split(2, { ...NETWORK, racks: { size: 2, uplink: '250MB/s' } }),
      workload: listed(make, read('near'), read('far')),
    });
    expect(task('far').start).toBe(1 + 8);
    expect(task('near').start).toBeCloseTo(1 + 2 / 0.75, 5);
  });

  test('a transfer that keeps moving outlasts every timeout', () => {
    const { result } = run({ cluster: split(1, { bandwidth: '10kB/s' }), workload: listed(make, read('a')) });
    expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 200_002 });
  });

  test('outside inputs come from the manager, and returned outputs go back before the task is done', () => {
    const { task } = run({
      cluster: { ...workers(1), network: NETWORK },
      workload: [
        { files: [FILE] },
        ...listed({ id: 'a', duration: 1, inputs: ['f'], outputs: [{ name: 'g', size: '3GB', returned: true }] }),
      ],
    });
    expect(task('a')).toMatchObject({ start: 2, end: 6 });
  });

  test('a full disk gives up files that nobody will read again', () => {
    const chain = [1, 2, 3, 4].map((step) => ({
      id: `t${step}`,
      duration: 1,
      inputs: step === 1 ? [] : [`f${step - 1}`],
      outputs: [{ name: `f${step}`, size: '4GB' }],
    }));
    const { result, records } = run({ cluster: workers(1, 1, { disk: '10GB' }), workload: listed(...chain) });
    expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 4 } });
    expect(records('file', { event: 'deleted' }).map(({ file }) => file)).toEqual(['f1', 'f2']);
  });

  test('a task whose own files fit on no disk is refused before the run', () => {
    const workload = [{ files: [FILE] }, ...listed({ id: 'a', duration: 1, inputs: ['f'], disk: '1GB' })];
    expect(() => run({ cluster: workers(1, 1, { disk: '2.9GB' }), workload })).toThrow(
      /fits no worker: with its files/,
    );
    expect(run({ cluster: workers(1, 1, { disk: '3GB' }), workload }).result.tasks.done).toBe(1);
  });

  test('results that cannot fit fail their tasks with a reason', () => {
    const { result } = run({
      cluster: workers(1, 1, { disk: '10GB' }),
      workload: [{ bag: { count: 4, duration: 1, output: { size: '4GB' } } }],
    });
    expect(result).toMatchObject({
      verdict: 'tasks-failed',
      tasks: { done: 2 },
      failureReasons: { 'no-disk-space': 2 },
    });
  });
});

describe('losing a worker', () => {
  const crash = { kind: 'crash', worker: 'node0', at: 7 };

  test('a noticed crash moves the task at once', () => {
    const { task } = run({ cluster: workers(2), workload: listed({ id: 'a', duration: 10 }), faults: [crash] });
    expect(task('a')).toMatchObject({ worker: 'node1', start: 7, end: 17, attempts: 2 });
  });

  test('a silent one is noticed a timeout after the last heartbeat', () => {
    const { task, records } = run({
      cluster: workers(2),
      scheduler: { heartbeat: { interval: 5, timeout: 30 } },
      workload: listed({ id: 'a', duration: 10 }),
      faults: [{ ...crash, silent: true }],
    });
    expect(task('a').start).toBe(35);
    expect(records('message', { type: 'heartbeat' })).toEqual([]);
  });

  test('a worker that returns before it is missed still gives up its old work', () => {
    const { task } = run({
      cluster: workers(1),
      workload: listed({ id: 'a', duration: 100 }),
      faults: [{ ...crash, silent: true, for: 2 }],
    });
    expect(task('a')).toMatchObject({ start: 9, end: 109, attempts: 2 });
  });

  const chain = listed(
    { id: 'a', duration: 2, outputs: [{ name: 'f', size: 0 }] },
    { id: 'b', duration: 3, inputs: ['f'], outputs: [{ name: 'g', size: 0 }] },
    { id: 'c', duration: 4, inputs: ['g'] },
  );

  test('lost files are recomputed, through their own lost inputs', () => {
    const { result, task } = run({ cluster: workers(2), workload: chain, faults: [crash] });
    expect(task('c')).toMatchObject({ start: 7 + 2 + 3, end: 16 });
    expect(result).toMatchObject({ verdict: 'ok', tasks: { total: 3, done: 3 }, metrics: { recoveryTasks: 2 } });
  });

  test('a second replica saves the recomputation', () => {
    const { result } = run({ cluster: workers(2), scheduler: { replicas: 2 }, workload: chain, faults: [crash] });
    expect(result).toMatchObject({ makespanSeconds: 11, metrics: { recoveryTasks: 0 } });
  });

  test('with no recomputation allowed, the reader fails with the reason', () => {
    const scheduler = { retry: { maxRecoveries: 0 } };
    const { result, task } = run({ cluster: workers(2), scheduler, workload: chain, faults: [crash] });
    expect(task('c')).toMatchObject({ state: 'FAILED', reason: 'input-lost' });
    expect(result.verdict).toBe('tasks-failed');
  });

  test('a source that dies during a transfer fails the fetch at once', () => {
    const { records, task } = run({
      cluster: split(1),
      workload: listed(make, read('a')),
      faults: [{ kind: 'crash', worker: 'maker0', at: 2, for: 10 }],
    });
    expect(records('message', { type: 'fetch-failed' })).toMatchObject([{ at: 2, about: 'maker0' }]);
    expect(task('a')).toMatchObject({ state: 'DONE', start: 12 + 1 + 2 });
  });
});

describe('retries', () => {
  test('back off by doubling, and end with the reason', () => {
    const { task, records } = run({ cluster: workers(1), workload: listed({ id: 'a', duration: 1, fails: true }) });
    expect(records('process-started').map(({ at }) => at)).toEqual([0, 2, 5, 10]);
    expect(task('a')).toMatchObject({ state: 'FAILED', reason: 'task-failed', end: 11 });
  });

  test('go to another worker where there is one', () => {
    const { task } = run({ cluster: workers(2), workload: listed({ id: 'a', duration: 1, fails: 1 }) });
    expect(task('a')).toMatchObject({ state: 'DONE', worker: 'node1', attempts: 2 });
  });
});
