import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { openRequest } from '../../../sim/run/node/scenario-request.js';
import { clustersim, execute, folderWith, ROOT, scratchFolder, startClustersim } from '../../support/cli.js';
import { skipWithout } from '../../support/programs.js';
import { MINIMAL_PY, runRequest, SMALL } from '../../support/schedulers.js';

const GREET = `read -r line; echo '{"protocol":1}'`;
const ANSWER_ALL = `while read -r line; do echo '{"outputs":[]}'; done`;
const STALL_THRESHOLD = { timeout: 60_000 };

/** Starts a grandchild, and notes its pid and the command's own. */
const leavePids = (folder) => `sleep 600 & echo $! $$ > '${folder}/new'; mv '${folder}/new' '${folder}/pids'`;

async function expectAllGone(folder) {
  const pids = readFileSync(join(folder, 'pids'), 'utf8').trim().replace(' ', ',');
  // A zombie has ended, and only waits for its parent to say so.
  await vi.waitFor(
    () => expect(execute('ps', ['-o', 'stat=', '-p', pids]).stdout).not.toMatch(/^\s*[^Z\s]/m),
    STALL_THRESHOLD,
  );
}

const started = (folder) => vi.waitFor(() => expect(existsSync(join(folder, 'pids'))).toBe(true), STALL_THRESHOLD);

test.for([
  ['exit 7', 'exited with status 7', 'exited'],
  ['kill -s KILL $$', 'was ended by signal 9', 'exited'],
  ['kill -s KILL 0', 'was killed', 'exited'],
  ['sleep 600', 'gave no answer in 1 s', 'hung'],
  [`printf '{"outputs":[]}'; sleep 600`, 'flush', 'hung'],
  ['echo débogage; sleep 600', '"débogage", which is not JSON', 'wrong-output'],
  ["echo '[]'; sleep 600", 'has no "outputs"', 'wrong-output'],
  [`echo '{"outputs":[{"kind":"work","label":"x","steps":NaN}]}'`, 'is not JSON', 'wrong-output'],
  [`echo '{"outputs":3}'`, 'must be a list', 'wrong-output'],
  [`echo '{"outputs":[{"kind":"ping","worker":"nobody"}]}'; sleep 600`, 'the name of a worker', 'wrong-output'],
])('a command that goes on with `%s` is a finding, and leaves no process', async ([script, problem, kind], context) => {
  skipWithout('ps', context);
  const folder = scratchFolder();
  const schedulerCommand = `${leavePids(folder)}; ${GREET}; read -r line; ${script}`;
  const [finding] = runRequest({ schedulerCommand, schedulerTimeoutMs: 1000 }).findings;
  const text = expect.stringContaining(problem);
  expect(finding.details.error).toMatchObject({ kind, text, input: { kind: 'worker-joined' } });
  await expectAllGone(folder);
});

test('an endless line is cut off', () => {
  const [finding] = runRequest({ schedulerCommand: `${GREET}; yes | tr -d '\\n'` }).findings;
  expect(finding.details.error.text).toContain('more than 16 MiB');
});

test('a command that does not read cannot block a long input', () => {
  const document = { ...SMALL, workload: [{ bag: { name: 'x'.repeat(100), count: 1000, duration: 1 } }] };
  const request = { schedulerCommand: `${GREET}; yes '{"outputs":[]}'`, schedulerTimeoutMs: 1000 };
  expect(runRequest(request, { document }).findings[0].details.error).toMatchObject({
    kind: 'hung',
    text: expect.stringContaining('does not read'),
  });
});

test.for([
  ['exit 127', /did not start as a scheduler: the command exited with status 127/],
  ['echo hello', /did not start.*"hello"/],
  [`echo '{"protocol":9}'`, /speaks protocol 9/],
])('`%s` is no scheduler', ([schedulerCommand, problem]) => {
  expect(() => runRequest({ schedulerCommand })).toThrow(problem);
});

test.for([
  [true, 1],
  [false, 3],
])('with reusable: %s, three runs take %i processes', ([reusable, count]) => {
  const log = join(scratchFolder(), 'log');
  const answer = `{"protocol":1,"reusable":${reusable},"outputs":[]}`;
  const schedulerCommand = `echo >> '${log}'; while read -r line; do echo '${answer}'; done`;
  expect([1, 2, 3].map(() => runRequest({ schedulerCommand }).verdict)).toEqual(['stall', 'stall', 'stall']);
  expect(readFileSync(log, 'utf8')).toHaveLength(count);
});

test('a saved scenario holds a marker, and never the command', () => {
  const scenario = join(folderWith(SMALL), 's.json');
  const { saved } = openRequest({ scenario, schedulerCommand: 'secret' }).load();
  expect(saved.parts).toEqual({ manager: { use: 'command' } });
  expect(JSON.stringify(saved)).not.toContain('secret');
  expect(() => openRequest({ scenario }).loadData(saved)).toThrow(/--scheduler-command/);
});

describe('no process is left', () => {
  beforeEach((context) => skipWithout('ps', context));

  test.for(['SIGINT', 'SIGTERM', 'SIGKILL'])('after %s', async (signal) => {
    const folder = folderWith(SMALL);
    const command = `trap '' INT TERM HUP; ${GREET}; ${leavePids(folder)}; sleep 600`;
    const { child, ended } = startClustersim(['run', 's.json', '--scheduler-command', command], folder);
    await started(folder);
    child.kill(signal);
    expect((await ended).signal).toBe(signal);
    await expectAllGone(folder);
  });

  test('after a run that ends', async () => {
    const folder = scratchFolder();
    runRequest({ schedulerCommand: `${leavePids(folder)}; ${GREET}; ${ANSWER_ALL}; sleep 600` });
    await expectAllGone(folder);
  });

  test('after its thread is terminated', async () => {
    const folder = scratchFolder();
    const module = pathToFileURL(join(ROOT, 'dist/sim/plugins/node/line-process.js'));
    const command = JSON.stringify(`${leavePids(folder)}; sleep 600`);
    const thread = new Worker(`import('${module}').then((m) => new m.LineProcess(${command}, 1e6).exchange(''))`, {
      eval: true,
    });
    await started(folder);
    await thread.terminate();
    await expectAllGone(folder);
  });
});

test('a run with a command can be explained without it, and replayed only with it', (context) => {
  skipWithout('python3', context);
  const cwd = folderWith(SMALL);
  const flag = ['--scheduler-command', MINIMAL_PY];
  expect(clustersim(['run', 's.json', '--out', 'first', ...flag], { cwd }).status).toBe(0);
  expect(clustersim(['explain', 'first', '--task', 'b'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  expect(clustersim(['replay', 'first'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(flag[0]),
  });
  expect(clustersim(['replay', 'first', ...flag], { cwd }).status).toBe(0);
});

test("a module's stray rejection is bad input, and its writes stay off standard output", () => {
  const cwd = folderWith(SMALL);
  const source = `async function later() { throw new Error('late'); }
    export default () => ({ step() { process.stdout.write('noise'); later(); return []; } });`;
  writeFileSync(join(cwd, 'mine.ts'), source);
  const { status, stdout, stderr } = clustersim(['run', 's.json', '--scheduler', 'mine.ts', '--json'], { cwd });
  expect(status).toBe(2);
  expect(stdout).toBe('');
  expect(stderr).toContain('failed outside a step: late (at mine.ts:1)');
});

test("a module's real timer does not keep the process alive", () => {
  const cwd = folderWith(SMALL);
  writeFileSync(join(cwd, 'mine.mjs'), 'setInterval(() => {}, 1000); export default () => ({ step: () => [] });');
  expect(clustersim(['run', 's.json', '--scheduler', 'mine.mjs'], { cwd }).status).toBe(1);
});

describe('with batchesResults', () => {
  const FOUR_AT_ONCE = {
    cluster: { workers: [{ count: 4, cores: 1 }] },
    workload: [{ bag: { count: 8, duration: 1 } }],
  };

  function kindsOnEachLine(document) {
    const log = join(scratchFolder(), 'log');
    const schedulerCommand = `while read -r line; do printf '%s\\n' "$line" >> '${log}'; printf '%s\\n' "$line"; done | ${MINIMAL_PY}`;
    expect(runRequest({ schedulerCommand }, { document }).verdict).toBe('ok');
    const lines = readFileSync(log, 'utf8').trim().split('\n');
    return lines.map((line) => [JSON.parse(line)].flat().map(({ kind }) => kind));
  }

  test('the results of an instant share a line with its pass', (context) => {
    skipWithout('python3', context);
    const instant = ['result', 'result', 'result', 'result', 'pass'];
    expect(kindsOnEachLine(FOUR_AT_ONCE).filter((kinds) => kinds.includes('result'))).toEqual([instant, instant]);
  });

  test('nothing waits where inputs take time', (context) => {
    skipWithout('python3', context);
    const lines = kindsOnEachLine({ ...FOUR_AT_ONCE, costs: { perInput: '1ms' } });
    expect(lines.filter((kinds) => kinds.includes('result'))).toEqual(new Array(8).fill(['result']));
  });

  test.for([
    ['{"outputs":[]}', 'batch'],
    ['[{"outputs":[]}]', 'batch'],
    ['[{"outputs":[]},{"outputs":[{"kind":"error","message":"oops"}]}]', 'pass'],
  ])('the answer %s to two inputs is put down to the %s', ([answer, kind]) => {
    const dispatch = '{"outputs":[{"kind":"dispatch","task":"a","worker":"node0","attempt":1}]}';
    const schedulerCommand = `read -r line; echo '{"protocol":1,"batchesResults":true}'
      while read -r line; do case $line in
        \\[*) echo '${answer}';; *'"pass"'*) echo '${dispatch}';; *) echo '{"outputs":[]}';;
      esac; done`;
    expect(runRequest({ schedulerCommand }).findings[0].details.error.input.kind).toBe(kind);
  });
});
