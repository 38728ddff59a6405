import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { clustersim, folderWith, ROOT } from '../../../support/cli.js';

const JOBS = { cluster: { workers: [{ count: 2 }] }, workload: [{ bag: { count: 4, duration: 9 } }] };
const RULES = `export default () => {
  const started = new Set();
  return { 'starts once': ({ kind, task }) => kind !== 'process-started' || (!started.has(task) && started.add(task)) };
};`;
const SEARCH = ['explore', 's.json', '--jobs', '1', '--json'];
const WITH_RULES = [...SEARCH, '--invariants', 'rules.mjs', '--out', 'found'];

function project() {
  const cwd = folderWith(JOBS);
  writeFileSync(join(cwd, 'rules.mjs'), RULES);
  return cwd;
}

function reportOf(words, cwd) {
  return JSON.parse(clustersim(words, { cwd }).stdout);
}

test('invariants start afresh in each run, and a broken one is shrunk, rerun and tested with every flag', () => {
  const cwd = project();
  expect(reportOf([...WITH_RULES, '--seeds', '1..3', '--faults', 'none'], cwd).passed).toBe(true);
  const words = [...WITH_RULES.filter((word) => word !== '--json'), '--fail-fast', '--scheduler-timeout', '5min'];
  const rerun = /Run it: .*clustersim (.*)/.exec(clustersim(words, { cwd }).stdout)[1].split(' ');
  expect(rerun).toContain('300000ms');
  expect(reportOf([...rerun, '--json'], cwd)).toMatchObject({
    tasks: { total: 1 },
    findings: [{ details: { invariant: 'starts once' } }],
  });
  const text = readFileSync(rerun[1].replace('.yaml', '.test.ts'), 'utf8');
  expect(text).toContain("import invariants from '../rules.mjs';");
  expect(text).toContain('{ schedulerTimeoutMs: 300000, invariants: invariants() }');
  expect(Number(/timeout: (\d+)/.exec(text)[1])).toBeGreaterThan(2 * 300_000);
});

test("a shrunk case keeps the user's scheduler, though the shipped one breaks the invariant too", () => {
  const cwd = project();
  const scheduler = join(ROOT, 'scenarios/schedulers/minimal.ts');
  const [{ scenario }] = reportOf(
    [...WITH_RULES, '--scheduler', scheduler, '--faults', 'crash', '--fail-fast'],
    cwd,
  ).failures;
  expect(readFileSync(resolve(cwd, scenario), 'utf8')).toContain('minimal.ts');
});

test.for(['SIGINT', 'SIGKILL'])('after %s, the failure is there with how far the search got', async (signal) => {
  const cwd = project();
  const partial = join(cwd, 'found/explore-partial.json');
  const child = spawn(process.execPath, [join(ROOT, 'dist/sim/bin/clustersim.js'), ...WITH_RULES, '--budget', '2min'], {
    cwd,
  });
  const printed = child.stdout.toArray();
  const ended = once(child, 'close');
  await vi.waitUntil(() => existsSync(partial), { timeout: 60_000 }).finally(() => child.kill(signal));
  expect(await ended).toEqual([null, signal]);
  const text = readFileSync(partial, 'utf8');
  const { finished, passed, runs, failures } = JSON.parse(text);
  expect([finished, passed, runs >= failures[0].seeds[0]]).toEqual([false, false, true]);
  expect((await printed).join('')).toBe(signal === 'SIGINT' ? text : '');
  expect(reportOf(['run', failures[0].scenario, '--invariants', 'rules.mjs', '--json'], cwd).verdict).toBe('violation');
});

test('--no-shrink keeps the run as it was found, and a finished search leaves no partial files', () => {
  const cwd = project();
  const [{ shrinking, size }] = reportOf([...WITH_RULES, '--fail-fast', '--no-shrink', '--no-vary'], cwd).failures;
  expect([shrinking, size.tasks]).toEqual(['not-tried', 4]);
  expect(readdirSync(join(cwd, 'found')).filter((name) => /partial|so-far/.test(name))).toEqual([]);
});

test('a corpus is run again, and the search goes on with new seeds', () => {
  const cwd = project();
  const words = [...SEARCH, '--corpus', 'kept/corpus.json'];
  const saved = () => JSON.parse(readFileSync(join(cwd, 'kept/corpus.json'), 'utf8'));
  reportOf([...words, '--seeds', '1..40'], cwd);
  const first = saved();
  expect(reportOf([...words, '--budget', '1ms'], cwd)).toMatchObject({ seeds: { first: 41 }, origins: { saved: 1 } });
  expect(saved().trials).toEqual(first.trials);
  expect(reportOf([...words, '--seeds', '50..149'], cwd).origins.saved).toBe(first.trials.length);
  expect(saved().trials.length).toBeGreaterThan(first.trials.length);

  const before = saved();
  for (const wrong of [
    [...words, '--faults', 'crash'],
    [...SEARCH, '--corpus', 's.json'],
  ]) {
    expect(clustersim(wrong, { cwd }).status).toBe(2);
  }
  expect(saved()).toEqual(before);
});

test('the report counts the saved trials that no longer fit the scenario', () => {
  const cwd = project();
  const words = [...SEARCH, '--corpus', 'corpus.json'];
  reportOf([...words, '--seeds', '1..1'], cwd);
  const file = join(cwd, 'corpus.json');
  const fitting = { seed: 1, shape: {}, faults: [] };
  const unfit = { seed: 2, shape: {}, faults: [{ kind: 'crash', worker: 'removed', at: 1 }] };
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), trials: [unfit, fitting, unfit] }));
  expect(reportOf([...words, '--seeds', '2..4'], cwd).origins).toEqual({ saved: 1, replacing: 2 });
});

test('a resumed search begins with the run that failed, until it fails no more', () => {
  const cwd = project();
  const resumed = ['--corpus', 'corpus.json', '--no-shrink', '--fail-fast'];
  const { failures } = reportOf([...WITH_RULES, ...resumed], cwd);
  const again = reportOf([...WITH_RULES, ...resumed], cwd);
  expect(again).toMatchObject({ runs: 1, origins: { saved: 1 }, failures: [{ message: failures[0].message }] });
  expect(reportOf([...SEARCH, ...resumed, '--seeds', '100..120'], cwd).passed).toBe(true);
});

test('shards of a guided search merge to the whole', () => {
  const cwd = project();
  const words = [...SEARCH, '--seeds', '1..90'];
  for (const shard of ['1', '2']) {
    clustersim([...words, '--shard', `${shard}/2`, '--out', shard], { cwd });
  }
  const whole = reportOf(words, cwd);
  expect(whole.origins.mutated).toBeGreaterThan(30);
  expect(reportOf(['merge', '1', '2', '--out', 'all', '--json'], cwd)).toEqual(whole);
});
