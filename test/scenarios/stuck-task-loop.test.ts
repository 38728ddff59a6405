import { describe, expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

const RECORDED = 'scenarios/stuck-task-loop/recorded.yaml';

function runCase(target, overrides = {}) {
  return observe(loadScenario(target, overrides).scenario);
}

test('in the faulty reduction, a few late tasks circle while the manager believes in a copy that never comes', () => {
  const { result } = runCase('stuck-task-loop');
  const [finding] = result.findings;
  expect(finding).toMatchObject({ kind: 'livelock' });
  expect(finding.details.cycle).toEqual(['READY', 'RUNNING', 'WAITING_RETRIEVAL', 'READY']);
  expect(finding.tasks.length).toBeGreaterThan(1);
  expect(result.tasks.done / result.tasks.total).toBeGreaterThan(0.95);
  expect(finding.evidence.join('\n')).toMatch(/on its way to node\d+.*; in truth it is only on/);
});

test('the fixed one finishes', () => {
  const { result } = runCase('stuck-task-loop', { variant: 'fixed' });
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 167 } });
});

describe('the recorded workload', () => {
  test.each([1, 2, 3, 4, 5])('looks like the recording at 425 s (seed %d)', (seed) => {
    const { result, records } = runCase(RECORDED, { seed });
    const { circling, hung, neverDispatched } = result.findings[0].details;
    expect(result).toMatchObject({ verdict: 'livelock', makespanSeconds: 425, tasks: { done: 137, unfinished: 23 } });
    expect(hung).toHaveLength(6);
    expect(neverDispatched.length).toBeGreaterThan(0);
    expect(circling.length).toBeGreaterThan(1);
    expect(circling.length).toBeLessThan(6);
    for (const { task } of circling) {
      const sent = records('move', { task, to: 'RUNNING' }).map(({ at }) => at);
      const cycles = sent.slice(1).map((at, cycle) => (at - sent[cycle]) / 15);
      expect(Math.max(...cycles.map((cycle) => Math.abs(cycle - Math.round(cycle))))).toBeLessThan(0.02);
    }
  });
});

describe('the shipped recovery, against the leaking server and the sticky cache', () => {
  const set = ['parts.recovery=null', 'limits.time=10y'];

  test.each([3, 4, 5])('gets every task to an end with %d replicas', (replicas) => {
    for (let seed = 1; seed <= 5; seed++) {
      const { result } = runCase('stuck-task-loop', { seed, set: [...set, `scheduler.replicas=${replicas}`] });
      expect(result).toMatchObject({
        verdict: result.tasks.failed > 0 ? 'tasks-failed' : 'ok',
        tasks: { unfinished: 0 },
      });
    }
  });

  test('tries other sources and recomputes', () => {
    const { result } = runCase('stuck-task-loop', { set: [...set, 'scheduler.replicas=4'] });
    expect(result.metrics.failedTransfers).toBeGreaterThan(0);
    expect(result.metrics.recoveryTasks).toBeGreaterThan(0);
  });

  test('fails a task with a reason when only the broken worker can make its input', () => {
    const { result } = runCase(RECORDED, { set });
    expect(result).toMatchObject({
      verdict: 'tasks-failed',
      tasks: { done: 137, failed: 23 },
      failureReasons: { 'input-missing': 23 },
    });
  });
});
