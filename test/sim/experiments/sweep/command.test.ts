import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { clustersim, folderWith, readCsv, startClustersim } from '../../../support/cli.js';
import { skipWithout } from '../../../support/programs.js';
import { MINIMAL_PY, MINIMAL_TS } from '../../../support/schedulers.js';
import { BAG } from '../../../support/sweep.js';

const SWEEP = ['sweep', 's.json', '--metric', 'makespanSeconds'];
const SLOW = { timeout: 120_000 };

test('runs.csv has the same bytes on one thread, and on two with a kill and a resume', SLOW, async () => {
  const cwd = folderWith(BAG);
  const words = [...SWEEP, '--vary', 'cluster.workers.0.count=1,2', '--seeds', '1..100'];
  const linesIn = (path) => readFileSync(join(cwd, path), 'utf8').split('\n').slice(1, -1);
  expect(clustersim([...words, '--jobs', '1', '--out', 'whole'], { cwd }).status).toBe(0);

  const { child, ended } = startClustersim([...words, '--jobs', '2', '--out', 'cut'], cwd);
  await vi.waitFor(() => expect(linesIn('cut/journal.jsonl').length).toBeGreaterThan(5), { ...SLOW, interval: 5 });
  child.kill('SIGKILL');
  await ended;
  const kept = linesIn('cut/journal.jsonl').length;
  expect(existsSync(join(cwd, 'cut/runs.csv'))).toBe(false);

  const { status, stderr } = clustersim(['sweep', 'cut', '--jobs', '2'], { cwd });
  expect([status, stderr]).toEqual([0, `note: the folder already has ${kept} of 200 runs\n`]);
  expect(linesIn('cut/journal.jsonl')).toHaveLength(200);
  for (const name of ['runs.csv', 'summary.csv', 'differences.csv', 'makespanSeconds.svg', 'manifest.json']) {
    expect(linesIn(`cut/${name}`)).toEqual(linesIn(`whole/${name}`));
  }
});

test('a run that throws, hangs or fills its memory is a row, and the rest go on', SLOW, () => {
  const cwd = folderWith(BAG);
  const source = `import minimal from ${JSON.stringify(MINIMAL_TS)};
    export default (setup) => {
      const inner = minimal(setup);
      return { step(input) {
        const cores = input.kind === 'worker-joined' && !process.env.FIXED ? input.cores : 0;
        if (cores === 2) throw new Error('planted');
        while (cores === 3);
        for (const kept = []; cores === 4; ) kept.push(new Array(100_000).fill(0.5));
        return inner.step(input);
      } };
    };`;
  writeFileSync(join(cwd, 'mine.ts'), source);
  const sweep = (cores, flags, env) => {
    const words = [...SWEEP, '--scheduler', 'mine.ts', '--vary', `cluster.workers.0.cores=${cores}`, '--jobs', '1'];
    const { status } = clustersim([...words, '--scheduler-timeout', '100s', '--out', cores, ...flags], { cwd, env });
    return [status, ...readCsv(cwd, cores, 'runs.csv').map(({ verdict }) => verdict)];
  };
  expect(sweep('2,4,1', [], { NODE_OPTIONS: '--max-old-space-size=128' })).toEqual([
    1,
    'violation',
    'out-of-memory',
    'ok',
  ]);
  const [{ reason }] = readCsv(cwd, '2,4,1', 'runs.csv');
  expect(reason).toContain('planted');
  expect(reason).not.toContain(cwd);
  expect(sweep('3,1', ['--timeout', '1.5s'], {})).toEqual([1, 'timeout', 'ok']);
  expect(sweep('3,1', ['--retry'], { FIXED: '1' })).toEqual([0, 'ok', 'ok']);
});

test('replay needs only the manifest and the inputs, and names the runs that differ', SLOW, () => {
  const cwd = folderWith({ ...BAG, workload: [{ file: 'jobs.csv' }] });
  writeFileSync(join(cwd, 'jobs.csv'), 'id,submit,duration,cores\na,0,5,2\nb,0,7,2\n');
  clustersim([...SWEEP, '--vary', 'cluster.workers.0.count=1..3', '--jobs', '1', '--out', 'made'], { cwd });
  const manifest = JSON.parse(readFileSync(join(cwd, 'made/manifest.json'), 'utf8'));
  const digests = readCsv(cwd, 'made/runs.csv').map(({ digest }) => digest);
  expect(manifest.digests).toEqual(digests);
  mkdirSync(join(cwd, 'sent'));
  renameSync(join(cwd, 'jobs.csv'), join(cwd, 'sent/jobs.csv'));
  writeFileSync(join(cwd, 'sent/manifest.json'), JSON.stringify({ ...manifest, digests: digests.with(1, 'other') }));
  const { status, stdout } = clustersim(['replay', 'sent', '--jobs', '1', '--json'], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).differing).toEqual([
    { run: 1, point: 1, seed: 1, recorded: 'other', replayed: digests[1] },
  ]);
});

test('a command is never taken from the folder', SLOW, (context) => {
  skipWithout('python3', context);
  const cwd = folderWith(BAG);
  expect(clustersim([...SWEEP, '--scheduler-command', MINIMAL_PY, '--out', 'made'], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, 'made/manifest.json'), 'utf8')).not.toContain('minimal.py');
  const { status, stderr } = clustersim(['replay', 'made'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Give it again with --scheduler-command')]);
});
