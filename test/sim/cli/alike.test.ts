import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BIN, clustersim, execute, readCsv } from '../../support/cli.js';
import { bag } from './scenarios.js';

/** Each command that reads a path: one that it accepts, and the flags that it needs, with `OUT` for its output. */
const COMMANDS = [
  ['run', 's.json', '--out OUT'],
  ['validate', 's.json', ''],
  ['explain', 'run', '--task bag-0'],
  ['replay', 'run', '--out OUT'],
  ['diff', 'run', 'run'],
  ['analyze', 'log', '--out OUT'],
  ['calibrate', 'run', '--out OUT'],
  ['explore', 's.json', '--seed 1 --out OUT'],
  ['sweep', 's.json', '--out OUT'],
  ['plan', 's.json', '--vary cluster.workers.0.count=1..2 --goal makespanSeconds<1h --out OUT'],
  ['merge', 'shard', '--out OUT'],
  ['report', 'run', '--out OUT'],
  ['export', 'run', '--format swf --out OUT'],
  ['live', 's.json', '--out OUT'],
];

let cwd: string;

function run(line) {
  return clustersim(line.split(' ').filter(Boolean), { cwd });
}

beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
  writeFileSync(join(cwd, 's.json'), JSON.stringify({ version: 1, ...bag(10) }));
  writeFileSync(join(cwd, 'notes'), 'mine');
  run('run s.json --out run');
  run('export run --format taskvine --out log');
  run('sweep s.json --metric tasksDone --shard 1/1 --out shard');
});

afterAll(() => rmSync(cwd, { recursive: true, force: true }));

/** A refusal is a line that says what is wrong and one that says what to do, and changes nothing. */
function expectRefusal(line, problem) {
  const before = readdirSync(cwd);
  const { status, stdout, stderr } = run(`${line} --json`);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^(note: .*\n)*error: .*\n {2}[A-Z].*[.?]\n$/);
  expect(stderr).toMatch(problem);
  expect(readdirSync(cwd)).toEqual(before);
}

test.for(COMMANDS)('%s names an input that is not there', ([command, , flags]) => {
  expectRefusal(`${command} absent ${flags}`, /absent: no such f|no file .* is named "absent"/);
});

test.for([...COMMANDS.filter(([, , flags]) => flags.includes('OUT')), ['playground', '', '--out OUT']])(
  "%s leaves a user's file alone",
  ([command, input, flags]) => {
    expectRefusal(`${command} ${input} ${flags.replace('OUT', 'notes')}`, /notes: (cannot write|will not overwrite)/);
    expect(readFileSync(join(cwd, 'notes'), 'utf8')).toBe('mine');
  },
);

test.for(['explain shard --task a', 'diff run shard', 'export shard --format swf --out log.swf'])(
  '%s is told of the sweep',
  (line) => {
    expectRefusal(line, /shard: this folder holds a sweep/);
  },
);

test.for([
  ['calibrate', 'run'],
  ['live', 's.json'],
])('%s leaves nothing when no byte can be written', ([command, input]) => {
  const before = readdirSync(cwd);
  const words = ['-c', 'ulimit -f 0; exec "$@"', 'bash', process.execPath, BIN, command, input, '--out', 'new/deep'];
  expect(execute('bash', words, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('too large') });
  expect(readdirSync(cwd)).toEqual(before);
});

test("a table is read alike in any locale, and across the host's change to summer time", () => {
  const rows = ['JOBID,SUBMIT TIME,RUNTIME', '1,2024-03-31 01:30:00,60', '2,2024-03-31 03:30:00,60'];
  writeFileSync(join(cwd, 'jobs.csv'), rows.join('\n'));
  const words = ['run', 'jobs.csv', '--set', 'cluster.workers.0.cores=1', '--out', 'jobs'];
  const { stdout } = clustersim(words, { cwd, env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Europe/Berlin' } });
  expect(readCsv(cwd, 'jobs/tasks.csv').map(({ submit_s }) => Number(submit_s))).toEqual([0, 7200]);
  expect(stdout).toContain('2.02 h');
});

test('a report goes where --out says, and not into the folder', () => {
  expect(JSON.parse(run('report shard --out page.html --json').stdout).file).toBe('page.html');
  expect(readFileSync(join(cwd, 'page.html'), 'utf8')).toMatch(/^<!doctype html>/);
  expect(readdirSync(join(cwd, 'shard'))).not.toContain('report.html');
});
