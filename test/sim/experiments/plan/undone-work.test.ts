import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { clustersim, folderWith, readCsv, scratchFolder } from '../../../support/cli.js';
import { planFor } from '../../../support/plan.js';
import { listed, workers } from '../../../support/runs.js';

const COUNT = 'cluster.workers.0.count';
const QUICK = 'makespanSeconds<=15min';
/** Each worker finishes one task before the rest are cancelled. */
const CANCELLED = { cluster: workers(1), workload: [{ bag: { count: 100, duration: '10min', cancelAt: '11min' } }] };
/** Two disks must hold 100 GB between them. */
const DISKS = {
  cluster: workers(2, 4, { disk: '10GB' }),
  workload: [
    { bag: { name: 'm', count: 100, duration: '10s', output: { size: '1GB' } } },
    { bag: { name: 'r', count: 100, duration: '10s', inputEach: 'm', output: { size: '1MB' } } },
  ],
};
const DISK_SIZES = 'cluster.workers.0.disk=5GB,10GB,50GB,100GB';

const undoneIn = ({ points }) => points.map(({ undoneTasks }) => undoneTasks);

describe('a value that leaves work undone', () => {
  test('meets no goal, and is not the cheapest', () => {
    const report = planFor(CANCELLED, `${COUNT}=1,10,50,100`, [QUICK], { price: 1 });
    expect(report).toMatchObject({ answer: 100, cheapest: 100, holdsFrom: 100 });
    expect(undoneIn(report)).toEqual([99, 90, 50, 0]);
    expect(report.points[0]).toMatchObject({ seedsMet: 0, goals: [{ met: false }], tasks: { done: 1, cancelled: 99 } });
  });

  test.each([
    ['tasksCancelled<=90', 10],
    ['tasksDone>=50', 50],
    ['tasksFailed<=100', 100],
    ['tasksCancelled>=0', 100],
    ['tasksDone<=100', 100],
  ])('with the goal %s gives %d', (goal, answer) => {
    expect(planFor(CANCELLED, `${COUNT}=1,10,50,100`, [QUICK, goal]).answer).toBe(answer);
  });

  test('may fail as many tasks as a goal allows', () => {
    expect(planFor(DISKS, DISK_SIZES, [QUICK]).answer).toBe('100GB');
    expect(planFor(DISKS, DISK_SIZES, [QUICK, 'tasksFailed<=100']).answer).toBe('50GB');
  });

  test('counts though the axis is what makes its tasks fail', () => {
    const document = { cluster: workers(1), workload: [{ bag: { count: 3, duration: 10 } }] };
    expect(planFor(document, 'workload.0.bag.limit=5s,20s', [QUICK]).answer).toBe('20s');
  });

  test('counts if it does so in one seed alone', () => {
    const document = { cluster: workers(1), workload: [{ bag: { count: 1, duration: { uniform: [1, 100] } } }] };
    const seeds = { first: 1, last: 20 };
    const longest = planFor(document, `${COUNT}=1`, [QUICK], { seeds }).points[0].goals[0].estimate.max;
    const report = planFor(document, `workload.0.bag.limit=${longest - 0.001},200`, [QUICK], { seeds });
    expect([report.answer, undoneIn(report), report.points[0].seedsMet]).toEqual([200, [1, 0], 19]);
  });

  test('counts if an import drops the jobs, but not if a window leaves them out', () => {
    const file = join(scratchFolder(), 'log.swf');
    const job = (id, cores) => `${id} ${100 * id} -1 10 ${cores} -1 -1 ${cores} 10 -1 1 1 1 -1 1 -1 -1 -1\n`;
    writeFileSync(file, `; MaxProcs: 4\n${job(1, 1)}${job(2, 4)}${job(3, 2)}`);
    const dropping = planFor(file, 'workload.0.options.machineCores=1,2,4', [QUICK]);
    expect([dropping.answer, undoneIn(dropping)]).toEqual([4, [2, 1, 0]]);
    expect(planFor(file, 'workload.0.options.machineCores=1,2,4', [QUICK, 'droppedRecords<=1']).answer).toBe(2);
    expect(undoneIn(planFor(file, 'workload.0.window.to=150,250,350', [QUICK]))).toEqual([0, 0, 0]);
  });
});

test('a smaller bag leaves nothing undone, and nor does a failure that every value has', () => {
  const workload = [{ bag: { count: 1, duration: 1 } }, ...listed({ id: 'a', duration: 1, fails: true })];
  const report = planFor({ cluster: workers(1), workload }, 'workload.0.bag.count=1,5,9', [QUICK]);
  expect([report.answer, undoneIn(report)]).toEqual([1, [0, 0, 0]]);
});

test('no goal is met by tasks that were all cancelled, or by a figure that no run gave', () => {
  const workload = [{ bag: { count: 2, duration: '10min', cancelAt: '1min' } }];
  expect(planFor({ cluster: workers(1), workload }, `${COUNT}=1,2`, [QUICK]).answer).toBe(null);
  const { points } = planFor(CANCELLED, 'workload.0.bag.count=1', ['recordedMeanWaitSeconds!=1']);
  expect(points).toMatchObject([{ met: false, seedsMet: 0 }]);
});

test('a sweep marks such points in every output, and compares them only by their counts', () => {
  const cwd = folderWith(DISKS);
  const words = ['sweep', 's.json', '--vary', DISK_SIZES, '--metric', 'makespanSeconds,tasksFailed', '--out', 'out'];
  const report = JSON.parse(clustersim([...words, '--json'], { cwd }).stdout);
  // Every task is done on the largest disk, so all that fail on the others are undone.
  const undone = readCsv(cwd, 'out/runs.csv').map(({ tasksFailed }) => Number(tasksFailed));
  expect(undone.map(Math.sign)).toEqual([1, 1, 1, 0]);
  expect(report.verdicts).toEqual({ 'tasks-failed': 3, ok: 1 });
  expect(undoneIn(report)).toEqual(undone);
  expect(report.tasks).toMatchObject({ failed: undone[0] + undone[1] + undone[2], cancelled: 0 });
  expect(report.points[3]).toMatchObject({
    comparable: false,
    differences: { makespanSeconds: null, tasksFailed: { mean: -undone[0] } },
  });
  const column = (rows) => rows.map(({ undoneTasks }) => Number(undoneTasks));
  expect(column(readCsv(cwd, 'out/runs.csv'))).toEqual(undone);
  expect(column(readCsv(cwd, 'out/summary.csv').filter(({ metric }) => metric === 'cost'))).toEqual(undone);
  expect(readFileSync(join(cwd, 'out/makespanSeconds.svg'), 'utf8')).toContain('leaves tasks undone');
  expect(clustersim(words, { cwd }).stdout).toMatch(new RegExp(`5GB .* ${undone[0]} failed +\\* ${undone[0]} undone`));
  clustersim(['report', 'out'], { cwd });
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain(`* ${undone[0]} undone`);
});

test('a plan never prefers a value that finishes less work', () => {
  let state = 13;
  const below = (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  const pick = (choices) => choices[below(choices.length)];
  const seen = { answers: 0, tempting: 0 };
  for (let trial = 0; trial < 60; trial++) {
    const hazard = pick([{ cancelAt: 20 + below(60) }, { limit: 10 + below(20) }, { output: { size: '1GB' } }, {}]);
    const bag = { name: 'a', count: 4 + below(8), duration: { uniform: [5, 20] }, ...hazard };
    const readers = hazard.output ? [{ bag: { name: 'b', count: bag.count, duration: 1, inputEach: 'a' } }] : [];
    const faults = pick([[], [], [{ kind: 'crash', worker: 'node0', at: 1 + below(30), for: 5 }]]);
    const [key, values] = pick([
      ['count', [1, 2, 4, 12]],
      ['speed', [0.5, 1, 2, 8]],
      ['disk', ['3GB', '6GB', '30GB']],
    ]);
    const documentAt = (more) => ({
      version: 1,
      cluster: workers(1, 1, more),
      scheduler: { retry: { maxSetbacks: trial % 2 } },
      workload: [{ bag }, ...readers],
      faults,
    });
    const goal = pick([`makespanSeconds<=${30 + below(200)}`, `maxWaitSeconds<=${below(150)}`, 'cost<=1']);
    const seeds = { first: 1, last: 1 + below(3) };
    const report = planFor(documentAt({}), `cluster.workers.0.${key}=${values}`, [goal], { seeds, price: 1 });

    const doneAt = (value) =>
      Array.from({ length: seeds.last }, (_, offset) => {
        const scenario = scenarioFromData(documentAt({ [key]: value }), { seed: 1 + offset });
        return new Simulation(scenario).result().tasks.done;
      });
    const done = new Map(values.map((value) => [value, doneAt(value)]));
    const most = done.get(values[0]).map((_, seed) => Math.max(...values.map((value) => done.get(value)[seed])));
    const met = report.points.filter((point) => point.met).map(({ value }) => value);
    const preferred = [report.answer, report.cheapest, ...Object.values(report.certainty ?? {}), ...met];
    for (const value of preferred.filter((each) => each !== null)) {
      expect(done.get(value), `trial ${trial}, at ${value}`).toEqual(most);
    }
    seen.answers += Number(report.answer !== null);
    const bound = report.goals[0].value;
    seen.tempting += Number(
      report.points.some((point) => point.undoneTasks > 0 && point.goals[0].estimate.mean <= bound),
    );
  }
  expect(Math.min(seen.answers, seen.tempting)).toBeGreaterThan(10);
});
