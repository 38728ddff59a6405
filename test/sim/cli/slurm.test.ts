import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { usableCores } from '../../../sim/experiments/node/threads/usable-cores.js';
import { clustersim, contentsOf, execute, scratchFolder, startClustersim } from '../../support/cli.js';

const SLURM = ['--executor', 'slurm'];
const SWEEP = ['sweep', 'crash', '--vary', 'cluster.workers.0.cores=1,2', '--seeds', '1..3'];
const GATED = [...SWEEP, '--set', 'parts.placement=./gated.mjs', '--scheduler-timeout', '120s'];
const LONG_WAIT = { timeout: 120_000, interval: 100 };

/** While the file `gate` exists, a shard stops in its second run and leaves its job's id in `stopped/`. */
function folderWithGate() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'stopped'));
  writeFileSync(join(cwd, 'gate'), '');
  writeFileSync(
    join(cwd, 'gated.mjs'),
    `import { existsSync, writeFileSync } from 'node:fs';
    const { SLURM_ARRAY_JOB_ID: job, SLURM_ARRAY_TASK_ID: index } = process.env;
    let runs = 0;
    function create() {
      runs += 1;
      while (job && runs > 1 && existsSync('gate')) {
        writeFileSync('stopped/' + job + '_' + index, '');
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      }
      return { choose: (candidates) => candidates.first() };
    }
    export default { seam: 'placement', create };`,
  );
  return cwd;
}

async function stoppedJobs(cwd, count) {
  await vi.waitFor(() => expect(readdirSync(join(cwd, 'stopped'))).toHaveLength(count), LONG_WAIT);
  return readdirSync(join(cwd, 'stopped')).sort();
}

const queued = () => execute('squeue', ['--noheader', '--array', '--format=%T']).stdout.split('\n').filter(Boolean);
const runsCsv = (...folder) => readFileSync(join(...folder, 'runs.csv'), 'utf8');

describe('on a real Slurm', () => {
  // Only ever the private one, and never a cluster that this machine belongs to.
  beforeEach(({ skip }) => {
    const { CLUSTERSIM_TEST_SLURM: ownConfiguration, SLURM_CONF, CI } = process.env;
    const isPrivate = ownConfiguration !== undefined && ownConfiguration === SLURM_CONF;
    skip(!isPrivate && CI !== 'true', 'needs slurm-wlm and munge, and to run under test/support/with-slurm.sh');
    expect(isPrivate, 'the tests run under test/support/with-slurm.sh').toBe(true);
  });

  test('a sweep of more shards than MaxArraySize gives the files of a local one, whatever its names', () => {
    const cwd = join(scratchFolder(), `it's "%j" $(touch x)\r\n#SBATCH -p no`);
    mkdirSync(cwd);
    const named = [...SWEEP, '--set', 'name="=a $(b) `c`"', '--json'];
    const local = clustersim([...named, '--out', 'local'], { cwd });
    const words = [...named, ...SLURM, '--shards', '5', '--sbatch', '--time=5 -p main', '--out', '%a out'];
    const remote = clustersim(words, { cwd, env: { SQUEUE_PARTITION: 'other', SBATCH_WAIT: '1' } });
    expect(remote.stderr).toMatch(/^(note: submitted \d shards? as job \d+\.\n){2}$/);
    expect([remote.status, remote.stdout]).toEqual([local.status, local.stdout]);
    const [here, there] = ['local', '%a out'].map((out) => ({ ...contentsOf(join(cwd, out)), 'journal.jsonl': '' }));
    expect(there).toEqual(here);
    expect(runsCsv(cwd, 'local').trim().split('\n')).toHaveLength(7);
    expect(readdirSync(cwd).sort()).toEqual(['%a out', 'local']);
    expect(clustersim(words, { cwd }).stderr).not.toContain('submitted');
  });

  test('a plan gives the answer and the files of a local one', () => {
    const cwd = scratchFolder();
    const words = ['plan', ...SWEEP.slice(1), '--goal', 'makespanSeconds<1d', '--json'];
    const local = clustersim([...words, '--out', 'local'], { cwd });
    const remote = clustersim([...words, ...SLURM, '--shards', '2', '--out', 'remote'], { cwd });
    expect(remote.stderr).toContain('submitted 2 shards');
    expect([remote.status, remote.stdout]).toEqual([0, local.stdout]);
    const [here, there] = ['local', 'remote'].map((out) => ({ ...contentsOf(join(cwd, out)), 'journal.jsonl': '' }));
    expect(there).toEqual(here);
  });

  test('a second command takes over from a killed one, and resubmits a shard that is killed midway', async () => {
    const cwd = folderWithGate();
    const words = [...GATED, ...SLURM, '--shards', '2', '--out', 'out'];
    const first = startClustersim(words, cwd);
    const [victim] = await stoppedJobs(cwd, 2);
    expect(clustersim(words, { cwd }).stderr).toContain('another command is writing to this folder');
    first.child.kill('SIGKILL');
    await first.ended;

    const second = startClustersim(words, cwd);
    await new Promise((resolve) => second.child.stderr.once('data', resolve));
    execute('scancel', ['--signal=KILL', '--full', victim]);
    await stoppedJobs(cwd, 3);
    expect(queued()).toEqual(['RUNNING', 'RUNNING']);
    rmSync(join(cwd, 'gate'));
    const { status, stderr } = await second.ended;
    expect(stderr).toMatch(
      new RegExp(`^note: following .*\n.*shard 1/2: job ${victim} ended as .*\n.*submitted 1 shard`),
    );
    expect(status).toBe(clustersim([...GATED, '--out', 'local'], { cwd }).status);
    expect(runsCsv(cwd, 'out')).toBe(runsCsv(cwd, 'local'));
  });

  test('a shard that is requeued on hold is cancelled alone, and submitted again', async () => {
    const cwd = folderWithGate();
    const { ended } = startClustersim([...GATED, ...SLURM, '--shards', '2', '--out', 'out'], cwd);
    const [victim] = await stoppedJobs(cwd, 2);
    execute('scontrol', ['requeuehold', victim]);
    await stoppedJobs(cwd, 3);
    expect(queued()).toEqual(['RUNNING', 'RUNNING']);
    rmSync(join(cwd, 'gate'));
    expect((await ended).stderr.match(/Trying again/g)).toHaveLength(1);
    expect(runsCsv(cwd, 'out').trim().split('\n')).toHaveLength(7);
  });

  test('Ctrl-C leaves neither running nor pending jobs', async () => {
    const cwd = folderWithGate();
    const wholeNodeEach = ['--sbatch=--exclusive', '--jobs', '1'];
    const { child, ended } = startClustersim(
      [...GATED, ...SLURM, '--shards', '3', ...wholeNodeEach, '--out', 'o'],
      cwd,
    );
    await stoppedJobs(cwd, 1);
    expect(queued().sort()).toEqual(['PENDING', 'PENDING', 'RUNNING']);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ signal: 'SIGINT', stderr: expect.stringContaining('cancelling') });
    expect(queued()).toEqual([]);

    const other = clustersim([...GATED, ...SLURM, '--shards', '2', '--out', 'o'], { cwd });
    expect([other.status, other.stderr]).toEqual([2, expect.stringContaining('begun in 3 shards, not 2')]);
  });

  test('a search gives the report and the files of a local one', () => {
    const cwd = scratchFolder();
    const search = ['explore', 'cancel-race', '--seeds', '20..31', '--out', 'a\\b %j', '--json'];
    const local = clustersim([...search, '--jobs', '1'], { cwd });
    const files = contentsOf(join(cwd, 'a\\b %j'));
    rmSync(join(cwd, 'a\\b %j'), { recursive: true });
    const remote = clustersim([...search, ...SLURM, '--shards', '2'], { cwd });
    expect([remote.status, remote.stdout]).toEqual([1, local.stdout]);
    expect(contentsOf(join(cwd, 'a\\b %j'))).toEqual(files);
  });

  test('a shard that always fails is named, with the end of its log', () => {
    const brokenOnNodes = ['--sbatch', '--export=ALL,NODE_OPTIONS=--no-such-flag'];
    const words = [...SWEEP, ...SLURM, '--shards', '1', ...brokenOnNodes, '--out', 'o'];
    const { status, stderr } = clustersim(words, { cwd: scratchFolder() });
    expect(stderr).toMatch(/gave up on 1 shard after 3 tries: 1\/1\n.*FAILED.*\n.*\.log ends:\n.*--no-such-flag/);
    expect(status).toBe(2);
  });

  test.each([[['explore', 'crash']], [SWEEP]])(
    '%j gives the words of an sbatch that refuses, and leaves no file',
    (words) => {
      const cwd = scratchFolder();
      const { status, stderr } = clustersim([...words, ...SLURM, '--sbatch', '-p none', '--out', 'o'], { cwd });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/sbatch refused the job:\n.*invalid partition/)]);
      expect(readdirSync(join(cwd, 'o'))).toEqual([]);
    },
  );
});

test.each([
  [[...SLURM, '--out', 'o'], /needs Slurm's sbatch, which is not on the PATH/],
  [SLURM, /--executor needs --out/],
  [['--shards', '4', '--out', 'o'], /--shards needs --executor slurm/],
  [[...SLURM, '--shard', '1/2', '--out', 'o'], /--executor runs all the shards/],
])('%j is refused, and nothing is written', (words, message) => {
  const cwd = scratchFolder();
  const { status, stderr } = clustersim([...SWEEP, ...words], { cwd, env: { PATH: cwd } });
  expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringMatching(message), []]);
});

test("threads follow Slurm's allocation", () => {
  expect(usableCores({ SLURM_CPUS_PER_TASK: '1', SLURM_CPUS_ON_NODE: '64' })).toBe(1);
  expect(usableCores({ SLURM_CPUS_ON_NODE: '1' })).toBe(1);
  for (const environment of [{}, { SLURM_CPUS_PER_TASK: '' }, { SLURM_CPUS_PER_TASK: '99999' }]) {
    expect(usableCores(environment)).toBe(availableParallelism());
  }
});
