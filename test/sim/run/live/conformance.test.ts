// One suite for both worlds. Faults wait for events and not for times, so no outcome depends on the machine's load.
import { describe, expect, test } from 'vitest';
import { listed, workers } from '../../../support/runs.js';
import { ENDLESS, expectInOrder, live, named, simulated } from './worlds.js';

const QUICK_BEATS = { heartbeat: { interval: '20ms', timeout: '10min' }, requestTimeout: '200ms' };

describe.each([
  ['simulated', simulated],
  ['live', live],
])('the %s world', (_name, play) => {
  async function healthy(document) {
    const run = await play(document);
    const times = run.entries.map(({ at }) => at);
    expect(run.result.findings).toEqual([]);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(run.records('transfer-ended').length).toBeLessThanOrEqual(run.records('transfer-started').length);
    return run;
  }

  test('files go from the manager, between workers and back, in the order of their dependencies', async () => {
    const made = [
      { name: 'big', size: '3MB' },
      { name: 'empty', size: 0 },
    ];
    const run = await healthy({
      cluster: named('a', 'b'),
      workload: [
        { files: [{ name: 'seed', size: 1000 }] },
        ...listed(
          { id: 'last', duration: 0, after: ['use'] },
          { id: 'make', duration: '5ms', requires: 'a', inputs: ['seed'], outputs: made },
          {
            id: 'use',
            duration: '5ms',
            requires: 'b',
            inputs: ['big', 'empty'],
            outputs: [{ name: 'answer', size: 70_000, returned: true }],
          },
        ),
      ],
    });
    expect(run.result.tasks.done).toBe(3);
    expect(run.result.metrics).toMatchObject({ transfers: 4, failedTransfers: 0, transferredBytes: 3_071_000 });
    expectInOrder(
      run,
      { kind: 'transfer-ended', file: 'seed', from: 'manager', to: 'a0', bytes: 1000 },
      { kind: 'process-started', task: 'make' },
      { kind: 'file', file: 'big', host: 'a0', event: 'stored' },
      { kind: 'message', type: 'connect', from: 'b0' },
      { kind: 'message', type: 'handshake', from: 'a0' },
      { kind: 'message', type: 'get', file: 'big' },
      { kind: 'transfer-started', file: 'big' },
      { kind: 'transfer-ended', file: 'big', from: 'a0', to: 'b0', bytes: 3e6, reason: 'success' },
      { kind: 'process-started', task: 'use' },
      { kind: 'file', file: 'answer', host: 'manager', event: 'stored' },
      { kind: 'move', task: 'use', to: 'DONE' },
      { kind: 'process-started', task: 'last' },
    );
  });

  test('a failure is retried, a time limit stops a task, and a cancel does', async () => {
    const run = await healthy({
      cluster: workers(1, 4),
      scheduler: { retry: { backoff: '1ms', maxFailures: 2 }, exclusion: { afterFailures: 100 } },
      workload: listed(
        { id: 'flaky', duration: 0, fails: 2 },
        { id: 'broken', duration: 0, fails: true },
        { id: 'orphan', duration: 0, after: ['broken'] },
        { id: 'slow', duration: ENDLESS, limit: '20ms' },
        { id: 'unwanted', duration: ENDLESS },
      ),
      faults: [{ kind: 'cancel', task: 'unwanted', on: { event: 'process-started', task: 'unwanted' } }],
    });
    expect(run.task('flaky')).toMatchObject({ state: 'DONE', attempts: 3 });
    expect(run.task('broken')).toMatchObject({ state: 'FAILED', reason: 'task-failed', attempts: 3 });
    expect(run.task('orphan')).toMatchObject({ state: 'FAILED', reason: 'dependency-failed', attempts: 0 });
    expect(run.task('slow')).toMatchObject({ state: 'FAILED', reason: 'time-limit' });
    expectInOrder(
      run,
      { kind: 'move', task: 'unwanted', to: 'CANCELLED' },
      { kind: 'process-ended', task: 'unwanted', reason: 'killed' },
    );
  });

  test('a crashed worker returns empty, and its file is recomputed', async () => {
    const run = await healthy({
      cluster: named('a', 'b'),
      workload: listed(
        { id: 'make', duration: 0, requires: 'a', outputs: [{ name: 'f', size: 1000 }] },
        { id: 'victim', duration: '5ms', requires: 'a', after: ['make'] },
        { id: 'use', duration: 0, requires: 'b', inputs: ['f'], after: ['victim'] },
      ),
      faults: [{ kind: 'crash', worker: 'a0', on: { event: 'process-started', task: 'victim' }, for: '1ms' }],
    });
    expect(run.task('make')).toMatchObject({ state: 'DONE', recoveries: 1 });
    expect(run.task('victim')).toMatchObject({ state: 'DONE', attempts: 2 });
    expectInOrder(
      run,
      { kind: 'worker', worker: 'a0', event: 'crashed' },
      { kind: 'process-ended', task: 'victim', reason: 'worker-lost' },
      { kind: 'file', file: 'f', event: 'deleted' },
      { kind: 'worker', worker: 'a0', event: 'up' },
      { kind: 'transfer-ended', file: 'f', reason: 'success' },
      { kind: 'move', task: 'use', to: 'DONE' },
    );
  });

  test('a short pause only delays a task', async () => {
    const run = await healthy({
      cluster: workers(1),
      workload: listed({ id: 't', duration: '5ms' }),
      faults: [{ kind: 'pause', worker: 'trigger', on: { event: 'process-started' }, for: '100ms' }],
    });
    expect(run.task('t')).toMatchObject({ state: 'DONE', attempts: 1 });
    expectInOrder(run, { event: 'paused' }, { event: 'resumed' }, { kind: 'process-ended', reason: 'success' });
  });

  test.each([{ kind: 'pause' }, { kind: 'crash', silent: true }])('only silence tells of %o', async (fault) => {
    const run = await healthy({
      cluster: workers(2),
      scheduler: { heartbeat: { interval: '20ms', timeout: '500ms' } },
      workload: listed({ id: 't', duration: '5ms' }),
      faults: [{ ...fault, worker: 'trigger', on: { event: 'process-started' } }],
    });
    const { worker } = run.records('process-started')[0];
    expect(run.task('t').state).toBe('DONE');
    expect(run.task('t').worker).not.toBe(worker);
    expect(run.records('worker-belief', { worker }).at(-1).belief).toBe('silent');
  });

  test('a lost result and a lost request to a peer are both made up for', async () => {
    const run = await healthy({
      cluster: named('a', 'b'),
      scheduler: {
        heartbeat: QUICK_BEATS.heartbeat,
        retry: { backoff: '1ms', maxBackoff: '1ms' },
        transfers: { connectTimeout: '500ms' },
      },
      workload: listed(
        { id: 'make', duration: 0, requires: 'a', outputs: [{ name: 'f', size: 10 }] },
        { id: 'use', duration: 0, requires: 'b', inputs: ['f'] },
      ),
      faults: [
        { kind: 'drop', type: 'result', nth: 1 },
        { kind: 'drop', type: 'get', nth: 1 },
      ],
    });
    expect(run.result.tasks.done).toBe(2);
    expectInOrder(
      run,
      { kind: 'fault', message: 'result' },
      { kind: 'message', type: 'heartbeat', from: 'a0' },
      { kind: 'move', task: 'make', to: 'DONE' },
      { kind: 'fault', message: 'get' },
      { kind: 'message', type: 'fetch-failed', reason: 'connect-timeout' },
      { kind: 'transfer-ended', reason: 'success' },
    );
  });

  test('a worker fails its tasks and drains, and then another joins', async () => {
    const run = await healthy({
      cluster: workers(2),
      workload: listed({ id: 't', duration: '5ms' }),
      faults: [
        { kind: 'fail-tasks', worker: 'node0', failAfter: 0, at: 0 },
        { kind: 'drain', worker: 'node0', on: { event: 'process-ended' } },
        { kind: 'join', worker: 'node1', on: { event: 'process-ended' } },
      ],
    });
    expect(run.task('t')).toMatchObject({ state: 'DONE', worker: 'node1' });
    expectInOrder(run, { kind: 'process-ended', worker: 'node0', reason: 'task-failed' }, { event: 'draining' });
  });

  test('a draining worker stays until the task that spans it ends, and then exits', async () => {
    const run = await play({
      limits: { time: '20s' },
      cluster: { workers: [1000, 1].map((speed) => ({ count: 1, cores: 1, speed })) },
      workload: listed(
        { id: 'wide', duration: '300ms', workers: 2 },
        { id: 'later', duration: ENDLESS, after: ['wide'] },
      ),
      faults: [
        { kind: 'drain', worker: 'node0', on: { event: 'process-started' } },
        { kind: 'crash', worker: 'node1', on: { event: 'DONE' } },
      ],
    });
    expect(run.result.verdict).toBe('blocked');
    expect(run.task('wide')).toMatchObject({ state: 'DONE', attempts: 1 });
    expectInOrder(run, { kind: 'process-ended', worker: 'node1' }, { event: 'exited', worker: 'node0' });
  });

  test('a bundled faulty part stalls the run', async () => {
    const { result } = await play({
      cluster: workers(2),
      scheduler: QUICK_BEATS,
      parts: { placement: 'never-the-same-worker' },
      workload: listed({ id: 'flaky', duration: 0, fails: 2 }),
    });
    expect(result).toMatchObject({ verdict: 'stall', stoppedBy: 'drained', findings: [{ tasks: ['flaky'] }] });
  });

  test('a run with no worker left is blocked', async () => {
    const { result } = await play({
      cluster: workers(1),
      workload: listed({ id: 't', duration: ENDLESS }),
      faults: [{ kind: 'crash', worker: 'trigger', on: { event: 'process-started' } }],
    });
    expect(result.verdict).toBe('blocked');
  });

  test('limits.time cuts a run short', async () => {
    const workload = listed({ id: 't', duration: ENDLESS });
    const { result } = await play({ cluster: workers(1), workload, limits: { time: '100ms' } });
    expect(result).toMatchObject({ verdict: 'inconclusive', stoppedBy: 'time-limit' });
  });
});
