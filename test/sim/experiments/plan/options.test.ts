import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clustersim, contentsOf } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';

const CONF = `SchedulerType=sched/backfill
NodeName=cpu1 CPUs=4 RealMemory=8000
NodeName=gpu1 CPUs=4 RealMemory=8000 Gres=gpu:1
PartitionName=batch Nodes=cpu1 Default=YES
PartitionName=gpu Nodes=gpu1
`;

/** Two jobs of an hour for each node, so that the second of each waits an hour. Each row is given its start. */
function sacct(secondStart = '10:00:00') {
  const row = (id, account, partition, start) =>
    `${id}|u|${account}|${partition}|COMPLETED|2025-03-03T09:00:00|2025-03-03T${start}|01:00:00|02:00:00|cpu=4,node=1\n`;
  return [
    'JobID|User|Account|Partition|State|Submit|Start|Elapsed|Timelimit|AllocTRES\n',
    row(1, 'physics', 'batch', '09:00:00'),
    row(2, 'physics', 'batch', '10:00:00'),
    row(3, 'vision', 'gpu', '09:00:00'),
    row(4, 'vision', 'gpu', secondStart),
  ].join('');
}

const OPTIONS = `version: 1
set: { site.nodes.cpu.idleWatts: 100, site.nodes.gpu.idleWatts: 200, site.nodes.gpu.busyWatts: 1000 }
energyPrice: 10
options:
  both: { price: 900, set: { site.nodes.cpu.add: 1, site.nodes.gpu.add: 1 } }
  more-gpu: { price: 700, set: { site.nodes.gpu.add: 1 } }
  more-cpu: { price: 300, set: { site.nodes.cpu.add: 1 } }
  short: { set: { workload.0.maxLimit: 1min } }
`;
const GPU_GOAL = 'queues.gpu.maxWaitSeconds<=10min';

function folderOf(files = {}) {
  return scratchFiles({ 'slurm.conf': CONF, 'jobs.psv': sacct(), 'options.yaml': OPTIONS, ...files })();
}

function wordsFor(goals, ...more) {
  const goalFlags = [goals].flat().flatMap((goal) => ['--goal', goal]);
  return ['plan', 'jobs.psv', '--site', '.', '--options', 'options.yaml', ...goalFlags, '--jobs', '1', ...more];
}

function plan(goals, cwd = folderOf(), ...more) {
  const { status, stdout, stderr } = clustersim(wordsFor(goals, '--json', ...more), { cwd });
  expect(status, stderr).toBeLessThan(2);
  return { status, ...JSON.parse(stdout) };
}

const nearly = (figure, within) => ({ asymmetricMatch: (actual) => Math.abs(actual - figure) <= within });

describe('a plan of options on a site', () => {
  test('gives the cheapest that meets a goal of one partition, with its cost, energy and change from today', () => {
    const report = plan(GPU_GOAL);
    expect(report).toMatchObject({
      status: 0,
      answer: 'more-gpu',
      cheapest: 'more-gpu',
      seeds: { first: 1, last: 10 },
    });
    expect(report.points.map(({ value, met }) => [value, met])).toEqual([
      ['short', false],
      ['today', false],
      ['more-cpu', false],
      ['more-gpu', true],
      ['both', true],
    ]);
    // For two hours, the CPU node draws 100 W, and each GPU node is busy for one hour and idle for one.
    const kwh = 2 * 0.1 + 2 * (1 + 0.2);
    expect(report.points[3]).toMatchObject({
      price: 700,
      energyKwh: { mean: nearly(kwh, 0.01) },
      cost: { mean: nearly(700 + 10 * kwh, 0.1) },
      goals: [{ change: { n: 10, mean: nearly(-3600, 10) } }],
      queueWaitsSeconds: { batch: { mean: nearly(1800, 10) }, gpu: { mean: nearly(0, 10) } },
    });
    expect(report.points[0]).toMatchObject({ undoneTasks: 40, goals: [{ estimate: { mean: nearly(60, 40) } }] });
    expect(report.baseline).toMatchObject({
      reproduced: true,
      replays: [{ machine: { from: 'site', workers: 2 }, figures: [{ recorded: 3600 }, { recorded: 1800 }] }],
    });
  });

  test('answers other goals and prices from the runs in its folder, and has a report', () => {
    const cwd = folderOf();
    const answerTo = (goals) => plan(goals, cwd, '--seeds', '1..2', '--out', 'out').answer;
    expect(answerTo('account.physics.maxWaitSeconds<=10min')).toBe('more-cpu');
    const journal = readFileSync(join(cwd, 'out/journal.jsonl'), 'utf8');
    expect(answerTo([GPU_GOAL, 'cost<=500'])).toBe(null);
    writeFileSync(join(cwd, 'options.yaml'), OPTIONS.replace('900', '600'));
    expect(answerTo(GPU_GOAL)).toBe('both');
    expect(readFileSync(join(cwd, 'out/journal.jsonl'), 'utf8')).toBe(journal);
    const labels = readFileSync(join(cwd, 'out/plan.svg'), 'utf8').match(/(?<=>)(today|more-cpu|both|more-gpu)(?=<)/g);
    expect(labels.slice(0, 4)).toEqual(['today', 'more-cpu', 'both', 'more-gpu']);
    expect(clustersim(['report', 'out'], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('<th scope="row">more-cpu</th>');
  });

  test("gives no answer if the goal's partition is not reproduced", () => {
    const report = plan(GPU_GOAL, folderOf({ 'jobs.psv': sacct('10:20:00') }), '--seed', '1');
    expect(report).toMatchObject({ status: 1, answer: null, modelAnswer: 'more-gpu' });
    expect(report.baseline.replays[0].figures.map(({ contradicts }) => contradicts)).toEqual([true, false]);
  });

  test.each([
    ['', '12:00:00', true],
    ['TopologyPlugin=topology/tree\n', '10:00:00', true],
    ['TopologyPlugin=topology/tree\n', '12:00:00', false],
  ])(
    'with %j unmodelled and a recorded start at %s, reproduced is %s under a loose goal',
    (setting, start, reproduced) => {
      const cwd = folderOf({ 'slurm.conf': setting + CONF, 'jobs.psv': sacct(start) });
      const { baseline } = plan('maxWaitSeconds<=30d', cwd, '--seed', '1');
      expect([baseline.reproduced, baseline.replays[0].unmodelled.length]).toEqual([
        reproduced,
        setting === '' ? 0 : 1,
      ]);
    },
  );

  test.each([
    '{ scheduler.queue: fifo }',
    '{ site.settings.OverTimeLimit: 5, site.partitions.gpu.OverSubscribe: "FORCE:2" }',
  ])('refuses an option that sets only %s', (set) => {
    const mixed = '{ site.settings.OverTimeLimit: 5, site.nodes.gpu.price: 1 }';
    const options = `version: 1\noptions:\n  mixed: { set: ${mixed} }\n  unfair: { set: ${set} }\n`;
    const { status, stderr } = clustersim(wordsFor(GPU_GOAL), { cwd: folderOf({ 'options.yaml': options }) });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/options\.yaml:4.*"unfair"/s)]);
  });

  test('replays the log as it was recorded, whatever today changes in it', () => {
    const { baseline } = plan(GPU_GOAL, folderOf(), '--seed', '1', '--set', 'workload.0.maxLimit=20min');
    expect(baseline.replays[0].figures[0].simulated).toEqual(nearly(3600, 10));
  });

  test('in shards merges into the files and the answer of one machine', () => {
    const cwd = folderOf();
    const run = (...more) => clustersim(wordsFor(GPU_GOAL, '--seeds', '1..2', '--json', ...more), { cwd });
    const whole = run('--out', 'whole');
    expect([1, 2].map((index) => run('--shard', `${index}/2`, '--out', `part${index}`).status)).toEqual([0, 0]);
    const merge = () => clustersim(['merge', 'part2', 'part1', '--out', 'merged', '--json'], { cwd });
    expect(merge()).toMatchObject({ status: 0, stdout: whole.stdout });
    const [here, there] = ['whole', 'merged'].map((out) => ({ ...contentsOf(join(cwd, out)), 'journal.jsonl': '' }));
    expect(there).toEqual(here);

    const question = join(cwd, 'part1/plan-question.json');
    writeFileSync(question, readFileSync(question, 'utf8').replace('"goals"', '"gaols"'));
    expect(merge().status).toBe(2);
  });

  test.each([
    ['queues.gup.maxWaitSeconds<1h', OPTIONS, /^error: --goal .*"gpu"/s],
    ['queues.gpu.utilization>0.5', OPTIONS, /^error: --goal /],
    [GPU_GOAL, OPTIONS.replace('gpu.add: 1 } }\n  more-cpu', 'gup.add: 1 } }\n  more-cpu'), /^error: options.yaml:6:/],
    [GPU_GOAL, OPTIONS.replace('700', '$700'), /^error: options.yaml:6:/],
    [GPU_GOAL, OPTIONS.replace('short', 'today'), /^error: options.yaml:8:/],
    [GPU_GOAL, OPTIONS.replace(/^set.*\n/m, ''), /^error: options.yaml.*idleWatts/s],
  ])('refuses bad input before any run: case %#', (goal, options, message) => {
    const { status, stderr } = clustersim(wordsFor(goal), { cwd: folderOf({ 'options.yaml': options }) });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
