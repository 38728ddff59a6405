import { expect, test } from 'vitest';
import { refusal } from '../../support/inputs.js';
import { run, workers } from '../../support/runs.js';

const scenario = (keys, more = {}) => ({
  cluster: workers(1, 4),
  scheduler: { queue: 'fair', retry: { maxFailures: 0 }, exclusion: { afterFailures: 100 } },
  workload: [{ loops: { name: 'l', count: 3, loopWorkers: 2, jobs: 2, tasks: 2, duration: 1, ...keys } }],
  ...more,
});

function watchNames(log) {
  return (_context, builtin) => {
    const naming = builtin();
    return {
      acquire() {
        const name = naming.acquire();
        log.push(`+${name}`);
        return name;
      },
      release(name) {
        log.push(`-${name}`);
        naming.release(name);
      },
    };
  };
}

test('loops run one after another, each as long as its slowest worker', () => {
  const { result, task } = run(scenario({ at: 10, duration: { cycle: [1, 1, 1, 1, 1, 2, 1, 3] } }));
  expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 15, tasks: { done: 24 } });
  expect(['l-0', 'l-2', 'l-6', 'l-8', 'l-16'].map((name) => task(name).start)).toEqual([10, 11, 12, 15, 20]);
});

test('a loop worker that fails releases its name, and the others carry on', () => {
  const log = [];
  const firstTaskOverruns = { limit: 3, duration: { cycle: [9, 1, 1, 1, 1, 1, 1, 1] } };
  const { result, task } = run(scenario(firstTaskOverruns), { seams: { poolNaming: watchNames(log) } });
  expect(result).toMatchObject({
    verdict: 'tasks-failed',
    tasks: { done: 15, failed: 3, cancelled: 6, unfinished: 0 },
  });
  expect(task('l-2')).toMatchObject({ state: 'CANCELLED', end: 3, attempts: 0 });
  expect(log.join(' ')).toBe(Array(3).fill('+l-pool0 +l-pool1 -l-pool1 -l-pool0').join(' '));
});

test("a failure stops the job's other tasks", () => {
  const { result, task } = run(scenario({ fails: true, duration: { cycle: [1, 50] } }));
  expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 3, tasks: { failed: 6, cancelled: 18 } });
  expect(task('l-1')).toMatchObject({ state: 'CANCELLED', start: 0, end: 1 });
});

test('a cancel reaches loops that have not begun', () => {
  const { result } = run(scenario({ cancelAt: 2.5 }));
  expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 2.5, tasks: { done: 8, cancelled: 16 } });
});

test("a naming part's exception is a finding", () => {
  const release = () => {
    throw new Error('index -1');
  };
  const { result } = run(scenario({}), { seams: { poolNaming: () => ({ acquire: () => 'p', release }) } });
  expect(result).toMatchObject({ verdict: 'violation', stoppedBy: 'scheduler-threw' });
  expect(JSON.stringify(result.findings)).toContain('index -1');
});

test.each([
  [{ pool: 'mine' }, 'unknown key "pool"'],
  [{ after: 'l-0' }, 'no task can wait for "l-0"'],
  [{ count: 2_000_000 }, 'limit of 5,000,000 jobs in loops'],
])('%j is refused', (keys, message) => {
  expect(refusal(() => run(scenario(keys))).message).toContain(message);
});
