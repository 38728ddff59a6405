import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseGoal } from '../../../../sim/experiments/plan/goal.js';
import { runPlan } from '../../../../sim/experiments/plan/node/run-plan.js';
import { hasAnswer } from '../../../../sim/experiments/plan/report.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { clustersim, scratchFolder } from '../../../support/cli.js';
import { refusal } from '../../../support/inputs.js';
import { planFor } from '../../../support/plan.js';
import { observe } from '../../../support/runs.js';
import { axisOf } from '../../../support/sweep.js';

const GIB = 1024 * 1024 * 1024;
const CORES = 'cluster.workers.0.cores';
const T0 = 1_700_000_000;

function written(...lines) {
  const file = join(scratchFolder(), 'jobs');
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}

const table = (...rows) =>
  written(`runtime;${Object.keys(rows[0]).join(';')}`, ...rows.map((row) => `3600;${Object.values(row).join(';')}`));
const sacct = (...rows) =>
  written(
    `JobID|Submit|Start|Elapsed|${Object.keys(rows[0]).join('|')}`,
    ...rows.map((row, index) => `${index + 1}|${T0}|${T0}|01:00:00|${Object.values(row).join('|')}`),
  );
/** A job is its wait, run time, width and requested time. */
const swf = (cores, ...jobs) =>
  written(
    `; MaxProcs: ${cores}`,
    ...jobs.map(
      ([wait, run, width, asked = -1], index) =>
        `${index + 1} 0 ${wait} ${run} ${width} -1 -1 ${width} ${asked} -1 1 1 1 1 1 1 -1 -1`,
    ),
  );
const documentOf = (file, workers, source = {}) => ({
  version: 1,
  cluster: { workers },
  workload: [{ file, ...source }],
});
const load = (...given) => scenarioFromData(documentOf(...given));
const resultOf = (...given) => observe(load(...given)).result;

async function plan(scenario, values, goal, more = {}) {
  const axes = [axisOf(`${CORES}=${values}`)];
  return (await runPlan({ scenario, axes, goals: [parseGoal(goal)], jobs: 1, ...more })).report;
}

describe('a type of GPU', () => {
  const group = (name, features, gpus = 1) => ({ name, gpus, features });
  const typed = (...types) => table(...types.map((gpu_type) => ({ gpus: 1, gpu_type })));

  it('matches a feature in any case, so a plan buys that type', () => {
    const document = documentOf(typed('a100', 'a100'), [{ ...group('v', ['v100']), count: 2 }, group('a', ['A100'])]);
    expect(planFor(document, 'cluster.workers.1.count=0..3', ['p95WaitSeconds<=1min']).answer).toBe(2);
  });

  it.each([
    [() => typed('a100'), ['v100']],
    [() => typed('v100', 'a100'), ['v100']],
    [() => sacct({ AllocTRES: 'cpu=1,gres/gpu:a100=1' }), ['v100']],
  ])('is refused if the workers may have another', (file, features) => {
    expect(refusal(() => load(file(), [group('v', features)])).problem).toContain('"a100"');
    expect(load(file(), [group('v', features)], { ignore: ['features'] }).workload.spec(0).features).toEqual([]);
  });

  it('passes if no feature can be a type', () => {
    expect(load(typed('a100', 'v100'), [group('g', [])]).workload.spec(0).features).toEqual([]);
    expect(load(typed('a100'), [group('g', ['ib']), group('c', ['ib'], 0)]).workload.spec(0).features).toEqual([]);
  });
});

describe('a column', () => {
  const NODE = [{ count: 2, cores: 8, gpus: 2, memory: '64GiB' }];

  it.each([
    [{ gpu_num: 2 }, { gpus: 2 }],
    [{ mem_limit_gb: 6 }, { memoryBytes: 6e9 }],
    [{ AllocTRES: 'cpu=8,gres/gpu=1' }, { cores: 8, gpus: 1 }],
    [{ ReqTRES: 'billing=8,cpu=8,mem=4G,node=2' }, { workers: 2, cores: 4, gpus: 0, memoryBytes: 2 * GIB }],
    [
      { gpu_util: 90, MaxRSS: 5, mem_used: 3, node: 'n1', program: 'x', member: 'y', cpu_time: 5 },
      { gpus: 0, cores: 1 },
    ],
  ])('%j gives %j', (row, spec) => expect(load(table(row), NODE).workload.spec(0)).toMatchObject(spec));

  it.each(['plan_gpu', 'plan_mem', 'plan_cpu', 'nodes_wanted', 'tres_per_job'])('%s stops the import', (title) => {
    const file = table({ [title]: 1 });
    expect(refusal(() => load(file, NODE)).problem).toContain(title);
    expect(load(file, NODE, { options: { ignoreColumns: [title] } }).workload.taskCount).toBe(1);
    expect(load(file, NODE, { options: { columns: { gpus: title } } }).workload.spec(0).gpus).toBe(1);
  });

  it.each(['INVALID', '(null)', '<NA>', '#VALUE!'])('with the run time %s loses only that row', (cell) => {
    const file = written('id,duration', '1,100', `2,${cell}`);
    expect(resultOf(file, NODE).imports).toMatchObject([{ read: 2, kept: 1 }]);
  });
});

describe("a job's request", () => {
  it.each(['', '1G'])('keeps its total of cores over uneven nodes, with memory %j', (ReqMem) => {
    const file = sacct({ AllocCPUS: 5, NNodes: 4, ReqMem }, { AllocCPUS: 3, NNodes: 3, ReqMem });
    const { metrics, imports } = resultOf(file, [{ count: 4, cores: 2, memory: '8GiB' }]);
    expect(metrics.coreHours).toBeCloseTo(8);
    expect(Object.values(imports[0].changed)).toEqual([1]);
  });

  it('keeps its totals of cores and memory together', () => {
    const { workload } = load(sacct({ AllocTRES: 'cpu=9,mem=9G,node=2' }), [{ count: 4, cores: 8, memory: '8GiB' }]);
    expect(workload.spec(0)).toMatchObject({ workers: 3, cores: 3, memoryBytes: 3 * GIB });
  });

  it.each(['shard=4', 'mps=50', 'shard:a100=1'])('for gres/%s needs a GPU', (gres) => {
    const file = sacct({ AllocTRES: `cpu=1,gres/${gres}` });
    expect(refusal(() => load(file, [{ cores: 8 }])).problem).toContain('GPU');
    expect(Object.values(resultOf(file, [{ gpus: 1 }]).imports[0].changed)).toEqual([1]);
  });

  it.each([
    ['0', 'cpu=1', 7200],
    ['0n', 'cpu=1', 7200],
    ['0?', 'cpu=1', 3600],
    ['0n', 'cpu=1,mem=1G', 3600],
  ])('for memory %s beside %s makes two jobs take %i s', (ReqMem, AllocTRES, seconds) => {
    const job = { NNodes: 1, ReqMem, AllocTRES };
    expect(resultOf(sacct(job, job), [{ cores: 4, memory: '8GiB' }]).makespanSeconds).toBeCloseTo(seconds, 0);
  });
});

describe('a plan', () => {
  const PROMPT = 'p95WaitSeconds<=5min';
  const queue = (id, submit, eligible) =>
    written(
      'JobID|State|Submit|Eligible|Start|End|Elapsed|Timelimit|AllocCPUS|ReqTRES',
      `1|RUNNING|${T0}|${T0}|${T0}|Unknown|1-00:00:00|2-00:00:00|4|cpu=4`,
      `${id}|PENDING|${submit}|${eligible}|Unknown|Unknown|00:00:00|1-00:00:00|0|cpu=4`,
    );

  it.each([
    ['a pending job', () => queue(2, T0, T0), 1 / 2],
    ['a pending array', () => queue('2_[1-9]', T0, T0), 9 / 10],
    ['a row with no start', () => written('id,submit,start,end,cores', '1,0,0,9000,4', '2,0,,,4'), 1 / 2],
    ['a job that is too wide', () => swf(4, [0, 100, 4], [0, 100, 16]), 4 / 5],
  ])('has no answer without %s', async (_, file, share) => {
    const report = await plan(file(), '4,8', PROMPT);
    expect(report).toMatchObject({ answer: null, modelAnswer: 4, leftOut: { share } });
    expect(hasAnswer(report)).toBe(false);
  });

  it('has one if the job was held or had only just come, or on request', async () => {
    expect((await plan(queue(2, T0, 'Unknown'), '4,8', PROMPT)).answer).toBe(4);
    expect((await plan(queue(2, T0 + 86_390, T0 + 86_390), '4,8', PROMPT)).answer).toBe(4);
    expect((await plan(queue(2, T0, T0), '4,8', PROMPT, { ignoresBaseline: true })).answer).toBe(4);
  });

  it('keeps the work of jobs that ran far past their estimates', async () => {
    const job = [-1, 36_000, 1, 60];
    expect((await plan(swf(2, job, job), '1,2', PROMPT)).answer).toBe(2);
  });

  it('does not answer with a machine that missed the goal in the record', async () => {
    const file = swf(1, [0, 1000, 1], [1200, 1000, 1]);
    expect(await plan(file, '1,2', 'p95WaitSeconds<=1050s')).toMatchObject({ answer: null, modelAnswer: 1 });
    expect((await plan(file, '2,3', 'p95WaitSeconds<=1050s')).answer).toBe(2);
  });

  it('has no answer if no task is done', () => {
    const document = {
      version: 1,
      cluster: { workers: [{}] },
      workload: [{ bag: { count: 10, duration: 100, limit: 90 } }],
    };
    expect(planFor(document, `${CORES}=1,2`, ['makespanSeconds<=1d']).answer).toBeNull();
  });
});

it("a sweep shows a log's recorded waits beside the simulated ones", () => {
  const { stdout } = clustersim(['sweep', swf(4, [36_000, 100, 1]), '--vary', `${CORES}=1,2`, '--jobs', '1', '--json']);
  expect(JSON.parse(stdout).view.metrics).toEqual(
    expect.arrayContaining(['recordedMeanWaitSeconds', 'recordedP95WaitSeconds']),
  );
});

it('replays a run that was saved when unknown columns were passed over', () => {
  const folder = join(scratchFolder(), 'run');
  const flags = [`${CORES}=1`, 'workload.0.options.ignoreColumns=[plan_gpu, AllocTRES]'].flatMap((each) => [
    '--set',
    each,
  ]);
  expect(clustersim(['run', table({ plan_gpu: 100, AllocTRES: 'cpu=8' }), ...flags, '--out', folder]).status).toBe(0);
  const path = join(folder, 'scenario.json');
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(
    path,
    JSON.stringify({ ...saved, workload: [{ ...saved.workload[0], ignore: undefined, options: undefined }] }),
  );
  expect(clustersim(['replay', folder]).status).toBe(0);
});
