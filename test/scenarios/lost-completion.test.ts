import { expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

function runVariant(variant, seed = 1) {
  return observe(loadScenario('lost-completion', { variant, seed }).scenario);
}

test('the faulty client polls on, long after the job has died without a flag', () => {
  const { result, records } = runVariant('faulty');
  expect(result.findings).toMatchObject([{ kind: 'stall', tasks: ['study-0'] }, { kind: 'tasks-failed' }]);
  expect(result.tasks.unfinished).toBe(1);
  expect(records('batch', { event: 'error-flag' })).toEqual([]);
  expect(records('batch', { event: 'show-job', task: 'study-0' }).length).toBeGreaterThan(10);
});

test.each([1, 2, 3, 4, 5])('with seed %i the fixed client fails it at the first status poll', (seed) => {
  const { result, task } = runVariant('fixed', seed);
  expect(result.verdict).toBe('tasks-failed');
  expect(task('study-0')).toMatchObject({ state: 'FAILED', reason: 'task-failed', end: 240.6 });
  expect([task('study-1').state, task('study-2').state]).toEqual(['DONE', 'DONE']);
});
