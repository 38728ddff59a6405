import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { BIN, clustersim, contentsOf, execute, folderWith, readCsv, startClustersim } from '../../support/cli.js';
import { bag, CHAIN, tasksNamed } from '../cli/scenarios.js';

const LONG_RUN = ['run', 's.json', '--set', 'workload.0.bag.count=2000000'];

function runInto(cwd, folder, ...flags) {
  return clustersim(['run', 's.json', '--out', folder, ...flags], { cwd });
}

function sum(rows, value) {
  return rows.reduce((total, row) => total + value(row), 0);
}

async function whileWriting(cwd, folder) {
  const started = startClustersim([...LONG_RUN, '--out', folder], cwd);
  const hasBegun = (name) => name.startsWith('.') && statSync(join(cwd, folder, name, 'trace.jsonl')).size > 0;
  await vi.waitFor(() => expect(readdirSync(join(cwd, folder)).some(hasBegun)).toBe(true), { timeout: 60_000 });
  return started;
}

describe('the files', () => {
  test('agree with a chain worked out by hand, at 100 us a message', () => {
    const cwd = folderWith(CHAIN);
    const { stdout } = runInto(cwd, 'out', '--json');
    const files = contentsOf(join(cwd, 'out'));
    expect(files['summary.json']).toBe(stdout);

    const [make, use] = readCsv(cwd, 'out/tasks.csv');
    expect(make).toMatchObject({
      task: 'make',
      state: 'DONE',
      start_s: '0.000100',
      end_s: '2.000200',
      worker: 'node0',
    });
    expect(use).toMatchObject({ submit_s: '0.000000', eligible_s: '2.000200', cores: '2', attempts: '1' });
    const transfers = readCsv(cwd, 'out/transfers.csv');
    expect(transfers).toMatchObject([
      { file: 'f', source: 'node0', destination: 'gpu0', bytes: '1000000', outcome: 'success', end_s: use.start_s },
    ]);
    expect(transfers[0].end_s - transfers[0].start_s).toBeCloseTo(1.0001, 5);

    const bins = readCsv(cwd, 'out/throughput.csv');
    expect(sum(bins, (bin) => Number(bin.tasks_done))).toBe(2);
    expect(sum(bins, (bin) => bin.busy_cores * (bin.end_s - bin.start_s))).toBeCloseTo(2 * 1 + 1 * 2, 5);
    expect(bins.at(-1).end_s).toBe(use.end_s);

    const [header, ...entries] = files['trace.jsonl'].trimEnd().split('\n').map(JSON.parse);
    expect(header).toMatchObject({ formatVersion: 1 });
    expect(entries.find((entry) => entry.kind === 'process-started')).toMatchObject({
      timeUs: 100,
      side: 'truth',
      task: 'make',
      worker: 'node0',
    });
  });

  test('leave the digest as it is without them', () => {
    const cwd = folderWith(bag(50));
    expect(runInto(cwd, 'out', '--json').stdout).toBe(clustersim(['run', 's.json', '--json'], { cwd }).stdout);
  });

  test('keep awkward names as text', () => {
    const cwd = folderWith(tasksNamed(['=1+1', '@sum', 'a,"b"', 'é']));
    runInto(cwd, 'out');
    expect(readCsv(cwd, 'out/tasks.csv').map((row) => row.task)).toEqual(["'=1+1", "'@sum", 'a,"b"', 'é']);
  });

  test('are drawn for a run that takes no time', () => {
    const cwd = folderWith({
      cluster: { workers: [{ name: 'node', cores: 1 }], network: { latency: 0 } },
      workload: [{ bag: { count: 3000, duration: 0 } }],
    });
    expect(runInto(cwd, 'out')).toMatchObject({ status: 0, stderr: '' });
    expect(Object.values(contentsOf(join(cwd, 'out'))).join()).not.toContain('NaN');
  });

  test('depend on the seed, but not on the folder, the locale or the time zone', () => {
    const cwd = folderWith(bag(3000));
    runInto(cwd, 'a');
    clustersim(['run', 's.json', '--out', 'b é/c'], { cwd, env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Kathmandu' } });
    runInto(cwd, 'other', '--seed', '2');
    expect(contentsOf(join(cwd, 'b é/c'))).toEqual(contentsOf(join(cwd, 'a')));
    expect(readCsv(cwd, 'other/tasks.csv')).not.toEqual(readCsv(cwd, 'a/tasks.csv'));
  });

  test.for([
    ['stuck-task-loop', '--variant=faulty'],
    ['stuck-task-loop', '--variant=fixed'],
    ['throughput-decay', '--variant=faulty'],
    ['s.json', '--seed=3'],
  ])('of %s %s are byte-identical on another major version of Node', (words, { skip }) => {
    const node = process.env.CLUSTERSIM_OTHER_NODE;
    skip(!node && process.env.CI !== 'true', 'CLUSTERSIM_OTHER_NODE does not name a second Node');
    expect(node, 'CLUSTERSIM_OTHER_NODE is required in CI').toBeTruthy();
    expect(execute(node, ['--version']).stdout.split('.')[0]).not.toBe(process.version.split('.')[0]);

    const cwd = folderWith(bag(1500));
    expect(clustersim(['run', ...words, '--out', 'here'], { cwd }).status).toBe(0);
    expect(clustersim(['run', ...words, '--out', 'there'], { cwd, node }).status).toBe(0);
    const bytesOf = (folder, name) => readFileSync(join(cwd, folder, name));
    const names = readdirSync(join(cwd, 'here'));
    expect(readdirSync(join(cwd, 'there'))).toEqual(names);
    expect(names.filter((name) => !bytesOf('here', name).equals(bytesOf('there', name)))).toEqual([]);
  });
});

describe('the folder', () => {
  test("replaces an earlier run, even from that run's own scenario, and keeps other files", () => {
    const cwd = folderWith(bag(20));
    runInto(cwd, 'out');
    writeFileSync(join(cwd, 'out/notes.txt'), 'mine');
    const first = contentsOf(join(cwd, 'out'));
    expect(clustersim(['run', 'out/scenario.json', '--out', 'out'], { cwd }).status).toBe(0);
    expect(contentsOf(join(cwd, 'out'))).toEqual(first);
    expect(runInto(cwd, 'out', '--seed', '2').status).toBe(0);
    expect(contentsOf(join(cwd, 'out'))).toMatchObject({
      'notes.txt': 'mine',
      'summary.json': expect.stringContaining('"seed": 2'),
    });
  });

  test.for(['scenario.json', 'tasks.csv', 'summary.json', 'checksums.json'])("never loses a user's own %s", (name) => {
    const cwd = folderWith(bag(20));
    mkdirSync(join(cwd, 'fresh'));
    runInto(cwd, 'used');
    for (const folder of ['fresh', 'used']) {
      writeFileSync(join(cwd, folder, name), '{}');
      const before = contentsOf(join(cwd, folder));
      expect(runInto(cwd, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining(name) });
      expect(contentsOf(join(cwd, folder))).toEqual(before);
    }
  });

  test('does not write through a link', () => {
    const cwd = folderWith(bag(20));
    symlinkSync('elsewhere.csv', join(cwd, 'tasks.csv'));
    expect(runInto(cwd, '.').status).toBe(2);
    expect(readdirSync(cwd).sort()).toEqual(['s.json', 'tasks.csv']);
  });

  test.for(['s.json', 's.json/below'])('cannot be %s, where a file is in the way', (folder) => {
    expect(runInto(folderWith(bag(20)), folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('file') });
  });

  test('is not made for a scenario with an error', () => {
    const cwd = folderWith({ ...bag(20), nonsense: 1 });
    expect(runInto(cwd, 'out').status).toBe(2);
    expect(existsSync(join(cwd, 'out'))).toBe(false);
  });

  test('stays as it was when a write fails halfway, as on a full disk', () => {
    const cwd = folderWith(bag(20));
    runInto(cwd, 'out');
    const before = contentsOf(join(cwd, 'out'));
    for (const folder of ['out', 'new/deep']) {
      const words = ['-c', 'ulimit -f 500; exec "$@"', 'bash', process.execPath, BIN, ...LONG_RUN, '--out', folder];
      expect(execute('bash', words, { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('too large'),
      });
    }
    expect(contentsOf(join(cwd, 'out'))).toEqual(before);
    expect(existsSync(join(cwd, 'new'))).toBe(false);
  });

  test('stays as it was after Ctrl-C', async () => {
    const cwd = folderWith(bag(20));
    runInto(cwd, 'out');
    const before = contentsOf(join(cwd, 'out'));
    const { child, ended } = await whileWriting(cwd, 'out');
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ signal: 'SIGINT', stderr: '' });
    expect(contentsOf(join(cwd, 'out'))).toEqual(before);
  });

  test('keeps the earlier result after SIGKILL, and the next run clears up', async () => {
    const cwd = folderWith(bag(20));
    runInto(cwd, 'out');
    const before = contentsOf(join(cwd, 'out'));
    const { child, ended } = await whileWriting(cwd, 'out');
    child.kill('SIGKILL');
    await ended;
    expect(contentsOf(join(cwd, 'out'))).toMatchObject(before);
    expect(runInto(cwd, 'out').status).toBe(0);
    expect(contentsOf(join(cwd, 'out'))).toEqual(before);
  });
});
