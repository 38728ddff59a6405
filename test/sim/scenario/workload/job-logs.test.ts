import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { runReport } from '../../../../sim/run/output/run-report.js';
import { loadScenario, openScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { reshaped } from '../../../../sim/scenario/workload/reshape.js';
import { BIN, folderWith } from '../../../support/cli.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { observe, run, workers } from '../../../support/runs.js';

const file = 'scenarios/examples/small-machine.swf';
const SAMPLE = readFileSync(file, 'utf8');
const IDS = ['1', '2', '3', '4', '6', '7'];

const runBare = (path, ...set) => observe(loadScenario(path, { set }).scenario);
const startsOf = (observed) => IDS.map((id) => observed.task(id).start);
const saved = (text) => scratchFiles({ log: text })('log');

function submitsOf(source) {
  const { records, result } = run({ cluster: workers(1, 8), workload: [{ file, ...source }] });
  return { submits: records('submitted').map(({ task, at }) => [task, at]), report: result.imports[0] };
}

describe('a bare log', () => {
  it('runs on its own machine under easy', () => {
    expect(startsOf(runBare(file))).toEqual([0, 600, 120, 900, 400, 900]);
    expect(startsOf(runBare(file, 'scheduler.queue=fifo'))).toEqual([0, 600, 900, 900, 900, 1020]);
  });

  it('takes its queue from a profile that has one', () => {
    expect(startsOf(runBare(file, 'profile=slurm-builtin'))).toEqual(startsOf(runBare(file, 'scheduler.queue=fifo')));
    const backfill = loadScenario(file, { set: ['profile=slurm-backfill'] });
    expect(backfill.scenario.scheduler.queue).toBe('replanning');
  });

  it('reserves whole workers only once they are nodes', () => {
    const takesWhole = (...set) =>
      loadScenario(file, { set: ['profile=slurm-backfill', ...set] }).scenario.scheduler.backfill.wholeWorkers;
    expect(takesWhole()).toBe(false);
    expect(takesWhole('cluster.workers.0.count=4', 'cluster.workers.0.cores=2')).toBe(true);
  });

  it('gathers cores from several workers', () => {
    const spread = runBare(file, 'cluster.workers.0.count=4', 'cluster.workers.0.cores=2');
    expect(startsOf(spread)).toEqual(startsOf(runBare(file)));
  });

  it('is cleaned against its own machine, wherever it runs', () => {
    const error = refusal(() => runBare(file, 'cluster.workers.0.cores=7'));
    expect(error.problem).toContain('task "2" fits no worker');
    expect(error.location).toEqual({ file, line: 8 });
    expect(error.hint).toContain('--set workload.0.options.machineCores=N');
    expect(runBare(file, 'workload.0.options.machineCores=7').result.verdict).toBe('ok');
    const { scenario } = loadScenario(file, { set: ['workload.0.options.machineCores=7'] });
    expect([scenario.cluster.workers[0].capacity.cores, scenario.workload.taskCount]).toEqual([7, 5]);
  });

  it('is read again for other options', () => {
    const resolve = openScenario(file);
    const counts = [[], ['workload.0.options.noRunTime=mend']].map(
      (set) => resolve({ set }).scenario.workload.taskCount,
    );
    expect(counts).toEqual([6, 7]);
  });

  it('asks for a size that it does not give', () => {
    const path = saved(SAMPLE.replace('MaxProcs', 'Note'));
    expect(refusal(() => runBare(path)).hint).toContain('--set cluster.workers.0.cores=N');
    expect(startsOf(runBare(path, 'cluster.workers.0.cores=8'))).toEqual(startsOf(runBare(file)));
    expect(run({ cluster: workers(1, 8), workload: [{ file: path }] }).result.tasks.done).toBe(6);
  });

  it('submits by time and then in file order, even when time counts from 1970', () => {
    const row = (id, submit) => `${id} ${1.7e9 + submit} -1 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1\n`;
    const { task, result } = runBare(saved(`; MaxProcs: 1\n${row(1, 5)}${row(3, 0)}${row(2, 0)}`));
    expect(['3', '2', '1'].map((id) => task(id).start - 1.7e9)).toEqual([0, 10, 20]);
    expect(result.verdict).toBe('ok');
  });

  it('runs from standard input, and replays only from the same bytes', () => {
    const folder = folderWith({ cluster: workers(1, 8), scheduler: { queue: 'easy' }, workload: [{ file: '-' }] });
    const out = join(folder, 'out');
    const piped = (words, input) => spawnSync(process.execPath, [BIN, ...words], { input, encoding: 'utf8' });
    const first = piped(['run', join(folder, 's.json'), '--json', '--out', out], gzipSync(SAMPLE));
    expect(JSON.parse(first.stdout).digest).toBe(runBare(file).result.digest);
    expect(JSON.parse(readFileSync(join(out, 'scenario.json'), 'utf8')).workload[0].file).toBe('-');
    expect(piped(['replay', out], gzipSync(SAMPLE)).status).toBe(0);
    expect(piped(['replay', out], SAMPLE.replace('900', '901')).stderr).toContain('standard input has changed');
  });
});

describe('a file source', () => {
  it('makes pools of its users, and takes a prefix, a delay and a name', () => {
    const tail = { tasks: [{ id: 'tail', duration: 1, after: 'again' }] };
    const workload = [{ file }, { file, prefix: 'b', at: 10_000, name: 'again' }, tail];
    const { task } = run({ cluster: workers(1, 8), scheduler: { queue: 'fifo' }, workload });
    expect([task('b7').start, task('tail').start]).toEqual([11_020, 11_800]);
    expect(loadScenario(file).scenario.workload.spec(1).pool).toBe('2');
    expect(refusal(() => run({ cluster: workers(1, 8), workload: [{ file }, { file }] })).hint).toContain('prefix');
  });

  it('is cut to a window, and then scaled', () => {
    const { submits, report } = submitsOf({ window: { from: 60, to: 400 }, load: 2 });
    expect(submits).toEqual([
      ['2', 60],
      ['3', 90],
      ['4', 120],
    ]);
    expect(report).toMatchObject({
      read: 7,
      kept: 3,
      changed: { 'submit time scaled for the load': 2 },
      dropped: { 'no run time': 1, 'submitted outside the window': 3 },
    });
  });

  it.each([
    [{ window: { from: '1h' } }, 'nothing is submitted within the window'],
    [{ window: { from: 5, to: 5 } }, 'ends before it begins'],
    [{ load: 1e-12 }, 'beyond 285 years'],
    [{ file: 'scenarios/examples/word-count.json', options: { width: 'allocated' } }, 'unknown key'],
  ])('refuses %j', (source, problem) => {
    expect(refusal(() => submitsOf(source)).message).toContain(problem);
  });

  it('gives a task in the window the files of those before it', () => {
    const tasks = [
      { id: 'a', at: 0, duration: 1, outputs: [{ name: 'f', size: 7 }] },
      { id: 'b', at: 10, duration: 1, inputs: ['f'], after: ['a'] },
      { id: 'c', at: 20, duration: 1, after: ['a', 'b'] },
    ];
    const report = { format: 'log', read: 3, kept: 3, changed: {}, dropped: {} };
    const whole = { tasks, files: [], notes: [], report, recordedWaitsUs: [1, 2, 3] };
    expect(reshaped(whole, { window: { from: 10 }, load: 2 })).toMatchObject({
      tasks: [
        { id: 'b', at: 10, after: [] },
        { id: 'c', at: 15, after: ['b'] },
      ],
      files: [{ name: 'f', size: 7 }],
      recordedWaitsUs: [2, 3],
    });
  });

  it('reports on a workflow too', () => {
    const { submits, report } = submitsOf({ file: 'scenarios/examples/word-count.json', load: 2 });
    expect(report).toMatchObject({ format: 'WfFormat', read: submits.length, kept: submits.length });
  });
});

describe('the result of a log', () => {
  const fifo = (path) => runBare(path, 'scheduler.queue=fifo').result;

  it('has the waits of each user and queue, and the recorded ones', () => {
    const { users, queues, recorded } = fifo(file);
    expect(users[1]).toMatchObject({ tasks: 2, coreHours: 1.5, meanWaitSeconds: 360, recordedMeanWaitSeconds: 365 });
    expect(queues[2]).toMatchObject({ tasks: 3, medianWaitSeconds: 500, maxWaitSeconds: 780 });
    expect(recorded).toMatchObject({ tasks: 6, medianWaitSeconds: 510, maxWaitSeconds: 790, p99BoundedSlowdown: 6.75 });
  });

  it('keeps users’ names as text', () => {
    const named = SAMPLE.replaceAll('-1  1  1  1', '-1  1  __proto__  1').replace('0  3  2', '0  \u009b2J  2');
    const result = fifo(saved(named));
    expect(Object.keys(JSON.parse(JSON.stringify(result)).users)).toContain('__proto__');
    const report = runReport(result, []).join('\n');
    expect(report).toMatch(/__proto__ +2 +1\.5 +360 s +365 s/);
    expect(report).toContain('\\u009b2J');
    expect(report).toContain('Imported from SWF: 7 records read, 6 kept, 1 dropped');
  });

  it('can be bounded in every part', () => {
    const bounds = {
      imports: [{ kept: 6, dropped: { 'no run time': 0, 'wider than the machine': 0 } }],
      recorded: { maxWaitSeconds: '< 1h' },
      users: { 1: { meanWaitSeconds: '6min' }, nobody: { tasks: 1 } },
      queues: { 2: { tasks: 3 } },
    };
    const { result } = run({
      cluster: workers(1, 8),
      scheduler: { queue: 'fifo' },
      workload: [{ file }],
      expect: bounds,
    });
    expect(result.expectation.problems).toEqual([
      expect.stringContaining('imports.0.dropped.no run time is 1'),
      expect.stringContaining('users.nobody.tasks is absent'),
    ]);
  });
});
