import { describe, expect, test } from 'vitest';
import { ANY_WORKERS } from '../../../src/protocol/task.js';
import { after, fileSpec } from '../fixtures.js';
import { Driver, done } from './driver.js';

describe('results and retries', () => {
  test('a repeated result neither ends the task twice nor frees its core twice', () => {
    const driver = new Driver([{}]);
    driver.submit({}, 3);
    expect(driver.finish(0)).toEqual([...done(0), 't1 RUNNING', 'dispatch a1 to w0']);
    expect(driver.finish(0)).toEqual([]);
  });

  test('a late result from an attempt that was given up does not end its successor', () => {
    const driver = new Driver([{}, {}]);
    driver.submit();
    expect(driver.from(0, 'worker-silent')).toEqual([
      'w0 silent',
      't0 READY: worker-lost',
      't0 RUNNING',
      'dispatch a1 to w1',
    ]);
    expect(driver.finish(0)).toEqual([]);
    expect(driver.finish(1)).toEqual(done(0));
  });

  test('a failing task backs off, moves to another worker, and fails when its retries run out', () => {
    const driver = new Driver([{}, {}]);
    const retried = ['t0 WAITING_RETRIEVAL: task-failed', 't0 READY: task-failed'];
    driver.submit();
    expect(driver.finish(0, 'task-failed')).toEqual([...retried, 't0 held: backoff until 10']);
    expect(driver.advanceTo(10)).toEqual(['t0 RUNNING', 'dispatch a1 to w1']);
    expect(driver.finish(1, 'task-failed')).toEqual([...retried, 't0 held: backoff until 30']);
    expect(driver.advanceTo(30)).toEqual(['t0 RUNNING', 'dispatch a2 to w0']);
    expect(driver.finish(2, 'task-failed')).toEqual([retried[0], 't0 FAILED: task-failed']);
    expect(driver.manager.sizes()).toContainEqual({ label: 'retry records', size: 0 });
  });

  test('a task that hits its time limit is not retried', () => {
    const driver = new Driver([{}]);
    driver.submit({ limitUs: 5 });
    expect(driver.finish(0, 'time-limit')).toEqual(['t0 WAITING_RETRIEVAL: time-limit', 't0 FAILED: time-limit']);
  });

  test('a worker whose disk fails different tasks gets none until its exclusion ends', () => {
    const driver = new Driver([{}]);
    driver.submit({}, 2);
    driver.finish(0, 'disk-full');
    expect(driver.finish(1, 'disk-full')).toContain('w0 excluded');
    expect(driver.advanceTo(6999)).toEqual([]);
    expect(driver.advanceTo(7000)).toEqual(['w0 readmitted', 't0 RUNNING', 'dispatch a2 to w0']);
  });
});

describe('cancels', () => {
  test('a waiting task does not start when its parent ends', () => {
    const driver = new Driver([{}]);
    driver.submit();
    driver.submit({ after: [after(0)] });
    expect(driver.cancel(1)).toEqual(['t1 CANCELLED: cancelled']);
    expect(driver.finish(0)).toEqual(done(0));
  });

  test('a queued task leaves a gap that its neighbours close', () => {
    const driver = new Driver([{}]);
    driver.submit({}, 4);
    expect(driver.cancel(2)).toEqual(['t2 CANCELLED: cancelled']);
    expect(driver.finish(0)).toEqual([...done(0), 't1 RUNNING', 'dispatch a1 to w0']);
    expect(driver.finish(1)).toEqual([...done(1), 't3 RUNNING', 'dispatch a2 to w0']);
  });

  test('a task in backoff does not come back', () => {
    const driver = new Driver([{}]);
    driver.submit();
    driver.finish(0, 'task-failed');
    expect(driver.cancel(0)).toEqual(['t0 CANCELLED: cancelled']);
    expect(driver.advanceTo(1000)).toEqual([]);
  });

  test('a task held for a suitable worker does not start when one joins', () => {
    const driver = new Driver([{}]);
    expect(driver.submit({ features: ['ssd'] }, 2).slice(2)).toEqual(['t0 held: no-worker', 't1 held: no-worker']);
    driver.cancel(0);
    expect(driver.heartbeat(1, { features: ['ssd'] })).toEqual(['w1 joined', 't1 RUNNING', 'dispatch a0 to w1']);
  });

  test('a running task is killed, and a result that crosses the kill changes nothing', () => {
    const driver = new Driver([{}]);
    driver.submit({ outputs: [fileSpec(0, { producer: 0 })] });
    expect(driver.cancel(0)).toEqual(['kill a0 on w0', 'evict f0 on w0', 't0 CANCELLED: cancelled']);
    expect(driver.finish(0)).toEqual([]);
  });

  test('a task in retrieval has its upload aborted', () => {
    const driver = new Driver([{}]);
    driver.submit({ outputs: [fileSpec(0, { producer: 0, returned: true })] });
    driver.finish(0);
    expect(driver.cancel(0)).toEqual(['abort-stream x0', 't0 CANCELLED: cancelled']);
    expect(driver.send({ kind: 'stream-ended', transfer: 0, file: 0 })).toEqual([]);
    expect(driver.advanceTo(5000)).toEqual([]);
  });

  test('a task that has ended, or was never submitted, is left alone', () => {
    const driver = new Driver([{}]);
    driver.submit();
    driver.finish(0);
    expect([driver.cancel(0), driver.cancel(7)]).toEqual([[], []]);
  });
});

describe('dependencies and throttles', () => {
  test('a task waits for every parent, also one that is submitted after it', () => {
    const driver = new Driver([{ cores: 2 }]);
    expect(driver.submit({ after: [after(1), after(2)] })).toEqual(['t0 WAITING: dependency']);
    driver.submit({}, 2);
    expect(driver.finish(1)).toEqual(done(2));
    expect(driver.finish(0)).toEqual([...done(1), 't0 READY', 't0 RUNNING', 'dispatch a2 to w0']);
  });

  test.each([
    ['success', 'success', 't1 READY'],
    ['success', 'time-limit', 't1 FAILED: dependency-failed'],
    ['failure', 'success', 't1 FAILED: dependency-failed'],
    ['failure', 'time-limit', 't1 READY'],
    ['end', 'success', 't1 READY'],
    ['end', 'time-limit', 't1 READY'],
  ])('waiting for %s, a parent that ends in %s gives %s, before or after the submission', (on, outcome, move) => {
    const [early, late] = [new Driver([{}]), new Driver([{}])];
    early.submit();
    early.submit({ after: [after(0, { on })] });
    expect(early.finish(0, outcome)).toContain(move);
    late.submit();
    late.finish(0, outcome);
    expect(late.submit({ after: [after(0, { on })] })).toContain(move);
  });

  test('a broken dependency leaves the task waiting, if the settings say so', () => {
    const driver = new Driver([], { brokenDependency: 'wait' });
    driver.submit();
    driver.submit({ after: [after(0)] });
    expect(driver.cancel(0)).toEqual(['t0 CANCELLED: cancelled']);
  });

  test('failure runs down a long chain without overflowing the stack', () => {
    const driver = new Driver([]);
    driver.submit();
    for (let task = 1; task < 20_000; task++) {
      driver.submit({ after: [after(task - 1)] });
    }
    expect(driver.cancel(0)).toHaveLength(20_000);
  });

  test('a paired array waits task by task', () => {
    const driver = new Driver([{ cores: 2 }]);
    driver.submit({}, 2);
    driver.submit({ after: [after(0, { count: 2, paired: true })], array: { first: 2, throttle: Infinity } }, 2);
    expect(driver.finish(1)).toEqual([...done(1), 't3 READY', 't3 RUNNING', 'dispatch a2 to w0']);
  });

  test('cancelling a throttled task frees no place, and its turn passes to the next', () => {
    const driver = new Driver([{ cores: 4 }]);
    expect(driver.submit({ array: { first: 0, throttle: 1 } }, 3)).toEqual([
      't0 READY',
      't1 WAITING: throttle',
      't2 WAITING: throttle',
      't0 RUNNING',
      'dispatch a0 to w0',
    ]);
    expect(driver.cancel(1)).toEqual(['t1 CANCELLED: cancelled']);
    expect(driver.finish(0)).toEqual([...done(0), 't2 READY', 't2 RUNNING', 'dispatch a1 to w0']);
  });
});

describe('tasks that span workers', () => {
  test('one gathers its cores, and ends only with its last part', () => {
    const driver = new Driver([{ cores: 2 }, { cores: 4 }]);
    expect(driver.submit({ workers: ANY_WORKERS, cores: 5 }).slice(2)).toEqual([
      'dispatch a0 to w0, rank 0 with 2 cores',
      'dispatch a1 to w1, rank 1 with 3 cores',
    ]);
    expect(driver.finish(0)).toEqual([]);
    expect(driver.finish(1)).toEqual(done(0));
  });

  test('losing one worker kills the other parts and counts as one retry', () => {
    const driver = new Driver([{}, {}, {}]);
    driver.submit({ workers: 2 });
    expect(driver.from(1, 'worker-closed')).toEqual([
      'w1 closed',
      'kill a0 on w0',
      't0 READY: worker-lost',
      't0 RUNNING',
      'dispatch a2 to w0, rank 0 with 1 cores',
      'dispatch a3 to w2, rank 1 with 1 cores',
    ]);
  });

  test('losing the outputs of a finished rank 0 fails the attempt', () => {
    const driver = new Driver([{}, {}]);
    driver.submit({ workers: 2, outputs: [fileSpec(0, { producer: 0 })] });
    driver.finish(0);
    expect(driver.from(0, 'worker-closed')).toEqual(expect.arrayContaining(['kill a1 on w1', 't0 READY: worker-lost']));
    expect(driver.finish(1)).toEqual([]);
  });

  test.each([
    ['greedy', ['t2 READY', 't2 RUNNING', 'dispatch a1 to w1']],
    ['fifo', ['t2 READY']],
  ])('under %s, one that waits for room holds no cores', (queue, expected) => {
    const driver = new Driver([{}, {}], { queue });
    driver.submit();
    expect(driver.submit({ workers: 2 })).toEqual(['t1 READY']);
    expect(driver.submit()).toEqual(expected);
  });
});
