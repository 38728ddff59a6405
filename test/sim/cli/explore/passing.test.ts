import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judgedTooLittle } from '../../../../sim/experiments/explore/tally.js';
import { clustersim, ROOT, scratchFolder } from '../../../support/cli.js';

const JOBS = {
  version: 1,
  cluster: { workers: [{ count: 4, cores: 2 }], network: { latency: '50us' } },
  workload: [{ bag: { count: 40, duration: { uniform: [5, 30] } } }],
};

const POLLING = `import create from './inner.ts';
export default (setup) => {
  const inner = create(setup);
  return { step(input) {
    const again = { kind: 'set-timer', timer: 'poll', atUs: input.nowUs + 10_000 };
    return input.timer === 'poll' ? [again] : [...inner.step(input), ...(input.kind === 'submit' ? [again] : [])];
  } };
};`;

function search(keys, words, cwd = scratchFolder()) {
  writeFileSync(join(cwd, 'jobs.json'), JSON.stringify({ ...JOBS, ...keys }));
  const flags = ['--seeds', '1..4', '--jobs', '1', '--json', ...(words.includes('--out') ? [] : ['--out', 'found'])];
  const { status, stdout } = clustersim(['explore', 'jobs.json', ...flags, ...words], { cwd });
  return { status, ...JSON.parse(stdout || '{}') };
}

test.each([
  ['', { status: 0, verdicts: { ok: 4 } }],
  ["if (outcome !== 'worker-lost') ", { status: 1, failures: [{ kind: 'stall', size: { tasks: 1 } }] }],
])('a polling scheduler is judged by its retry: "%s"', (guard, outcome) => {
  const cwd = scratchFolder();
  const source = readFileSync(join(ROOT, 'scenarios/schedulers/minimal.ts'), 'utf8');
  writeFileSync(join(cwd, 'inner.ts'), source.replace('ready.set(task, { cores, triesLeft: triesLeft', `${guard}$&`));
  writeFileSync(join(cwd, 'polling.ts'), POLLING);
  expect(search({}, ['--scheduler', 'polling.ts', '--faults', 'crash'], cwd)).toMatchObject(outcome);
});

test('a search whose runs are cut short does not pass, whole, in shards or merged', () => {
  const cwd = scratchFolder();
  const cut = { limits: { time: 20 } };
  const unjudged = { status: 1, passed: false, failures: [] };
  expect(search(cut, [])).toMatchObject({ ...unjudged, inconclusive: 4 });
  for (const shard of ['1', '2']) {
    expect(search(cut, ['--shard', `${shard}/2`, '--out', shard], cwd)).toMatchObject({ ...unjudged, inconclusive: 2 });
  }
  const { status, stdout } = clustersim(['merge', '1', '2', '--out', 'all', '--json'], { cwd });
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ ...unjudged, inconclusive: 4 });
});

test('a few such runs among many are let pass', () => {
  expect([2, 3].map((inconclusive) => judgedTooLittle({ runs: 100, inconclusive }))).toEqual([false, true]);
});

test('tasks that only drawn faults make fail are counted, and are no failure', () => {
  const report = search({ scheduler: { retry: { maxSetbacks: 0 } } }, ['--faults', 'crash']);
  expect(report).toMatchObject({ status: 0, passed: true });
  expect(report.failedTasks['tasks-failed']).toBeGreaterThanOrEqual(report.verdicts['tasks-failed']);
});

test('tasks that fail without them are one', () => {
  const keys = {
    cluster: { workers: [{ count: 2, speed: 0.5 }] },
    workload: [{ bag: { count: 4, duration: 9, limit: 9 } }],
  };
  expect(search(keys, [])).toMatchObject({ status: 1, failures: [{ kind: 'tasks-failed', size: { faults: 0 } }] });
});

test.each([
  ['black-hole-worker', 'faulty', 1],
  ['black-hole-worker', 'fixed', 0],
  ['lost-completion', 'fixed', 0],
])("under the scenario's own faults, the shipped scheduler is the measure: %s, %s", (name, variant, status) => {
  const words = ['explore', name, '--variant', variant, '--seeds', '1..4', '--jobs', '1', '--out', scratchFolder()];
  expect(clustersim(words).status).toBe(status);
});

test('faults that have nothing to act on are refused', () => {
  expect(search({}, ['--faults', 'shutdown']).status).toBe(2);
});
