import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { refusal } from '../../../support/inputs.js';
import { observe } from '../../../support/runs.js';

const FOLDER = 'test/data/job-logs';
const cores = (count) => `cluster.workers.0.cores=${count}`;

function run(name, ...set) {
  const { scenario, notes } = loadScenario(`${FOLDER}/${name}`, { set });
  return { ...observe(scenario), notes, workload: scenario.workload };
}

describe('four jobs that each need the one GPU', () => {
  it('take turns on its node', () => {
    const { result, task } = run('gpu.yaml');
    expect(result.metrics.meanWaitSeconds).toBe(5400);
    expect(['1', '2', '3', '4'].map((id) => task(id).worker)).toEqual(Array(4).fill('gpu0'));
  });

  it('take turns with no scenario too', () => {
    expect(run('gpu.psv', cores(4)).result.metrics.meanWaitSeconds).toBe(5400);
    expect(run('gpu.psv', cores(4), 'cluster.workers.0.gpus=4').result.metrics.meanWaitSeconds).toBe(0);
  });

  it('need four GPU nodes not to wait', () => {
    const words = ['--vary', 'cluster.workers.1.count=0..4', '--goal', 'p95WaitSeconds<=10min', '--jobs', '1'];
    const { stdout, status } = clustersim(['plan', 'gpu.yaml', ...words, '--json'], { cwd: FOLDER });
    expect([status, JSON.parse(stdout).answer]).toEqual([0, 4]);
  });
});

describe('an estimate that the log never had', () => {
  it.each([[[]], [['workload.0.options.defaultEstimate=10s']]])('kills no job on a slow worker, with %j', (set) => {
    const { result } = run('two.swf', 'cluster.workers.0.speed=0.5', ...set);
    expect(result).toMatchObject({ verdict: 'ok', makespanSeconds: 400, tasks: { done: 2, failed: 0 } });
  });
});

describe('a job that was held', () => {
  it.each([
    [[], 0],
    [['workload.0.options.arrival=submit'], 3600],
  ])('waits from the same instant in the run and in the record, with %j', (set, meanWaitSeconds) => {
    const { result } = run('held.psv', cores(1), ...set);
    expect([result.metrics.meanWaitSeconds, result.recorded.meanWaitSeconds]).toEqual([
      meanWaitSeconds,
      meanWaitSeconds,
    ]);
  });
});

describe("a log's Priority", () => {
  it.each([
    ['profile=slurm-backfill', 10_800],
    ['scheduler.queue=priority', 10_800],
    ['scheduler.queue=fifo', 14_400],
  ])('under %s starts job 3 at %d s', (setting, start) => {
    expect(run('priority.psv', cores(1), setting).task('3').start).toBe(start);
  });
});

describe('an odd but real record', () => {
  it.each([
    ['sacct-early-timeout.psv', [[8, 600]]],
    ['sacct-deadline.psv', [[4, 3600]]],
    ['sacct-bars.psv', [[1, 600]]],
    ['nextflow-percent.txt', [[1, 60]]],
    ['nextflow-duration.txt', [[1, 60]]],
    ['swf-partial-only.swf', [[4, 300]]],
  ])('in %s gives the cores and seconds %j', (name, jobs) => {
    const { workload, result } = run(name, cores(8));
    const sizeOf = (_, task) => [workload.spec(task).cores, workload.durationUs(task) / 1e6];
    expect(Array.from({ length: workload.taskCount }, sizeOf)).toEqual(jobs);
    expect(result.tasks.done).toBe(jobs.length);
  });

  it('does not count the cores of a suspended job towards the peak', () => {
    expect(run('sacct-suspended.psv', cores(8)).notes).toEqual([expect.stringContaining(' 8 cores')]);
  });

  it('needs a choice between two clusters', () => {
    expect(refusal(() => run('sacct-two-clusters.psv', cores(8))).hint).toContain('--set workload.0.options.cluster=a');
    const idsOn = (cluster) => {
      const { workload } = run('sacct-two-clusters.psv', cores(8), `workload.0.options.cluster=${cluster}`);
      return Array.from({ length: workload.taskCount }, (_, task) => workload.taskName(task));
    };
    expect([idsOn('b'), idsOn('all')]).toEqual([['9'], ['1', '9']]);
    expect(refusal(() => idsOn('c')).problem).toContain('"c"');
  });

  it('keeps the users nat and nan', () => {
    expect(Object.keys(run('sacct-user-nat.psv', cores(8)).result.users).sort()).toEqual(['bob', 'nan', 'nat']);
  });

  it.each(['sacct-json.json', 'sacct-relative.psv'])('in %s is refused with the command that works', (name) => {
    expect(refusal(() => run(name, cores(8))).hint).toMatch(/SLURM_TIME_FORMAT=%s sacct .*--parsable2/);
  });
});

it('replays a run that was saved when jobs asked for cores alone, on its cluster with no GPU', () => {
  const folder = join(scratchFolder(), 'run');
  const asBefore = [cores(4), 'workload.0.ignore=[nodes, memory, gpus, features]'].flatMap((each) => ['--set', each]);
  expect(clustersim(['run', `${FOLDER}/gpu.psv`, ...asBefore, '--out', folder]).status).toBe(0);
  const path = join(folder, 'scenario.json');
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  const replayWith = (ignore) => {
    writeFileSync(path, JSON.stringify({ ...saved, workload: [{ ...saved.workload[0], ignore }] }));
    return clustersim(['replay', folder]).status;
  };
  expect([replayWith(undefined), replayWith([])]).toEqual([0, 2]);
});
