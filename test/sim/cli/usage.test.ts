import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { VERSION } from '../../../sim/version.js';
import { BIN, clustersim, contentsOf, execute, folderWith, scratchFolder, startClustersim } from '../../support/cli.js';
import { bag } from './scenarios.js';

test.for([
  ['', 'the commands run, list'],
  ['rnu x', 'Did you mean "run"?'],
  ['run', 'got 0, need 1'],
  ['run a b', 'the argument "b" is one too many'],
  ['run a --sead 1', '--sead is not an option'],
  ['run a --tarce b', 'Did you mean "--trace"?'],
  ['sweep a --metrics=b', 'Did you mean "--metric"?'],
  ['run a --scenaro b', 'is not an option\n  See "clustersim run --help".'],
  ['run a --out d --trace d/trace.jsonl', '--trace names a file in the folder of --out'],
  ['run a --seed 1.5', 'whole number'],
  ['run a --seed 1e99', 'whole number'],
  ['run a --seed', '--seed needs a value'],
  ['run a --seed 1 --seed=2', '--seed is given more than once'],
  ['run a --out=', 'out'],
  ['run a --json=maybe', '--json takes no value'],
  ['run a --scenario b', '--scenario is not an option'],
  ['explain a', '--task is required'],
  ['plan a', '--goal is required'],
  ['plan a --goal cost<1', 'Give --vary path=values, or --options FILE'],
  ['diff a', 'got 1, need 2'],
  ['export a --format svg --size big', '--size is "big", and must be one of "one-column", "two-column"'],
  ['explore a --budget 5m', '--budget: the unit "m" in "5m" is ambiguous'],
  ['sweep a --timeout 1d12h', '--timeout must be a time from 1ms to 24h'],
  ['sweep a --retry=yes', '--retry takes no value'],
  ['report a --dirs b', '--dirs is not an option'],
  ['run a -- b', 'the argument "b" is one too many'],
  ['run a --constructor 1', '--constructor is not an option'],
  ['run a -x', '-x is not an option'],
  ['sweep a --shard 1/2', '--shard needs --out'],
  ['report a - b', '"report" takes paths, and not "-"'],
  ['merge - --out b', '"merge" takes paths, and not "-"'],
  ['export a --format swf --out -', '--out takes a path, and not "-"'],
  ['run scenarios/examples/small-machine.swf', 'The one that comes with clustersim is'],
  ['run bag --scheduler scenarios/schedulers/minimal.ts', 'The one that comes with clustersim is'],
  ['run nowhere.yaml --json', 'nowhere.yaml'],
])('"clustersim %s" is a usage error', ([line, message]) => {
  const { status, stdout, stderr } = clustersim(line.split(' ').filter(Boolean), { cwd: scratchFolder() });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('a sweep file is not taken for a scenario', () => {
  const { status, stderr } = clustersim(['run', 'scenarios/sweeps/policies.yaml']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/is a sweep file.*clustersim sweep/s)]);
});

test('a trace is not taken for a scenario', () => {
  const cwd = folderWith(bag(2));
  clustersim(['run', 's.json', '--trace', 't.jsonl'], { cwd });
  const { status, stderr } = clustersim(['run', 't.jsonl'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/is a run's trace.*--out/s)]);
});

test("a mistyped key is named, and not blamed on a table that lacks its machine's size", () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'jobs.csv'), 'id,submit,duration,cores\na,0,10,2\n');
  expect(clustersim(['run', 'jobs.csv'], { cwd }).stderr).toContain('does not say how large its machine is');
  const { stderr } = clustersim(['run', 'jobs.csv', '--set', 'cluster.workers.0.coers=8'], { cwd });
  expect(stderr).toMatch(/unknown key "coers".*Did you mean "cores"/s);
});

test("a run and a search leave a sweep's folder alone", () => {
  const cwd = folderWith(bag(2));
  clustersim(['sweep', 's.json', '--seeds', '1..2', '--jobs', '1', '--out', 'grid'], { cwd });
  const before = contentsOf(join(cwd, 'grid'));
  for (const command of ['run', 'explore']) {
    const { status, stderr } = clustersim([command, 's.json', '--out', 'grid'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('this folder holds a sweep')]);
  }
  expect(contentsOf(join(cwd, 'grid'))).toEqual(before);
});

test("a search's first line counts the runs that it could not judge", () => {
  const words = ['explore', 'bag', '--set', 'limits.time=1ms', '--seeds', '1..2', '--jobs', '1'];
  expect(clustersim(words).stdout.split('\n')[0]).toContain('2 runs ended inconclusive');
});

test('"help" gives the help', () => {
  expect(clustersim(['help'])).toMatchObject({ status: 0, stdout: clustersim(['--help']).stdout, stderr: '' });
});

test('--version gives the version', () => {
  expect(clustersim(['--version']).stdout).toBe(`${VERSION}\n`);
});

test('a closed pipe ends quietly', async () => {
  const { child, ended } = startClustersim(['run', 's.json'], folderWith(bag(10)));
  child.stdout.destroy();
  expect(await ended).toEqual({ status: 0, signal: null, stderr: '' });
});

test('an error that is not about the input is called a defect, with status 3', () => {
  const cwd = folderWith(bag(10));
  writeFileSync(join(cwd, 'break.mjs'), 'Number.prototype.toPrecision = () => { throw new Error("planted"); };');
  const words = ['--import', pathToFileURL(join(cwd, 'break.mjs')).href, BIN, 'run', 's.json'];
  const { status, stderr } = execute(process.execPath, words, { cwd });
  expect(status).toBe(3);
  expect(stderr).toMatch(/defect in clustersim.*planted/s);
});
