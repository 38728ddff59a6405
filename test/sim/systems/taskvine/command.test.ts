import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { BIN, clustersim, execute, folderWith, ROOT, readCsv, scratchFolder } from '../../../support/cli.js';
import { skipWithout } from '../../../support/programs.js';
import { listed, workers } from '../../../support/runs.js';
import { NEWEST, pythonOf, skipWithoutTaskVine, VERSIONS } from '../../../support/taskvine.js';

/** Nothing in it is random, so seeds differ only by what they do to the manager. */
const TREE = {
  cluster: { ...workers(6, 2), network: { bandwidth: '1GB/s', latency: '50us' } },
  scheduler: { replicas: 2 },
  workload: [{ reduction: { name: 'sum', leaves: 12, duration: 1, outputSize: '1MB' } }],
  faults: [{ kind: 'crash', worker: 'node1', at: 2.5, for: 1 }],
};
const ONE_TASK = { cluster: workers(1), workload: listed({ id: 'a', duration: 1 }) };

const flags = (version = NEWEST) => [
  '--system',
  'taskvine',
  '--python',
  pythonOf(version),
  '--scheduler-timeout',
  '2min',
];

/** Gives the variables under which Python runs this code first. */
function withStartUpCode(code) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'sitecustomize.py'), `import os, ndcctools.taskvine as vine\n${code}`);
  return { PYTHONPATH: folder };
}

describe('with TaskVine installed', () => {
  beforeEach(skipWithoutTaskVine);

  test.for([VERSIONS[0], NEWEST])(
    '%s gives one digest and one log from any folder, environment and thread',
    (version) => {
      const runs = [0, 1, 2].map((index) => {
        const cwd = folderWith(TREE);
        const TMPDIR = join(cwd, `temporary folder ${'x'.repeat(index * 77)}`);
        mkdirSync(TMPDIR);
        const env = {
          TMPDIR,
          TZ: ['UTC', 'Asia/Tokyo', ''][index],
          VINE_BANDWIDTH: `${index}k`,
          PAD: 'y'.repeat(index * 999),
        };
        const { digest } = JSON.parse(
          clustersim(['run', 's.json', ...flags(version), '--out', 'o', '--json'], { cwd, env }).stdout,
        );
        expect(readdirSync(TMPDIR)).toEqual([]);
        return { digest, log: readFileSync(join(cwd, 'o/taskvine/transactions'), 'utf8').replace(/.* START .*/, '') };
      });
      expect(runs).toEqual([runs[0], runs[0], runs[0]]);

      const cwd = folderWith(TREE);
      const [alone, threaded] = ['1', '2'].map((jobs) => {
        clustersim(['sweep', 's.json', ...flags(version), '--seeds', '1..4', '--jobs', jobs, '--out', jobs], { cwd });
        return readCsv(cwd, jobs, 'runs.csv').map(({ digest }) => digest);
      });
      expect([threaded, alone[0], new Set(alone).size]).toEqual([alone, runs[0].digest, 4]);
    },
  );

  test('its folder can be explained, reported, replayed, analysed and written over', () => {
    const cwd = folderWith(TREE);
    const runInto = () => clustersim(['run', 's.json', ...flags(), '--out', 'o', '--json'], { cwd });
    const { tasks, managerCpu } = JSON.parse(runInto().stdout);
    expect(managerCpu.msPerTaskByQuarter.map((ms) => ms > 0)).toEqual([true, true, true, true]);
    const steps = [
      ['explain', 'o', '--task', 'sum-1-1'],
      ['report', 'o'],
      ['replay', 'o', '--python', pythonOf(NEWEST)],
    ];
    expect(steps.map((words) => clustersim(words, { cwd }).status)).toEqual([0, 0, 0]);
    const analysed = JSON.parse(clustersim(['analyze', 'o/taskvine', '--json'], { cwd }).stdout);
    expect([analysed.verdict, analysed.tasks.done]).toEqual(['ok', tasks.done]);
    expect(runInto().status).toBe(0);
    writeFileSync(join(cwd, 'o/taskvine/my-plot.png'), '');
    expect(runInto().status).toBe(2);
  });

  test('it makes no socket but the pair that Node talks to a child through', (context) => {
    skipWithout('strace', context);
    const cwd = folderWith(TREE);
    const traced = ['-f', '-o', 'calls', '-e', 'trace=socket,connect,bind,listen,sendto,execve'];
    expect(
      execute('strace', [...traced, process.execPath, BIN, 'run', 's.json', ...flags(), '--out', 'o'], { cwd }).status,
    ).toBe(0);
    const calls = readFileSync(join(cwd, 'calls'), 'utf8');
    expect(calls).toContain(`execve("${pythonOf(NEWEST)}"`);
    expect(calls.match(/^\d+ +(socket|connect|bind|listen|sendto)\(.*/gm)).toBeNull();
  });

  test('a run that is killed leaves no process and no file', async (context) => {
    skipWithout('ps', context);
    const [cwd, TMPDIR] = [
      folderWith({ cluster: workers(4), workload: [{ bag: { count: 1e5, duration: 1 } }] }),
      scratchFolder(),
    ];
    const child = spawn(process.execPath, [BIN, 'run', 's.json', ...flags()], { cwd, env: { ...process.env, TMPDIR } });
    const processes = () =>
      execute('ps', ['axeww'])
        .stdout.split('\n')
        .filter((line) => line.includes(TMPDIR));
    const patiently = { timeout: 120_000, interval: 200 };
    await vi.waitFor(
      () => expect(readdirSync(TMPDIR, { recursive: true }).join()).toContain('transactions'),
      patiently,
    );
    child.kill('SIGKILL');
    await vi.waitFor(() => expect([processes(), readdirSync(TMPDIR)]).toEqual([[], []]), patiently);
  });

  test('the README quotes what the loop prints', () => {
    const [, quoted] = /```text\n(.*?)\n```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
    const { stdout } = clustersim(['run', 'taskvine-4038', ...flags('7.10.0')]);
    expect(quoted.split('\n').filter((line) => !stdout.includes(line))).toEqual([]);
  });

  test('a crash of the manager is a violation, with its signal and its last messages', () => {
    const crash = 'vine.Manager.cancel_by_task_id = lambda *_: __import__("ctypes").string_at(0)';
    const cwd = folderWith({ cluster: workers(1), workload: listed({ id: 'a', duration: 100, cancelAt: 10 }) });
    const { status, stdout } = clustersim(['run', 's.json', ...flags(), '--json'], {
      cwd,
      env: withStartUpCode(crash),
    });
    const [{ kind, message, evidence }] = JSON.parse(stdout).findings;
    expect([status, kind]).toEqual([1, 'violation']);
    expect(message).toContain('SIGSEGV');
    expect(evidence.join('\n')).toContain('info tasks_running 1');
  });

  test.for([
    ['an unknown setting', ['--set', 'system.tune.keepalive=1'], () => ({}), '"keepalive"'],
    ['another version', ['--set', 'system.version=7.10.0'], () => ({}), '7.10.0'],
    ['a missing compiler', [], () => ({ XDG_CACHE_HOME: scratchFolder(), PATH: scratchFolder() }), 'gcc'],
    [
      'a manager that takes no known worker',
      [],
      () =>
        withStartUpCode(
          'wait = vine.Manager.wait\nvine.Manager.wait = lambda self, t: self.set_password("x") or wait(self, t)',
        ),
      'protocol',
    ],
  ])('%s is bad input', ([, words, envOf, mention]) => {
    const cwd = folderWith(ONE_TASK);
    const { status, stderr } = clustersim(['run', 's.json', ...flags(), ...words, '--out', 'o'], { cwd, env: envOf() });
    expect([status, readdirSync(cwd)]).toEqual([2, ['s.json']]);
    expect(stderr).toContain(mention);
  });

  test('the shim compiles without warnings', () => {
    const sources = ['shim.c', 'arena.c'].map((name) => join(ROOT, 'python/clustersim/taskvine', name));
    const strictly = ['-shared', '-fPIC', '-O2', '-Wall', '-Wextra', '-Werror', '-o', join(scratchFolder(), 'shim.so')];
    expect(execute('cc', [...strictly, ...sources])).toMatchObject({ status: 0, stderr: '' });
  });
});

test('a Python without TaskVine is bad input', (context) => {
  skipWithout('python3', context);
  skipWithout('cc', context);
  const words = ['run', 's.json', '--system', 'taskvine', '--python', 'python3'];
  const { status, stderr } = clustersim(words, { cwd: folderWith(ONE_TASK) });
  expect(status).toBe(2);
  expect(stderr).toContain('taskvine-7.16.4.yml');
});

test.for([
  { scheduler: { queue: 'easy' } },
  { scheduler: { speculation: {} } },
  { scheduler: { retry: { backoff: '1s' } } },
  { parts: { recovery: 'taskvine-recovery' } },
  { cluster: workers(2), workload: listed({ id: 'a', duration: 1, workers: 2 }) },
  { cluster: workers(2, 1, { elastic: { min: 1 } }) },
  { faults: [{ kind: 'drop', type: 'complete' }] },
  { faults: [{ kind: 'crash', worker: 'manager', at: 1 }] },
  { system: { name: 'taskvine', urls: { none: 'up' } } },
  { faults: [{ kind: 'crash', worker: 'any', on: { event: 'reslt' } }] },
  {
    cluster: workers(1, 1, { disk: '1GB' }),
    workload: [{ bag: { count: 2, duration: 1, output: { size: '600MB' } } }],
  },
])('%j cannot be expressed', (keys) => {
  const cwd = folderWith({ ...ONE_TASK, ...keys });
  const { status, stderr } = clustersim(['validate', 's.json', '--system', 'taskvine'], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: s\.json:1:\d+: /);
});
