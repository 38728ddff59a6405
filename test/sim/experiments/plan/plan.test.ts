import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { conclude } from '../../../../sim/experiments/plan/conclude.js';
import { Curve } from '../../../../sim/experiments/plan/curve.js';
import { parseGoal } from '../../../../sim/experiments/plan/goal.js';
import { planReportLines } from '../../../../sim/experiments/plan/report-lines.js';
import { planFigure } from '../../../../sim/views/charts/plan/chart.js';
import { renderSvg } from '../../../../sim/views/charts/render.js';
import { clustersim, folderWith, ROOT } from '../../../support/cli.js';
import { planFor } from '../../../support/plan.js';
import { describeWithPublicData, publicPath } from '../../../support/public-data.js';
import { listed, workers } from '../../../support/runs.js';

const COUNT = 'cluster.workers.0.count';

/** Concludes from given figures: a list for each of the values 1, 2, ..., with one figure for each seed. */
function planOfFigures(figures, goal) {
  const axes = [{ path: 'size', values: figures.map((_, position) => position + 1) }];
  const sweep = { name: 'given', axes, seeds: { first: 1, last: figures[0].length }, metrics: ['attempts'] };
  const rowOf = (run) => ({ run, verdict: 'ok', figures: [figures.flat()[run]] });
  return conclude(
    new Curve({ ...sweep, scenario: {}, changes: [] }, [parseGoal(`attempts${goal}`)], () => ({}), rowOf),
    false,
    null,
  );
}

const textOf = (report) => planReportLines(report).join(' ').replace(/ +/g, ' ');

// On n workers, it takes 12 / n hours, rounded up.
const BAG = { cluster: workers(1), workload: [{ bag: { count: 12, duration: '1h' } }] };

describe('the answer', () => {
  test('is the smallest value that meets every goal, in whatever order they are given', () => {
    const report = planFor(BAG, `${COUNT}=6,5,4,3`, ['makespanSeconds<=3h', 'utilization>=90%'], { price: 2 });
    expect(report).toMatchObject({ answer: 4, missesAgain: [5], holdsFrom: 6, cheapest: 4, certainty: null });
    expect(report.points.map(({ cost }) => cost.mean)).toEqual([24, 24, 30, 24]);
  });

  test('warns of values that a step left out', () => {
    const warningsFor = (values) => planFor(BAG, `${COUNT}=${values}`, ['makespanSeconds<=3h']).warnings;
    expect(warningsFor('2,6,12')).toEqual([expect.stringContaining('plan over 3..6')]);
    expect(warningsFor('3,4,12')).toEqual([]);
  });

  test('has no cheapest among sizes of worker, which all have one price', () => {
    const report = planFor(BAG, 'cluster.workers.0.cores=4,12', ['makespanSeconds<=3h'], { price: 2 });
    expect(report).toMatchObject({ answer: 4, cheapest: null });
  });

  test('keeps its unit, and amounts are ordered by size', () => {
    const document = { cluster: workers(1, 4), workload: [{ bag: { count: 4, duration: 10, memory: '500MB' } }] };
    const report = planFor(document, 'cluster.workers.0.memory=2GB,600MB,1GB', ['makespanSeconds<=20']);
    expect(report).toMatchObject({ answer: '1GB', limit: { at: '1GB', resource: 'memory' } });
  });

  test('does not take the curve to be monotonic', () => {
    const report = planOfFigures([[9], [4], [6], [5], [3]], '<=4');
    expect(report).toMatchObject({ answer: 2, missesAgain: [3, 4], holdsFrom: 5 });
    expect(report.wrongTurns).toEqual([
      { metric: 'attempts', from: 2, to: 3, fromMean: 4, toMean: 6, mayBeNoise: false },
    ]);
    expect(textOf(report)).toContain('Seed 1 alone gives no intervals');
    expect(textOf(report)).toContain('3 (6) is worse than 2 (4)');
    expect(planOfFigures([[1], [2], [3]], '<=4').wrongTurns).toEqual([]);
  });

  test('says how sure it is', () => {
    // Three seeds that are 1 apart give an interval of 4.303 / sqrt(3) = 2.48 to each side.
    const figures = [12, 11, 10, 9, 7].map((mean) => [mean - 1, mean, mean + 1]);
    const report = planOfFigures([...figures, [9, 7, 6]], '<=10');
    expect(report).toMatchObject({ answer: 3, certainty: { optimistic: 2, everySeed: 4, safe: 5 } });
    expect(report.points.map(({ seedsMet }) => seedsMet)).toEqual([0, 1, 2, 3, 3, 3]);
    expect(report.wrongTurns).toMatchObject([{ to: 6, mayBeNoise: true }]);
  });
});

describe('good figures do not count', () => {
  const workload = listed({ id: 'a', duration: 10 });
  const crash = (more) => [{ kind: 'crash', worker: 'node0', at: 5, ...more }];

  test.each([
    ['in a run that is not ok', { faults: crash() }, /^blocked: /],
    [
      'if tasks are stranded',
      { faults: crash({ for: 1 }), scheduler: { retry: { maxSetbacks: 0 } } },
      /^tasks-failed: .*1 failed/,
    ],
    ['if the warm-up leaves no task', { warmUp: 5 }, /warm-up/],
    ['if a job does not fit', { workload: listed({ id: 'wide', duration: 1, workers: 2 }) }, /"wide" fits no/],
  ])('%s', (_, more, problem) => {
    const report = planFor({ cluster: workers(1), workload, ...more }, `${COUNT}=1`, ['maxWaitSeconds<=1h']);
    expect(report.answer).toBe(null);
    expect(report.points[0].problem).toMatch(problem);
  });

  test("but a task's own failure is no fault of the cluster", () => {
    const document = {
      cluster: workers(1),
      workload: listed({ id: 'a', duration: 1, fails: true }, { id: 'b', duration: 1 }),
    };
    expect(planFor(document, `${COUNT}=1`, ['maxWaitSeconds<=1h']).answer).toBe(1);
  });
});

test.each([
  ['The cores', {}],
  ['The manager', { costs: { steps: { dispatch: '2h' } } }],
  ['The GPUs', { cluster: workers(1, 4, { gpus: 1 }), workload: [{ bag: { count: 9, duration: 1, gpus: 1 } }] }],
  [
    'Unclear',
    { cluster: workers(1, 4), workload: [{ bag: { count: 13, duration: 1 } }, ...listed({ id: 'a', duration: 99 })] },
  ],
  ['The workload itself', { workload: listed({ id: 'a', duration: 1 }) }],
  [
    'The link "manager in"',
    {
      cluster: { ...workers(1), network: { bandwidth: '1MB/s' } },
      workload: [{ bag: { count: 9, duration: 1, output: { size: '1GB', returned: true } } }],
    },
  ],
])('names as the limit: %s', (limit, more) => {
  expect(textOf(planFor({ ...BAG, ...more }, `${COUNT}=3`, ['makespanSeconds<1']))).toContain(`Limit ${limit},`);
});

test('a log keeps the same jobs on every machine', () => {
  const file = join(ROOT, 'scenarios/examples/small-machine.swf');
  for (const scenario of [file, { cluster: workers(1), workload: [{ file }] }]) {
    const { points, warnings } = planFor(scenario, 'cluster.workers.0.cores=1,2,4,8,16,64', ['tasksTotal>0']);
    const totals = points.map(({ goals, problem }) => goals[0].estimate?.mean ?? /task ".+" fits no/.test(problem));
    expect(totals[0]).toBe(true);
    expect(new Set(totals).size).toBe(2);
    expect(warnings.join()).toContain('do not react');
  }
});

test.each([
  ['p95Wait<=3h', /Did you mean "p95WaitSeconds"/],
  ['p95WaitSecond<=3h', /Did you mean "p95WaitSeconds"/],
  ['p95WaitSeconds', /a metric and a bound/],
  ['p95WaitSeconds<=', /a metric and a bound/],
  ['p95WaitSeconds=<3h', /not a comparison/],
  ['p95WaitSeconds=3h', /which side of the bound/],
  ['p95WaitSeconds<=3GB', /GB/],
  ['utilization>=80', /share from 0 to 1/],
])('refuses the goal %s', (goal, message) => {
  expect(() => parseGoal(goal)).toThrow(message);
});

test("the chart has the goal's line and a band, and keeps names as text", async () => {
  const report = planOfFigures(
    [
      [90, 95],
      [5, 6],
      [2, 3],
    ],
    '<=4',
  );
  const svg = await renderSvg(planFigure({ ...report, name: '<b>' }, new Map()).spec);
  for (const part of ['The goal: at most 4', 'stroke-dasharray', 'mark-area', '&lt;b&gt;', 'size = 3']) {
    expect(svg).toContain(part);
  }
});

test.for([
  ['<=4', 'start'],
  ['<=100', 'end'],
])("with the goal %s, its label keeps away from the answer, at the line's %s", async ([goal, anchor]) => {
  const figures = [90, 50, 20, 2].map((figure) => [figure, figure]);
  const svg = await renderSvg(planFigure(planOfFigures(figures, goal), new Map()).spec);
  expect(svg).toMatch(new RegExp(`text-anchor="${anchor}"[^>]*>The goal`));
});

describe('the command', () => {
  const planIn = (cwd, ...more) => clustersim(['plan', 's.json', '--vary', `${COUNT}=2..4`, ...more], { cwd });

  test('writes its files, and answers another goal from the same runs', () => {
    const cwd = folderWith(BAG);
    const first = planIn(cwd, '--goal', 'makespanSeconds<=4h', '--out', 'out', '--json');
    expect([first.status, JSON.parse(first.stdout).answer]).toEqual([0, 3]);
    expect(readFileSync(join(cwd, 'out/plan.json'), 'utf8')).toBe(first.stdout);
    const second = planIn(
      cwd,
      '--goal',
      'makespanSeconds<=4h',
      '--goal',
      'cost<1',
      '--price',
      '1',
      '--out',
      'out',
      '--json',
    );
    expect([second.status, JSON.parse(second.stdout).answer]).toEqual([1, null]);
    expect(second.stderr).toContain('already has 3 of 3 runs');
  });

  test('takes a warm-up, and no sweep file', () => {
    const { stdout } = planIn(folderWith(BAG), '--goal', 'workerHours<=8', '--warm-up', '2h', '--json');
    expect(JSON.parse(stdout).points.map(({ workerHours }) => workerHours.mean)).toEqual([8, 6, 4]);
    const { stderr } = planIn(folderWith({ scenario: 'bag' }), '--goal', 'attempts>1');
    expect(stderr).toMatch(/this is a sweep file.*\n.*Name its scenario, bag,/);
  });

  test.each([
    [['--goal', 'cost<=5'], /no worker has a price/],
    [['--goal', 'attempts>1', '--vary', 'warmUp=1,2'], /varies one value/],
    [['--goal', 'attempts>1', '--set', `${COUNT}=2`], /--set gives this one value/],
    [['--goal', 'attempts>1', '--out', '.'], /plan.svg: not an earlier plan/],
  ])('refuses %j', (words, message) => {
    const cwd = folderWith(BAG);
    writeFileSync(join(cwd, 'plan.svg'), 'mine');
    expect(planIn(cwd, ...words)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describeWithPublicData('the KTH log', () => {
  test.each(['alone', 'in a scenario'])('%s needs 131 cores, and 129 are worse than 128', (form) => {
    const file = publicPath('swf', 'KTH-SP2-1996-2.1-cln.swf.gz');
    const document = { cluster: workers(1), scheduler: { queue: 'easy' }, workload: [{ file }] };
    const vary = 'cluster.workers.0.cores=99,128,129,131';
    const { answer, points, wrongTurns } = planFor(form === 'alone' ? file : document, vary, ['p95WaitSeconds<=3h']);
    expect(points.map(({ goals }) => goals[0].estimate?.mean)).toEqual([undefined, 11_309, 11_799, 10_694]);
    expect({ answer, wrongTurns }).toMatchObject({ answer: 131, wrongTurns: [{ from: 128, to: 129 }] });
  });
});
