import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulate } from 'clustersim';
import { afterAll, describe, expect, test } from 'vitest';
import { examine } from '../../sim/experiments/explore/examine.js';
import { openData } from '../../sim/experiments/explore/node/open-search.js';
import { runToEnd } from '../../sim/run/node/run-to-end.js';
import { figureOf, measure } from './measure.mjs';
import { BUGS, CORRECT_SCHEDULER, GENERAL_SCENARIO, plant } from './plant.mjs';

// Node loads the many copies several times faster than vitest transforms them.
const load = (path) => createRequire(import.meta.url)(path).default;
const Correct = load(CORRECT_SCHEDULER);
const folder = mkdtempSync(join(tmpdir(), 'second-scheduler-'));
afterAll(() => rmSync(folder, { recursive: true }));

const MESSAGE_TYPES = ['dispatch', 'fetch', 'evict', 'upload', 'result', 'heartbeat', 'stored', 'connect', 'get'];
const FAULTS = [
  '',
  '{ kind: crash, worker: all, mtbf: 2min, mttr: 10s, until: 5min }',
  '{ kind: crash, worker: trigger, silent: true, on: { event: result, nth: 12 }, for: 90s }',
  '{ kind: crash, worker: gpu, at: 120s, for: 20s }',
  '{ kind: cut, link: gpu0, at: 30s, for: 100s }',
  '{ kind: cut, link: gpu0, direction: in, at: 30s }',
  '{ kind: cut, between: [node, gpu], at: 0s }',
  '{ kind: reset, link: any, at: 45s }',
  '{ kind: pause, worker: manager, at: 20s, for: 90s }',
  '{ kind: drain, worker: gpu0, at: 15s }',
  '{ kind: disk-full, worker: gpu1, at: 10s }',
  '{ kind: drop, type: kill, nth: 1 }',
  ...MESSAGE_TYPES.flatMap((type) => [
    `{ kind: drop, type: ${type}, nth: 2, count: 3 }`,
    `{ kind: reorder, type: ${type}, nth: 2, count: 3, by: 40s }`,
    `{ kind: repeat, type: ${type}, nth: 2, count: 3, by: 5s }`,
  ]),
];

describe('the correct scheduler', () => {
  test.each(FAULTS)('ends the general scenario as expected under [%s]', (fault) => {
    for (const seed of [1, 2]) {
      const result = simulate(GENERAL_SCENARIO, { scheduler: Correct, seed, set: [`faults=[${fault}]`] });
      expect(result.expectation.problems).toEqual([]);
    }
  });

  test('returns every output, and leaves its tables empty', () => {
    let scheduler: InstanceType<typeof Correct>;
    class Kept extends Correct {
      constructor(start) {
        super(start);
        scheduler = this;
      }
    }
    expect(measure(GENERAL_SCENARIO, Kept).returnedFiles).toBe(12);
    const tables = ['tasks', 'ready', 'dependents', 'throttles', 'recoveries', 'attempts', 'fetches', 'uploads'];
    expect(tables.filter((table) => scheduler[table].size > 0)).toEqual([]);
    expect([...scheduler.files.values()].filter((file) => file.holders.size > 0)).toEqual([]);
  });
});

describe('a planted bug', () => {
  test.each(BUGS)('$name does harm on its witness', (bug) => {
    const { figure, correct, buggy } = bug.harm;
    const sound = measure(bug.witness, Correct);
    const broken = measure(bug.witness, load(plant(bug, folder)));
    // A tenth of the harm leaves room for small changes to the model's timing.
    const tolerance = Math.abs(buggy - correct) / 10;
    expect(sound.expectation.problems).toEqual([]);
    expect(Math.abs(figureOf(sound, figure) - correct)).toBeLessThan(tolerance);
    expect(Math.abs(figureOf(broken, figure) - buggy)).toBeLessThan(tolerance);
  });

  test('that spoils every try itself is not excused by their number', () => {
    const bug = BUGS.find(({ name }) => name === 'slow-upload-times-out');
    const document = { version: 1, ...bug.witness, limits: {} };
    const { scenario } = openData({ scheduler: plant(bug, folder) }, document).load();
    const { failures } = examine(scenario, runToEnd, { hasWitness: true });
    expect(failures.filter(({ isExcusable }) => !isExcusable)).toMatchObject([
      { cause: 'tasks-failed: needlessly, for retrieval-failed' },
    ]);
  });

  test.each(['no such text', 'this.send('])('is refused if "%s" does not mark one place', (find) => {
    expect(() => plant({ name: 'misplaced', find, put: '' }, folder)).toThrow();
  });
});
