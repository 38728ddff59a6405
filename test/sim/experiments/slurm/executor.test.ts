import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { scratchFolder } from '../../../support/cli.js';
import { failed, MockSlurm, TIMED_OUT } from './mock-slurm.js';

const SQUEUE_DOWN = failed('slurm_load_jobs error: Unable to contact slurm controller (connect failure)');
const once = (count) => Array(count).fill(1);
const secondShardAtFirst = (fate) => (shard, attempt) => (shard === 2 && attempt === 1 ? fate : {});
const stopAt = (slurm, atMs) => slurm.later.push({ atMs, act: () => Object.assign(slurm, { isStopped: true }) });

describe('following the shards', () => {
  it('submits healthy shards once, as one array', async () => {
    const slurm = new MockSlurm();
    expect(await slurm.attempts(5)).toEqual(once(5));
    expect(slurm.notes).toEqual(['submitted 5 shards as job 101.']);
    expect(slurm.callsOf('scancel')).toBe(0);
  });

  it('polls a long job twice a minute', async () => {
    const slurm = new MockSlurm({ fate: () => ({ runsMs: 36_000_000 }) });
    await slurm.execute(1);
    expect(slurm.callsOf('squeue')).toBeLessThan(1200 + 70);
  });

  it.each([
    ['fails', { state: 'FAILED', reason: 'NonZeroExitCode' }, 'ended as FAILED (NonZeroExitCode)'],
    ['loses its node', { state: 'NODE_FAIL' }, 'ended as NODE_FAIL'],
    ['runs out of memory', { state: 'OUT_OF_MEMORY' }, 'ended as OUT_OF_MEMORY'],
    ['ends well and writes nothing', { fileAfterMs: Infinity }, 'ended well, but its results never appeared'],
    ['is purged before any poll', { state: 'FAILED', runsMs: 1, rememberedMs: 0 }, 'left the queue with no results'],
    [
      'is held after a failed launch',
      { runsMs: Infinity, whileAlive: 'PENDING|launch failed requeued held' },
      'ended as CANCELLED',
    ],
  ])('resubmits only the shard that %s', async (_, fate, words) => {
    const slurm = new MockSlurm({ fate: secondShardAtFirst(fate) });
    expect(await slurm.attempts(3)).toEqual([1, 2, 1]);
    expect(slurm.notes).toContain(`shard 2/3: job 101_1 ${words}. Trying again.`);
  });

  it.each([
    ['whose file shows a minute late', { fileAfterMs: 60_000 }],
    ['that is purged, and whose file is late', { fileAfterMs: 60_000, rememberedMs: 0 }],
    ['that Slurm requeued', { runsMs: 900_000, whileAlive: 'REQUEUED|BeginTime' }],
    ['that a person holds', { runsMs: 7_200_000, whileAlive: 'PENDING|JobHeldAdmin' }],
    ['that is suspended', { runsMs: 7_200_000, whileAlive: 'SUSPENDED|None' }],
    ["behind the user's other jobs", { runsMs: 7_200_000, whileAlive: 'PENDING|QOSMaxCpuPerUserLimit' }],
    ['whose account is unknown for a minute', { runsMs: 60_000, whileAlive: 'PENDING|InvalidAccount' }],
    ['in a state from a later Slurm', { runsMs: 900_000, whileAlive: 'HIBERNATING|None' }],
  ])('waits for a shard %s', async (_, fate) => {
    expect(await new MockSlurm({ fate: secondShardAtFirst(fate) }).attempts(3)).toEqual(once(3));
  });

  describe.each([
    'REQUEUE_HOLD|launch failure limit exceeded requeued held',
    'REQUEUE_HOLD|job requeued in held state',
    'SPECIAL_EXIT|JobHeldUser',
    'RESV_DEL_HOLD|ReservationDeleted',
    'PENDING|user env retrieval failed requeued held',
    'PENDING|DependencyNeverSatisfied',
    'PENDING|BadConstraints',
    'PENDING|PartitionTimeLimit',
    'PENDING|QOSMaxWallDurationPerJobLimit',
    'PENDING|AssocMaxMemPerJob',
  ])('a task that stays %s', (whileAlive) => {
    it('is cancelled and submitted again', async () => {
      const slurm = new MockSlurm({ fate: secondShardAtFirst({ runsMs: Infinity, whileAlive }) });
      expect(await slurm.attempts(3)).toEqual([1, 2, 1]);
    });

    it('is given up if it does so each time, and leaves nothing in the queue', async () => {
      const slurm = new MockSlurm({ fate: () => ({ runsMs: Infinity, whileAlive }) });
      await expect(slurm.execute(50)).rejects.toBeInstanceOf(InputError);
      expect([slurm.alive(), slurm.callsOf('scancel')]).toEqual([[], 3]);
      expect(slurm.notes.join()).toContain(whileAlive.split('|')[1]);
    });
  });

  it("spares a job of the user's that has the same id on another cluster", async () => {
    const stranger = {
      cluster: 'a',
      name: 'thesis',
      jobId: 101,
      index: 1,
      endMs: 1e9,
      rememberedMs: 0,
      state: 'COMPLETED',
    };
    const fate = secondShardAtFirst({ runsMs: Infinity, whileAlive: 'REQUEUE_HOLD|JobHoldMaxRequeue' });
    const slurm = new MockSlurm({ clusters: ['a', 'b'], strangers: [stranger], fate });
    const scancel = vi.spyOn(slurm, 'scancel');
    expect([await slurm.attempts(3), stranger.state]).toEqual([[1, 2, 1], 'COMPLETED']);
    expect(scancel.mock.calls.map(([words]) => words[0])).toEqual(['--clusters=b']);
  });

  it("spends no try while a lost shard's lock stands", async () => {
    const slurm = new MockSlurm({ fate: secondShardAtFirst({ state: 'NODE_FAIL', lockedMs: 60_000 }) });
    expect(await slurm.attempts(3)).toEqual([1, 2, 1]);
    expect(slurm.tasks.at(-1).endMs).toBeGreaterThanOrEqual(20_000 + 60_000 + 20_000);
  });

  it('says once why a job does not start', async () => {
    const slurm = new MockSlurm({ fate: () => ({ whileAlive: 'PENDING|PartitionTimeLimit' }) });
    await slurm.execute(3);
    expect(slurm.notes.slice(1)).toEqual(["job 101 is waiting. Slurm's reason: PartitionTimeLimit"]);
  });

  it('cancels the second run of a shard that is complete', async () => {
    const slurm = new MockSlurm({ fate: secondShardAtFirst({ runsMs: Infinity, fileMs: 5000 }) });
    expect(await slurm.attempts(3)).toEqual(once(3));
    expect(slurm.alive()).toEqual([]);
  });

  it('gives up after three tries, once the others are done, with the end of the log', async () => {
    const fate = (shard) => (shard === 2 ? { state: 'TIMEOUT', reason: 'TimeLimit' } : { runsMs: 600_000 });
    const slurm = new MockSlurm({ fate, logs: scratchFolder() });
    writeFileSync(join(slurm.logs, '103_0.log'), `${'early\n'.repeat(9000)}${'late\n'.repeat(7)}last words\n`);
    const error = await slurm.execute(3).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/1 shard after 3 tries: 2\/3\n.*job 103_0 ended as TIMEOUT.*last words/s);
    expect(error.message).not.toContain('early');
    expect([slurm.attemptsOf(2), slurm.isComplete(1), slurm.isComplete(3)]).toEqual([3, true, true]);
  });

  it('takes no shard for lost while squeue fails', async () => {
    const slurm = new MockSlurm({ fate: () => ({ runsMs: 700_000 }) });
    slurm.intercept = (program, nth) =>
      program === 'squeue' && (nth === 1 || (nth > 3 && slurm.timeMs < 600_000)) ? SQUEUE_DOWN : undefined;
    expect(await slurm.attempts(3)).toEqual(once(3));
  });

  it('submits nothing if squeue never answers, and says so within seconds', async () => {
    const slurm = new MockSlurm({ intercept: () => SQUEUE_DOWN });
    await expect(slurm.execute(3)).rejects.toThrow(/squeue keeps failing:\n.*Unable to contact/);
    expect(slurm.callsOf('sbatch')).toBe(0);
    expect(slurm.timeMs).toBeLessThan(10_000);
  });
});

describe('submitting', () => {
  it.each([1, 2, 4, 7, 1001])('keeps within a MaxArraySize of %i', async (maxArraySize) => {
    const count = 2 * maxArraySize + 3;
    expect(await new MockSlurm({ maxArraySize }).attempts(count)).toEqual(once(count));
  });

  it('feeds a queue that takes five jobs from a user', async () => {
    const slurm = new MockSlurm({ maxSubmit: 5, fate: () => ({ runsMs: 3_600_000 }) });
    expect(await slurm.attempts(18)).toEqual(once(18));
    expect(slurm.timeMs).toBeLessThan(4.1 * 3_600_000);
  });

  it.each([
    'MaxSubmitJobsPerAccount\nsbatch: error: Batch job submission failed: Job violates accounting/QOS policy',
    'AssocGrpSubmitJobsLimit\nsbatch: error: Batch job submission failed: Job violates accounting/QOS policy',
    'Batch job submission failed: MaxJobCount limit reached',
    'Batch job submission failed: Resource temporarily unavailable',
    'Batch job submission failed: Requested nodes are busy',
    'Batch job submission failed: Rate limit exceeded, please retry later',
  ])('waits out %j', async (complaint) => {
    const slurm = new MockSlurm();
    slurm.intercept = (program) =>
      program === 'sbatch' && slurm.timeMs < 600_000 ? failed(`sbatch: error: ${complaint}`) : undefined;
    expect(await slurm.attempts(4)).toEqual(once(4));
  });

  it('waits out a rate limit on every program, and does not split the array for it', async () => {
    const slurm = new MockSlurm();
    slurm.intercept = (program) =>
      slurm.timeMs < (program === 'squeue' ? 60_000 : 120_000)
        ? failed('error: Rate limit exceeded, please retry later')
        : undefined;
    expect(await slurm.attempts(8)).toEqual(once(8));
    expect(slurm.lastJobId).toBe(101);
  });

  it.each([
    [{ maxSubmit: 0 }, /QOSMaxSubmitJobPerUserLimit/],
    [{ maxArraySize: 0 }, /Invalid job array specification/],
    [{ intercept: (program) => (program === 'sbatch' ? failed('invalid partition') : undefined) }, /invalid partition/],
  ])('passes on a refusal that stays: %o', async (settings, complaint) => {
    await expect(new MockSlurm(settings).execute(4)).rejects.toThrow(complaint);
  });

  it.each([
    ['did submit', (_, answer) => answer()],
    ['submits half a minute later', (slurm, answer) => slurm.later.push({ atMs: 30_000, act: answer })],
    ['did not submit', () => undefined],
  ])('runs each shard once if sbatch times out and %s', async (_, act) => {
    const slurm = new MockSlurm();
    slurm.intercept = (program, nth, answer) => {
      if (program === 'sbatch' && nth === 1) {
        act(slurm, answer);
        return TIMED_OUT;
      }
    };
    expect(await slurm.attempts(3)).toEqual(once(3));
  });

  it('gives up if sbatch always times out', async () => {
    const slurm = new MockSlurm({ intercept: (program) => (program === 'sbatch' ? TIMED_OUT : undefined) });
    await expect(slurm.execute(2)).rejects.toThrow(/its job never appeared \(.*Socket timed out/);
  });
});

describe('stopping', () => {
  it.each([
    ['returns its id', (_, answer) => answer()],
    ['is killed before it does', (_, answer) => ({ ...answer(), status: null, stdout: '' })],
    [
      'times out, and the job lands later',
      (slurm, answer) => slurm.later.push({ atMs: 5000, act: answer }) && TIMED_OUT,
    ],
  ])('cancels a submission under way that %s', async (_, reply) => {
    const slurm = new MockSlurm({ fate: () => ({ runsMs: Infinity }) });
    slurm.intercept = (program, _nth, answer) => {
      slurm.isStopped ||= program === 'sbatch';
      return program === 'sbatch' ? reply(slurm, answer) : undefined;
    };
    expect(await slurm.execute(3)).toBe(true);
    expect(slurm.tasks.map(({ state }) => state)).toEqual(Array(3).fill('CANCELLED'));
  });

  it.each([
    [2, true, 0],
    [Infinity, false, 3],
  ])('repeats a cancel that fails %d times, and knows whether it worked', async (failures, isEmpty, left) => {
    const slurm = new MockSlurm({ fate: () => ({ runsMs: Infinity }) });
    slurm.intercept = (program, nth) => (program === 'scancel' && nth <= failures ? failed('timed out') : undefined);
    stopAt(slurm, 3000);
    expect([await slurm.execute(3), slurm.alive().length]).toEqual([isEmpty, left]);
  });

  it('takes over from a process that was killed', async () => {
    const fates = [{ runsMs: 1000 }, { runsMs: 1000, state: 'FAILED' }, { runsMs: 500_000 }];
    const slurm = new MockSlurm({ fate: (shard, attempt) => (attempt === 1 ? fates[shard - 1] : {}) });
    stopAt(slurm, 500);
    await slurm.execute(3, { isKilled: true });
    Object.assign(slurm, { isStopped: false, timeMs: 10_000 });
    expect(await slurm.attempts(3)).toEqual([1, 2, 1]);
    expect(slurm.notes).toContain('following job 101, which was already in the queue.');
  });
});

it('finishes with no shard twice in the queue, under any mix of limits, losses, silences and a kill', async () => {
  const mishap = fc.record({
    runsMs: fc.integer({ min: 1, max: 200_000 }),
    state: fc.constantFrom('COMPLETED', 'FAILED', 'PREEMPTED'),
    fileAfterMs: fc.constantFrom(0, 50_000, Infinity),
    rememberedMs: fc.constantFrom(0, 2000, 300_000),
  });
  const world = fc.record({
    mishaps: fc.array(mishap, { minLength: 1, maxLength: 12 }),
    maxArraySize: fc.integer({ min: 1, max: 13 }),
    maxSubmit: fc.integer({ min: 1, max: 13 }),
    silentCalls: fc.array(fc.integer({ min: 2, max: 60 }), { maxLength: 8 }),
    killAtMs: fc.nat(100_000),
  });
  const property = fc.asyncProperty(world, async ({ mishaps, silentCalls, killAtMs, ...limits }) => {
    const slurm = new MockSlurm({ ...limits, fate: (shard, attempt) => (attempt === 1 ? mishaps[shard - 1] : {}) });
    slurm.intercept = (_program, _nth, answer) => {
      const reply = answer();
      return reply.status === 0 && silentCalls.includes(slurm.calls.length) ? TIMED_OUT : reply;
    };
    stopAt(slurm, killAtMs);
    await slurm.execute(mishaps.length, { isKilled: true });
    Object.assign(slurm, { isStopped: false, later: [] });
    expect(await slurm.attempts(mishaps.length)).not.toContain('incomplete');
    expect([slurm.mostAtOnce, slurm.alive()]).toEqual([1, []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
