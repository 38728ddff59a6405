import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clustersim, folderWith } from '../../../support/cli.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';
import { workers } from '../../../support/runs.js';

const CORES = 'cluster.workers.0.cores';
const COUNT = 'cluster.workers.0.count';
const PROMPT = 'p95WaitSeconds<=10min';

/** Each job takes one core, and is given as its submit time, wait and run time. */
function swf(cores, jobs) {
  const line = ([submit, wait, run], index) =>
    `${index + 1} ${submit} ${wait} ${run} 1 -1 -1 1 ${run} -1 1 1 1 -1 1 -1 -1 -1`;
  return `; MaxProcs: ${cores}\n${jobs.map(line).join('\n')}\n`;
}

const csv = (jobs) => `id,submit,wait,runtime,cores\n${jobs.map((job, index) => `${index},${job},1\n`).join('')}`;
const apart = (wait) => [0, 100_000, 200_000].map((submit) => [submit, wait, 60]);
/** Four jobs of an hour, as two cores ran them. */
const QUEUED = [0, 0, 3600, 3600].map((wait) => [0, wait, 3600]);

const FILES = {
  'long-waits.swf': swf(4, apart(36_000)),
  'short-waits.swf': swf(4, apart(3)),
  'no-waits.swf': swf(4, apart(-1)),
  'queued.swf': swf(2, QUEUED),
  'partial.swf': swf(2, [...QUEUED.slice(0, 2), [0, -1, 3600], [0, -1, 3600]]),
  'too-quick.swf': swf(1, QUEUED),
  'gpus.csv': `id,submit,wait,runtime,cores,gpus\n${QUEUED.map((job, index) => `${index},${job},1,1\n`).join('')}`,
  'queued.csv': csv(QUEUED),
  'long-waits.csv': csv(apart(36_000)),
};

function folderOfLogs(scenario = {}) {
  const cwd = folderWith(scenario);
  for (const [name, text] of Object.entries(FILES)) {
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

/** `target` is one of the logs, or a scenario. */
function plan(target, { vary = `${CORES}=1..4`, goal = PROMPT, more = [] } = {}) {
  const [file, cwd] = typeof target === 'string' ? [target, folderOfLogs()] : ['s.json', folderOfLogs(target)];
  const words = ['plan', file, '--vary', vary, '--goal', goal, '--jobs', '1', '--json', ...more];
  const { status, stdout, stderr } = clustersim(words, { cwd });
  expect(status, stderr).toBeLessThan(2);
  const report = JSON.parse(stdout);
  return { status, cwd, ...report, machines: report.baseline?.replays.map(({ machine }) => machine) };
}

describe('a log that contradicts the model', () => {
  test('leaves no answer, in every output', () => {
    const report = plan('long-waits.swf', { goal: 'p95WaitSeconds<=1min', more: ['--out', 'out', '--price', '1'] });
    expect(report).toMatchObject({ status: 1, answer: null, modelAnswer: 1, holdsFrom: null, cheapest: null });
    expect(report.baseline).toMatchObject({ reproduced: false, replays: [{ machine: { from: 'log', cores: 4 } }] });
    const figure = {
      metric: 'p95WaitSeconds',
      simulated: 0,
      margin: null,
      recorded: 36_000,
      error: -1,
      contradicts: true,
    };
    expect(report.baseline.replays[0].figures[0]).toEqual(figure);
    const { cwd } = report;
    clustersim(['report', 'out'], { cwd });
    const terminal = clustersim(['plan', 'long-waits.swf', '--vary', `${CORES}=1`, '--goal', PROMPT], { cwd }).stdout;
    for (const text of [
      terminal,
      ...['plan.svg', 'report.html'].map((name) => readFileSync(join(cwd, 'out', name), 'utf8')),
    ]) {
      expect(text).toMatch(/no answer.*36,000.*--baseline/is);
    }
  });

  test("gives the model's answer with --baseline ignore", () => {
    const report = plan('long-waits.swf', { more: ['--baseline', 'ignore'] });
    expect(report).toMatchObject({ status: 0, answer: 1, modelAnswer: 1, baseline: { reproduced: false } });
  });

  test.each([
    ['waits that are too long in the model', 'too-quick.swf', PROMPT],
    ['a table with no machine', 'long-waits.csv', PROMPT],
    ['the slowdown', 'long-waits.swf', 'meanBoundedSlowdown<=2'],
    ['the queue that its waits imply', 'long-waits.swf', 'meanQueueLength<=0.1'],
    ['the makespan that they imply', 'too-quick.swf', 'makespanSeconds<=3h'],
    ['the worker-hours that follow from that', 'too-quick.swf', 'workerHours<=3'],
  ])('is found by %s', (_, log, goal) => {
    const { answer, modelAnswer, status } = plan(log, { goal });
    expect([answer, modelAnswer, status]).toEqual([null, expect.any(Number), 1]);
  });

  test('is found beside one that agrees, each on its own machine', () => {
    const workload = [{ file: 'queued.swf' }, { file: 'long-waits.swf', prefix: 'b' }];
    const { answer, baseline, machines } = plan({ cluster: workers(1), workload });
    expect([answer, baseline.replays.map(({ reproduced }) => reproduced)]).toEqual([null, [true, false]]);
    expect(machines).toMatchObject([{ cores: 2 }, { cores: 4 }]);
  });
});

test.each([
  ['the waits are as recorded', 'queued.swf', PROMPT, 4],
  ['the error is nothing beside the bound', 'short-waits.swf', PROMPT, 1],
  ["the goal's own figure is near the record", 'long-waits.swf', 'makespanSeconds<=3d', 1],
  ['the jobs that have a recorded wait agree', 'partial.swf', PROMPT, 4],
])('the answer stands if %s', (_, log, goal, answer) => {
  expect(plan(log, { goal })).toMatchObject({ status: 0, answer, modelAnswer: answer, baseline: { reproduced: true } });
});

test('a log with no recorded waits has no baseline', () => {
  expect(plan('no-waits.swf')).toMatchObject({ status: 0, answer: 1, baseline: null });
});

describe("the log's own machine", () => {
  const exact = { reproduced: true, replays: [{ figures: [{ error: 0 }, { error: 0 }] }] };

  test('has none of what the scenario adds to the log', () => {
    const scenario = {
      cluster: workers(9, 1, { speed: 2 }),
      workload: [
        { file: 'queued.swf', load: 2 },
        { file: 'queued.swf', prefix: 'b' },
        { bag: { count: 5, duration: '1h' } },
      ],
      faults: [{ kind: 'crash', worker: 'node8', at: 1, for: '1h' }],
    };
    const report = plan(scenario, { vary: `${COUNT}=9,20` });
    expect(report).toMatchObject({ answer: 20, baseline: exact, machines: [{ from: 'log', workers: 2, cores: 2 }] });
  });

  test('is the cluster as written if the log states none, whatever a flag changes', () => {
    const scenario = { cluster: workers(2), workload: [{ file: 'queued.csv' }] };
    const report = plan(scenario, { vary: `${COUNT}=1..4`, more: ['--set', `${CORES}=2`] });
    expect(report).toMatchObject({ answer: 2, baseline: exact, machines: [{ from: 'scenario', cores: 2 }] });
  });

  test('takes the value of the varied key from --set', () => {
    const scenario = { cluster: workers(1, 64), workload: [{ file: 'queued.csv' }] };
    expect(plan(scenario).answer).toBe(null);
    expect(plan(scenario, { more: ['--set', `${CORES}=2`] })).toMatchObject({ answer: 4, baseline: exact });
  });

  test.each([
    [CORES, []],
    [COUNT, ['--set', `${CORES}=1`]],
  ])('of a bare table is as large as its peak, if only %s gives a size', (path, more) => {
    const report = plan('queued.csv', { vary: `${path}=1..4`, more });
    expect(report).toMatchObject({ answer: 4, baseline: exact, machines: [{ from: 'peak', cores: 2 }] });
  });
});

test("a bare log's workers keep their GPUs at every count", () => {
  const [vary, cores] = [`${COUNT}=1..4`, ['--set', `${CORES}=8`]];
  const guessing = clustersim(['plan', 'gpus.csv', '--vary', vary, '--goal', PROMPT, ...cores], {
    cwd: folderOfLogs(),
  });
  expect(guessing).toMatchObject({ status: 2, stderr: expect.stringContaining('--set cluster.workers.0.gpus=N') });
  const report = plan('gpus.csv', { vary, more: [...cores, '--set', 'cluster.workers.0.gpus=1'] });
  expect(report).toMatchObject({ answer: 4, machines: [{ from: 'peak', workers: 2 }] });
});

test('a run states its error, a sweep has the recorded metrics, and a goal on one is refused', () => {
  const cwd = folderOfLogs();
  expect(clustersim(['run', 'too-quick.swf'], { cwd }).stdout).toMatch(/error +mean \+200%, 95th percentile \+200%/);
  const vary = ['queued.swf', '--vary', `${CORES}=1,4`];
  const { stdout } = clustersim(['sweep', ...vary, '--metric', 'recorded.meanWaitSeconds', '--json'], { cwd });
  expect(JSON.parse(stdout).points.map(({ metrics }) => metrics.recordedMeanWaitSeconds.mean)).toEqual([1800, 1800]);
  expect(clustersim(['plan', ...vary, '--goal', 'recordedMeanWaitSeconds<=1h'], { cwd }).status).toBe(2);
});

describeWithPublicData('the KTH log', () => {
  test('has waits that easy does not reproduce', () => {
    const log = publicPath('swf', 'KTH-SP2-1996-2.1-cln.swf.gz');
    const report = plan(log, { vary: `${CORES}=131`, goal: 'p95WaitSeconds<=3h' });
    expect(report).toMatchObject({ status: 1, answer: null, modelAnswer: 131, machines: [{ cores: 100 }] });
    expect(report.baseline.replays[0].figures[0].error).toBeCloseTo(-0.555, 3);
  });
});
