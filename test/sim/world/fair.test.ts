import { expect, test } from 'vitest';
import { loadScenario } from '../../../sim/scenario/node/load-scenario.js';
import { refusal, scratchFiles } from '../../support/inputs.js';
import { run, workers } from '../../support/runs.js';

const bag = (pool, keys = {}) => ({ bag: { name: pool, pool, count: 1500, duration: { uniform: [1, 3] }, ...keys } });

/** The mean number of cores that each bag held during the first 200 s, when all still had work. */
function coresHeld(pools, names) {
  const workload = names.map((name) => bag(name));
  const { result, task } = run(
    { cluster: workers(3, 4), scheduler: { queue: 'fair', pools }, workload },
    { keepRecords: false },
  );
  expect(result.verdict).toBe('ok');
  return names.map((name) => {
    const tasks = Array.from({ length: 1500 }, (_, index) => task(`${name}-${index}`));
    return tasks.reduce((sum, { start, end }) => sum + Math.min(end, 200) - Math.min(start, 200), 0) / 200;
  });
}

const near = (...values) => values.map((value) => expect.closeTo(value, 1));

test('shares follow weights', () => {
  const pools = [
    { name: 'a', weight: 3 },
    { name: 'b', weight: 2 },
  ];
  expect(coresHeld(pools, ['a', 'b', 'unlisted'])).toEqual(near(6, 4, 2));
});

test('a minimum share comes before weight, and a parent divides what it gets', () => {
  const team = { name: 'team', mode: 'FAIR', minShare: 8, pools: [{ name: 'a', weight: 3 }, { name: 'b' }] };
  expect(coresHeld([team, { name: 'c', weight: 100 }], ['a', 'b', 'c'])).toEqual(near(6, 2, 4));
});

test('nothing is left after failures, cancels and the pools of many users', () => {
  const tasks = Array.from({ length: 400 }, (_, id) => ({
    id,
    pool: `user${id}`,
    at: id,
    duration: 2,
    fails: id % 7 === 0 ? 1 : 0,
    ...(id % 5 === 0 ? { cancelAt: id + 1 } : {}),
  }));
  const { result, records } = run({ cluster: workers(1, 4), scheduler: { queue: 'fair' }, workload: [{ tasks }] });
  const held = records('size', { label: 'pools' }).map(({ size }) => size);
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 320, cancelled: 80 } });
  expect(Math.max(...held)).toBeLessThan(6);
  expect(held.at(-1)).toBe(0);
});

const nested = (depth) => (depth === 0 ? '[]' : `[{ name: p${depth}, pools: ${nested(depth - 1)} }]`);

test.each([
  ['  pools: [{ name: a }]', 'the greedy queue has no pools', 5],
  ['  queue: fair\n  pools:\n    - { name: a }\n    - { name: b, pools: [{ name: a }] }', 'two pools are named "a"', 8],
  ['  queue: fair\n  pools: [{ name: a, pools: [{ name: b, wieght: 2 }] }]', 'Did you mean "weight"?', 6],
  ['  queue: fair\n  pools: [{ name: a, weight: 0 }]', 'must be at least 1', 6],
  [`  queue: fair\n  pools: ${nested(17)}`, 'deeper than the limit of 16', 6],
])('bad pools are refused: %#', (scheduler, message, line) => {
  const head = 'version: 1\ncluster: { workers: [{ cores: 1 }] }\nworkload: [{ bag: { count: 1, duration: 1 } }]';
  const path = scratchFiles({ 's.yaml': `${head}\nscheduler:\n${scheduler}\n` })('s.yaml');
  const error = refusal(() => loadScenario(path, {}));
  expect(error.message).toContain(message);
  expect(error.message).toContain(`s.yaml:${line}:`);
});
