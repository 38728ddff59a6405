import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { run, workers, wrapping } from '../../../support/runs.js';

const NO_RETRIES = { retry: { maxFailures: 0, maxSetbacks: 0 } };
const TWO_STEPS = [
  { count: 2, duration: 20 },
  { count: 2, duration: 20 },
];

/** Commands take 200 ms, so a first job exists at 0.1 s, and polls are counted from 0.2 s. */
function runComputations(source, faults = [], { seams, ...more } = {}) {
  const workload = [{ computations: { name: 'c', count: 1, steps: TWO_STEPS, commandTime: '200ms', ...source } }];
  return run({ cluster: workers(4), scheduler: NO_RETRIES, workload, faults, ...more }, { seams });
}

function timesOf(observed, event) {
  return observed.records('batch', { event }).map(({ at }) => at);
}

function expectEnd(observed, state, reason, end) {
  expect(observed.result.verdict).toBe(
    state === 'FAILED' && !['time-limit', 'cancelled'].includes(reason) ? 'tasks-failed' : 'ok',
  );
  expect(observed.task('c-0')).toMatchObject({ state, reason, end });
}

describe('a healthy run', () => {
  test('ends at the first flag poll after its last job', () => {
    const observed = runComputations({});
    expect(timesOf(observed, 'sbatch')).toEqual([0.1, 0.3]);
    expect(timesOf(observed, 'job-id')).toEqual([0.2, 0.4]);
    expect(timesOf(observed, 'list-flags')).toEqual([10.3, 20.3, 30.3, 40.3]);
    expect(observed.records('batch', { event: 'done-flag' }).map(({ task }) => task)).toEqual(['c-0-1-0', 'c-0-1-1']);
    expect(observed.result.tasks).toMatchObject({ total: 5, done: 5 });
    expect(observed.task('c-0').end).toBe(40.4);
  });

  test.each([
    [2, 5.1],
    [3, 50.1],
  ])('after an array of 2, the first task of an array of %i starts at %d s', (count, start) => {
    const steps = [
      { count: 2, duration: { cycle: [5, 50] } },
      { count, duration: 1 },
    ];
    expect(runComputations({ steps }).task('c-0-1-0').start).toBeCloseTo(start, 2);
  });

  test('makes no polls between computations', () => {
    const observed = runComputations({ count: 2, every: '10000s' });
    expect(timesOf(observed, 'list-flags')).toHaveLength(8);
  });

  test('works with commands that take no time', () => {
    expect(runComputations({ commandTime: 0 }).result).toMatchObject({ verdict: 'ok', tasks: { done: 5 } });
  });
});

describe('a job that dies', () => {
  const failTasks = { kind: 'fail-tasks', worker: 'node0', at: 0 };
  const diskFull = { kind: 'disk-full', worker: 'node0', at: 0 };
  const oneStep = [{ count: 2, duration: { cycle: [15, 1000] } }];

  test('with an error flag is noticed by the next flag poll, and the other tasks are stopped', () => {
    const observed = runComputations({ steps: oneStep }, [failTasks]);
    const [flagAt] = timesOf(observed, 'error-flag');
    const pollAt = timesOf(observed, 'list-flags').find((at) => at >= flagAt);
    expect(observed.task('c-0')).toMatchObject({ state: 'FAILED', reason: 'task-failed' });
    expect(observed.task('c-0').end).toBeCloseTo(pollAt + 0.3, 6);
    expect(observed.task('c-0-0-1').state).toBe('CANCELLED');
  });

  test.each([
    ['a full disk', [diskFull], 'task-failed'],
    ['a lost error flag', [failTasks, { kind: 'drop', type: 'error-flag', nth: 1 }], 'task-failed'],
    ['a node failure', [{ kind: 'crash', worker: 'node0', at: 5 }], 'worker-lost'],
    ['a cancel by someone else', [{ kind: 'cancel', task: 'c-0-0-0', at: 5 }], 'cancelled'],
  ])('by %s is noticed by the status poll', (_name, faults, reason) => {
    const observed = runComputations({ steps: oneStep }, faults);
    expectEnd(observed, 'FAILED', reason, 240.6);
    expect(observed.task('c-0-0-1')).toMatchObject({ state: 'CANCELLED', end: 240.5 });
  });

  test('at its time limit is noticed by the status poll', () => {
    expectEnd(runComputations({ steps: [{ count: 1, duration: 100, limit: 30 }] }), 'FAILED', 'time-limit', 240.6);
  });

  test('does not hide the others of the same sweep', () => {
    const observed = runComputations({ count: 3, every: 1, steps: [{ count: 1, duration: 100, limit: 30 }] });
    expect(['c-0', 'c-1', 'c-2'].map((name) => observed.task(name).end)).toEqual([240.6, 240.6, 240.6]);
  });

  test('and is purged before the status poll fails its computation after one more listing', () => {
    const observed = runComputations({ purgeAfter: 60 }, [diskFull]);
    expect(Math.max(...timesOf(observed, 'purged'))).toBeLessThan(240);
    expectEnd(observed, 'FAILED', 'retrieval-failed', 250.6);
  });
});

describe('lost traffic', () => {
  test('a lost done flag is made up for by the status poll', () => {
    const observed = runComputations({}, [{ kind: 'drop', type: 'done-flag', nth: 1 }]);
    expect(observed.result).toMatchObject({ verdict: 'ok', tasks: { done: 5 } });
    expect(observed.task('c-0').end).toBe(240.4);
  });

  test('an earlier step that succeeded and was purged does no harm', () => {
    const steps = [
      { count: 1, duration: 1 },
      { count: 1, duration: 600 },
    ];
    const observed = runComputations({ steps, purgeAfter: 60 });
    expect(observed.result).toMatchObject({ verdict: 'ok', tasks: { done: 3 } });
    expect(observed.records('batch', { event: 'show-job' }).map(({ job }) => job)).toEqual([1, 2, 2]);
  });

  test('three refused channels delay the first job by their pauses', () => {
    const observed = runComputations({}, [{ kind: 'drop', type: 'channel', count: 3 }]);
    expect(timesOf(observed, 'sbatch')[0]).toBe(6.7);
    expect(observed.task('c-0').state).toBe('DONE');
  });

  test('six refused channels fail the computation, with no job made', () => {
    const observed = runComputations({}, [{ kind: 'drop', type: 'channel', count: 6 }]);
    expectEnd(observed, 'FAILED', 'no-room', 16.2);
    expect(observed.result.tasks).toMatchObject({ cancelled: 4, unfinished: 0 });
  });

  test('an scancel gets through after ten refusals', () => {
    const observed = runComputations({ steps: [{ count: 1, duration: 1000 }] }, [
      { kind: 'cancel', task: 'c-0', at: 1 },
      { kind: 'drop', type: 'channel', nth: 2, count: 10 },
    ]);
    // Ten tries of 0.2 s, pauses of 1 + 2 + 3 + 4 + 6 * 5 s, and the try that works.
    expectEnd(observed, 'CANCELLED', 'cancelled', 43.2);
  });
});

describe('cancel and shutdown', () => {
  const longSteps = TWO_STEPS.map((step) => ({ ...step, duration: 1000 }));

  test('a computation that is cancelled before its start submits nothing', () => {
    const observed = runComputations({ at: 10 }, [{ kind: 'cancel', task: 'c-0', at: 1 }]);
    expectEnd(observed, 'CANCELLED', 'cancelled', 10);
    expect(observed.records('batch')).toEqual([]);
  });

  test('a cancel is confirmed only when a busy manager has carried it out', () => {
    const faults = [{ kind: 'cancel', task: 'c-0', at: 1 }];
    const observed = runComputations({ steps: longSteps }, faults, { costs: { steps: { dispatch: '5s' } } });
    expect(observed.result.verdict).toBe('ok');
    expect(observed.task('c-0').end).toBeGreaterThan(observed.task('c-0-0-1').end);
  });

  test('a shutdown during submission leaves no job running, after one wait', () => {
    const shutdown = { kind: 'shutdown', on: { event: 'sbatch', nth: 1 }, after: '1ms' };
    const observed = runComputations({ steps: longSteps }, [shutdown]);
    expect(observed.records('batch').map(({ event, at }) => [event, at])).toEqual([
      ['sbatch', 0.1],
      ['shutdown', 0.101],
      ['job-id', 0.2],
      ['remove-folder', 0.201],
      ['scancel', 20.201],
      ['stopped', 20.301],
    ]);
    expectEnd(observed, 'CANCELLED', 'cancelled', 20.301);
    expect(observed.records('process-ended', { reason: 'killed' })).toHaveLength(2);
    expect(observed.result.tasks).toMatchObject({ cancelled: 5 });
  });

  test('a shutdown that cannot reach the cluster ends after 40 s, and says so', () => {
    const observed = runComputations({ steps: longSteps }, [
      { kind: 'shutdown', at: 1 },
      { kind: 'drop', type: 'channel', nth: 3, count: 1000 },
    ]);
    expect(timesOf(observed, 'stopped')).toEqual([41]);
    expectEnd(observed, 'FAILED', 'unanswered', 41);
  });

  test('at any time, no process outlives its computation, and a shutdown takes at most 40 s', () => {
    // Most draws fall within the submissions, which take the first second or two.
    const millis = fc.oneof(fc.nat(1500), fc.nat(60_000));
    const step = fc.record({ count: fc.integer({ min: 1, max: 3 }), duration: fc.constantFrom(0.05, 8, 500) });
    const cases = fc.record({
      steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      channels: fc.constantFrom(1, 2, 8),
      cancels: fc.array(fc.tuple(fc.nat(2), millis), { maxLength: 3 }),
      shutdownMs: fc.option(millis, { freq: 3 }),
      refusals: fc.option(fc.record({ nth: fc.integer({ min: 1, max: 12 }), count: fc.integer({ min: 1, max: 4 }) })),
    });
    const property = fc.property(cases, ({ steps, channels, cancels, shutdownMs, refusals }) => {
      const observed = runComputations({ count: 3, every: '150ms', steps, channels }, [
        ...cancels.map(([index, ms]) => ({ kind: 'cancel', task: `c-${index}`, at: `${ms}ms` })),
        ...(shutdownMs === null ? [] : [{ kind: 'shutdown', at: `${shutdownMs}ms` }]),
        ...(refusals === null ? [] : [{ kind: 'drop', type: 'channel', ...refusals }]),
      ]);
      expect(observed.result).toMatchObject({ verdict: 'ok', tasks: { unfinished: 0 } });
      const exits = observed.records('process-ended');
      expect(exits).toHaveLength(observed.records('process-started').length);
      for (const { task, at } of exits) {
        expect(at).toBeLessThanOrEqual(observed.task(task.slice(0, 3)).end);
      }
      for (const name of ['c-0', 'c-1', 'c-2']) {
        const { state, end } = observed.task(name);
        expect(state).not.toBe('FAILED');
        expect(end).toBeLessThanOrEqual((shutdownMs ?? Infinity) / 1000 + 40);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('a client that misbehaves', () => {
  function withOutputs(outputs) {
    return runComputations({}, [], { seams: { batchClient: wrapping({ outputs }) } });
  }

  test('and throws is a violation', () => {
    const { result } = withOutputs(() => {
      throw new Error('no session');
    });
    expect(result.verdict).toBe('violation');
    expect(result.findings[0].details.error.text).toBe('no session');
  });

  test('and ends a computation twice is a violation', () => {
    const { result } = withOutputs((outputs) => [...outputs, ...outputs.filter(({ kind }) => kind === 'ended')]);
    expect(result.verdict).toBe('violation');
  });

  test('and passes no dependency gets none', () => {
    const observed = withOutputs((outputs) =>
      outputs.map((output) =>
        output.command?.kind === 'sbatch'
          ? { ...output, command: { ...output.command, dependency: undefined } }
          : output,
      ),
    );
    expect(observed.task('c-0-1-0').start).toBeCloseTo(0.3, 2);
  });

  test('and names a job that never was has its sbatch refused', () => {
    const dependency = { type: 'afterok', job: 99 };
    const observed = withOutputs((outputs) =>
      outputs.map((output) =>
        output.command?.kind === 'sbatch' ? { ...output, command: { ...output.command, dependency } } : output,
      ),
    );
    expectEnd(observed, 'FAILED', 'no-room', 0.2);
  });
});
