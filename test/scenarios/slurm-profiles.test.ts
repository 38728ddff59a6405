import { describe, expect, test } from 'vitest';
import { replaySlurm } from '../../scenarios/results/slurm-replay.js';
import { NodeSources } from '../../sim/cli/results/sources.js';
import { listed, run, workers } from '../support/runs.js';

const WORKLOADS = ['chain-array', 'failures', 'four-nodes', 'overestimate'];

const replay = (scheduler, name, repeat) => replaySlurm(new NodeSources(), scheduler, name, repeat);

describe.each([
  ['builtin', 0.95],
  ['backfill', 0.85],
])('slurm-%s against the recordings', (scheduler, leastShare) => {
  const recordings = WORKLOADS.flatMap((name) => [1, 2].map((repeat) => [name, repeat] as const));

  test.each(recordings)('%s, run %i: the same end states, and the makespan within 5%', (name, repeat) => {
    const jobs = replay(scheduler, name, repeat);
    for (const { recorded, simulated } of jobs) {
      expect(simulated.state, recorded.job).toBe(recorded.state);
    }
    const lastEnd = (side: string) => Math.max(...jobs.map((job) => job[side].end ?? 0));
    expect(Math.abs(lastEnd('simulated') / lastEnd('recorded') - 1)).toBeLessThanOrEqual(0.05);
  });

  test(`at least ${leastShare * 100}% of starts are within 5 s`, () => {
    const errors = recordings
      .flatMap(([name, repeat]) => replay(scheduler, name, repeat))
      .filter(({ recorded }) => recorded.start !== null)
      .map(({ recorded, simulated }) => Math.abs((simulated.start ?? Infinity) - recorded.start));
    expect(errors.filter((error) => error <= 5).length / errors.length).toBeGreaterThanOrEqual(leastShare);
  });
});

describe.each(['slurm-builtin', 'slurm-backfill'])('%s', (profile) => {
  const overrun = { id: 'over', at: 5, duration: 300, limit: 60 };

  test('stops a task at its limit', () => {
    const { task } = run({ profile, cluster: workers(1), workload: listed(overrun) });
    expect(task('over')).toMatchObject({ state: 'FAILED', reason: 'time-limit', end: 65 });
  });

  test('with limitChecks, stops it at the next check, and spares one that ends before that', () => {
    const workload = listed(overrun, { ...overrun, id: 'lucky', duration: 80 });
    const { task } = run({ profile, scheduler: { limitChecks: { every: 30 } }, cluster: workers(2), workload });
    expect(task('over')).toMatchObject({ state: 'FAILED', reason: 'time-limit', end: 90 });
    expect(task('lucky')).toMatchObject({ state: 'DONE', end: 85 });
  });

  test('retries no failed job, blames no node, and leaves a broken dependency pending', () => {
    const { task, result } = run({
      profile,
      cluster: workers(1),
      workload: listed(
        ...['a', 'b', 'c', 'd'].map((id) => ({ id, duration: 1, fails: true })),
        { id: 'child', duration: 1, after: ['a'] },
        { id: 'next', duration: 1 },
      ),
    });
    expect(task('next').start).toBe(4);
    expect(task('child').state).toBe('WAITING');
    expect(result.verdict).toBe('blocked');
  });
});
