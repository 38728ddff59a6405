import { describe, expect, test } from 'vitest';
import minimal from '../../../scenarios/schedulers/minimal.js';
import { listed, run, wrapping } from '../../support/runs.js';
import { runWithPart } from '../../support/schedulers.js';

const RULES = { max: 4, startUp: 60, idle: 100 };

function pool(rules = {}, more = {}) {
  return { name: 'cloud', elastic: { ...RULES, ...rules }, ...more };
}

function onPool(workload, { rules, group, fixed = [], ...more } = {}) {
  return run({ cluster: { workers: [...fixed, pool(rules, group)] }, workload, ...more });
}

const times = ({ records }, event) => records('worker', { event }).map(({ worker, at }) => `${worker}@${at}`);

describe('a burst worked by hand', () => {
  // Seven tasks of 600 s. cloud0 runs three, to 1,800 s. Two more workers are up at 60 s, run two each to 1,260 s,
  // and go at 1,360 s. The last task comes at 3,000 s, and cloud0 runs it.
  const workload = [{ bag: { count: 7, duration: 600 } }, ...listed({ id: 'late', duration: 600, at: 3000 })];
  const document = { cluster: { workers: [pool({ min: 1, max: 3 }, { price: 3 })] }, workload };
  const workerHours = (3600 + 2 * 1360) / 3600;

  test('has its makespan, worker-hours and cost', () => {
    const observed = run(document);
    expect(observed.result).toMatchObject({ verdict: 'ok', makespanSeconds: 3600 });
    expect(observed.result.metrics.workerHours).toBeCloseTo(workerHours, 12);
    expect(observed.result.metrics.cost).toBeCloseTo(3 * workerHours, 12);
    expect(times(observed, 'requested')).toEqual(['cloud1@0', 'cloud2@0']);
    expect(times(observed, 'up')).toEqual(['cloud0@0', 'cloud1@60', 'cloud2@60']);
    expect(times(observed, 'released')).toEqual(['cloud1@1360', 'cloud2@1360']);
  });

  test("is the same under a user's scheduler", () => {
    expect(runWithPart(document, minimal)).toMatchObject({ makespanSeconds: 3600, metrics: { workerHours } });
  });
});

test('a pool whose min is its max is a fixed group', () => {
  const workload = [{ bag: { count: 50, duration: { exponential: 300 } } }];
  const fixed = run({ cluster: { workers: [{ name: 'cloud', count: 4 }] }, workload }).result;
  expect(onPool(workload, { rules: { min: 4 } }).result).toMatchObject({
    digest: fixed.digest,
    metrics: fixed.metrics,
  });
});

describe('it asks for no more than the queue needs', () => {
  const asked = (workload, more) => times(onPool(workload, more), 'requested').length;
  const bag = (count, more) => ({ bag: { name: `of${count}`, count, duration: 500, ...more } });

  test('with mixed sizes', () => {
    expect(asked([bag(3, { cores: 1 }), bag(2, { cores: 3 })], { group: { cores: 4 } })).toBe(3);
    expect(asked([bag(3, { memory: '3GB' })], { group: { cores: 4, memory: '4GB' } })).toBe(3);
  });

  test('beside fixed workers with room, however slow the manager', () => {
    const more = { fixed: [{ cores: 4 }], costs: { perInput: '1s', steps: { dispatch: '1s' } } };
    expect(asked([bag(4)], more)).toBe(0);
    expect(asked([bag(5)], more)).toBe(1);
  });

  test('for a task that backs off', () => {
    const scheduler = { retry: { backoff: '1h', maxBackoff: '1h' } };
    const observed = onPool(listed({ id: 'a', duration: 10, fails: 1 }), { scheduler });
    expect(times(observed, 'released')).toEqual(['cloud0@170']);
    expect(observed.result.makespanSeconds).toBe(70 + 3600 + 70);
  });
});

test('a task that fits only an elastic worker gets one, of the group that suits it', () => {
  const { task } = run({
    cluster: { workers: [{ count: 2 }, pool(), pool({}, { name: 'gpu', gpus: 1 })] },
    workload: listed({ id: 'a', duration: 5, gpus: 1 }),
  });
  expect(task('a')).toMatchObject({ worker: 'gpu0', start: 60 });
});

test.each([{ workers: 3 }, { workers: 'any', cores: 3 }])('a job with %j keeps its workers as it waits', (span) => {
  const workload = listed({ id: 'first', duration: 1000 }, { id: 'wide', duration: 10, at: 1, ...span });
  const observed = onPool(workload, { fixed: [{}], rules: { max: 2 }, scheduler: { queue: 'easy' } });
  expect(observed.task('wide').start).toBe(1000);
  expect(times(observed, 'requested')).toEqual(['cloud0@1', 'cloud1@1']);
});

test.each([1, 2])('a slow manager does not lose the %d workers that it is about to use', (workers) => {
  const more = { rules: { idle: 0 }, costs: { steps: { dispatch: '5s' } } };
  const { task } = onPool(listed({ id: 'a', duration: 10, workers }), more);
  expect(task('a')).toMatchObject({ state: 'DONE', attempts: 1 });
});

describe('files', () => {
  const chain = (returned) =>
    listed(
      { id: 'make', duration: 10, outputs: [{ name: 'f', size: '1MB', returned }] },
      { id: 'read', duration: 10, inputs: ['f'], at: 1000 },
      { id: 'last', duration: 10, at: 5000 },
    );

  test('keep a worker until their last reader has ended', () => {
    const observed = onPool(chain(false));
    expect(times(observed, 'released')).toEqual(['cloud0@1110']);
    expect(observed.result.metrics.recoveryTasks).toBe(0);
  });

  test('do not if the manager has them', () => {
    expect(times(onPool(chain(true)), 'released')[0]).toBe('cloud0@170');
  });

  test('keep one of the workers that have copies', () => {
    const other = { bag: { count: 1, duration: 10 } };
    const observed = onPool([...chain(false), other], { scheduler: { replicas: 2 } });
    expect(observed.records('worker', { event: 'released' }).map(({ at }) => at)).toEqual([170, 1110]);
    expect(observed.result.metrics.recoveryTasks).toBe(0);
  });
});

describe('faults and verdicts', () => {
  const workload = listed({ id: 'a', duration: 1000 });

  test('a crashed worker is paid for until its loss is noticed, and is replaced', () => {
    const observed = onPool(workload, {
      scheduler: { heartbeat: { interval: 10, timeout: 30 } },
      faults: [{ kind: 'crash', worker: 'cloud0', at: 505, silent: true, for: 2000 }],
    });
    expect(times(observed, 'released')).toEqual(['cloud0@530']);
    expect(observed.result).toMatchObject({ makespanSeconds: 1590, metrics: { workerHours: 1590 / 3600 } });
  });

  test('a repair does not bring back a worker that was released', () => {
    const observed = onPool(workload, { faults: [{ kind: 'crash', worker: 'cloud0', at: 100, for: 10 }] });
    expect(times(observed, 'up')).toEqual(['cloud0@60', 'cloud1@160']);
  });

  test('a worker that never joins is given up for another', () => {
    const { task } = onPool(workload, { faults: [{ kind: 'cut', link: 'cloud0', at: 0 }] });
    expect(task('a')).toMatchObject({ state: 'DONE', worker: 'cloud1' });
  });

  test('so is a whole group', () => {
    const fixed = [pool({}, { name: 'far' })];
    expect(onPool(workload, { fixed, faults: [{ kind: 'cut', link: 'far', at: 0 }] }).task('a').worker).toBe('cloud0');
  });

  test('late news of one machine does not end the next for ever', () => {
    const { task } = run({
      cluster: { workers: [pool({ max: 1, startUp: 0 })], network: { latency: '20ms' } },
      workload,
      faults: [{ kind: 'crash', worker: 'cloud0', at: 500, for: '1ms' }],
    });
    expect(task('a').state).toBe('DONE');
  });

  test('a start-up of a month is no stall, though faults keep the run busy', () => {
    const faults = [{ kind: 'slow', worker: 'cloud3', factor: 2, mtbf: 60, for: 10 }];
    expect(onPool(workload, { rules: { startUp: '30d' }, faults }).result.findings).toEqual([]);
  });

  test('a pool that is out of reach for good is blocked', () => {
    const { result } = onPool(workload, { faults: [{ kind: 'cut', link: 'manager', at: 0 }] });
    expect(result).toMatchObject({ verdict: 'blocked', stoppedBy: 'no-progress' });
  });

  test('a task that the manager forgets is a stall, though no worker is up', () => {
    const manager = wrapping({ input: (given) => (given.kind === 'submit' ? undefined : given) });
    expect(run({ cluster: { workers: [pool()] }, workload }, { seams: { manager } }).result.verdict).toBe('stall');
  });
});

test.each([
  [pool({ min: 5 }), [], /"min" is above/],
  [pool({}, { count: 2 }), [], /both "count" and "elastic.max"/],
  [pool({}, { joinAt: 5 }), [], /joinAt/],
  [pool(), [{ kind: 'join', worker: 'cloud1', at: 1 }], /elastic/],
])('refuses %j with faults %j', (group, faults, message) => {
  expect(() => run({ cluster: { workers: [group] }, workload: listed({ id: 'a', duration: 1 }), faults })).toThrow(
    message,
  );
});

test('work does not wait for a minimum that never joins', () => {
  const { task } = run({
    cluster: {
      workers: [
        { name: 'cut', count: 1, elastic: { min: 1 } },
        { name: 'sound', count: 1, elastic: { min: 0 } },
      ],
    },
    workload: [{ tasks: [{ id: 'a', at: 200, duration: 1 }] }],
    faults: [{ kind: 'cut', link: 'cut0', at: 0 }],
  });
  expect(task('a')).toMatchObject({ state: 'DONE', worker: 'sound0' });
});
