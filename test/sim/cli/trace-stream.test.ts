import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, clustersim, execute, folderWith, ROOT, scratchFolder } from '../../support/cli.js';
import { RECORDINGS } from '../run/logs/logs.js';

/** Its trace is many times what a pipe holds, and more than is written at once. */
const BAG = { cluster: { workers: [{ count: 4 }] }, workload: [{ bag: { count: 4000, duration: '1s' } }] };

/** In the script, `run` runs the bag. A pipeline fails if any of its commands does. */
function shell(script, cwd) {
  const prelude = 'set -o pipefail; node=$0 bin=$1; run() { "$node" "$bin" run s.json "$@"; }';
  return execute('bash', ['-c', `${prelude}; ${script}`, process.execPath, BIN], { cwd });
}

const read = (...path) => readFileSync(join(...path), 'utf8');

test("a slow reader of standard output gets the folder's trace and nothing else", () => {
  const cwd = folderWith(BAG);
  const { status, stdout, stderr } = shell('run --trace - --out kept | { sleep 1; cat; }', cwd);
  expect(status).toBe(0);
  expect(stdout === read(cwd, 'kept/trace.jsonl')).toBe(true);
  expect(stderr).toContain('4,000 of 4,000 done');
});

test("waiting for a reader is not taken for a hang of the user's scheduler", () => {
  const scheduler = join(ROOT, 'scenarios/schedulers/minimal.ts');
  const script = `run --scheduler '${scheduler}' --scheduler-timeout 1s --trace - | { read -r; sleep 2; tail -1; }`;
  const { status, stdout } = shell(script, folderWith(BAG));
  expect(status).toBe(0);
  expect(JSON.parse(stdout).kind).toBe('end');
});

test('a full pipe that does not block is asked again, and no byte is lost', () => {
  const cwd = folderWith(BAG);
  // Any program that shares the pipe may make it non-blocking at any time.
  const meddler = `process.stdout._handle.setBlocking = () => 0;
    const wait = Atomics.wait;
    Atomics.wait = (...given) => {
      require('node:fs').writeFileSync('waited', '');
      return wait(...given);
    };`;
  writeFileSync(join(cwd, 'meddler.cjs'), meddler);
  const reader = 'for i in $(seq 600); do [ -e waited ] || sleep 0.05; done; cat';
  const { status, stdout } = shell(`NODE_OPTIONS='-r ./meddler.cjs' run --trace - --out kept | { ${reader}; }`, cwd);
  expect(status).toBe(0);
  expect(existsSync(join(cwd, 'waited'))).toBe(true);
  expect(stdout === read(cwd, 'kept/trace.jsonl')).toBe(true);
});

test("analyze streams the same trace that it saves, with a DONE for each of the log's done tasks", () => {
  const cwd = scratchFolder();
  const words = ['analyze', join(RECORDINGS, 'leak-loop-7.10.0'), '--trace', '-', '--out', 'kept'];
  const { status, stdout, stderr } = clustersim(words, { cwd });
  const { tasks, verdict } = JSON.parse(read(cwd, 'kept/summary.json'));
  expect(status).toBe(1);
  expect(stderr).toContain(verdict);
  expect(stdout === read(cwd, 'kept/trace.jsonl')).toBe(true);
  expect(stdout.match(/"to":"DONE"/g)).toHaveLength(tasks.done);
});

test('a file that fills up stops the run with a hint, and lacks the end line', () => {
  const cwd = folderWith(BAG);
  const { status, stdout, stderr } = shell('ulimit -f 100; run --trace filed', cwd);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^[^\n]*filed: cannot write the trace: file too large\n.*ulimit -f[^\n]*\n$/);
  expect(read(cwd, 'filed')).toMatch(/^{"kind":"header"/);
  expect(read(cwd, 'filed')).not.toContain('"kind":"end"');
});

test('a reader that leaves changes neither the report nor the status', () => {
  const { status, stdout, stderr } = shell('run --trace - | head -1', folderWith(BAG));
  expect(status).toBe(0);
  expect(JSON.parse(stdout).kind).toBe('header');
  expect(stderr).toMatch(/^s \(seed 1\): ok/);
});

test('a named pipe in the folder gets the trace and stays, and nothing waits on it later', () => {
  const cwd = folderWith(BAG);
  const script = 'mkdir d; mkfifo d/trace.jsonl; cat d/trace.jsonl > piped & run --out d --trace filed && wait';
  expect(shell(script, cwd).status).toBe(0);
  expect(read(cwd, 'piped')).toMatch(/"kind":"end".*\n$/);
  expect(read(cwd, 'piped') === read(cwd, 'filed')).toBe(true);
  expect(statSync(join(cwd, 'd/trace.jsonl')).isFIFO()).toBe(true);
  expect(clustersim(['replay', 'd'], { cwd }).status).toBe(0);
  expect(clustersim(['explain', 'd', '--task', 'bag-0'], { cwd }).stderr).toContain('there is no trace.jsonl');
});

test.for([
  [['--trace', 'mine.txt'], 'will not overwrite'],
  [['--trace', 'no/such/folder'], 'cannot write the trace'],
  [['--trace', '-', '--json'], 'both need standard output'],
  [['--trace', '/dev/full'], 'no space left'],
])('%j is bad input', ([flags, problem], { skip }) => {
  skip(flags.includes('/dev/full') && !existsSync('/dev/full'), 'there is no /dev/full');
  const cwd = folderWith(BAG);
  writeFileSync(join(cwd, 'mine.txt'), 'mine');
  const outcome = clustersim(['run', 's.json', ...flags], { cwd });
  expect(outcome).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(problem) });
  expect(read(cwd, 'mine.txt')).toBe('mine');
});
