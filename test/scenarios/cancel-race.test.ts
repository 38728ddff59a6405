import { expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

function load(variant, seed = 1) {
  return loadScenario('cancel-race', { variant, seed }).scenario;
}

test('the faulty client reports a cancel, and its job runs to the end', () => {
  const { result, records, task } = observe(load('faulty'));
  expect(result.verdict).toBe('violation');
  expect(records('batch', { event: 'scancel' })).toEqual([]);
  expect(task('study-0')).toMatchObject({ state: 'CANCELLED', end: 0.101 });
  expect(task('study-0-0-0').state).toBe('DONE');
});

test('the faulty client is right when the cancel comes after the ids', () => {
  const scenario = load('faulty');
  const faults = scenario.faults.map((fault) => ({ ...fault, timing: { kind: 'at', atUs: 5_000_000 } }));
  const { result, records } = observe({ ...scenario, faults });
  expect(result.verdict).toBe('ok');
  expect(records('batch', { event: 'scancel' })).toHaveLength(2);
});

test.each([1, 2, 3, 4, 5])('with seed %i the fixed client cancels the job once it has the id', (seed) => {
  const { result, records, task } = observe(load('fixed', seed));
  expect(result.verdict).toBe('ok');
  expect(records('batch', { task: 'study-0' }).slice(0, 3)).toMatchObject([
    { event: 'sbatch', at: 0.1 },
    { event: 'job-id', at: 0.2 },
    { event: 'scancel', at: 0.3 },
  ]);
  expect(task('study-0')).toMatchObject({ state: 'CANCELLED', end: 0.4 });
  expect(task('study-1').state).toBe('DONE');
});
