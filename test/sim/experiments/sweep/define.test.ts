import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openSweepTarget } from '../../../../sim/cli/commands/sweep/sweep-target.js';
import { changesBetween, withChanges } from '../../../../sim/experiments/sweep/changes.js';
import { scaleOf } from '../../../../sim/experiments/sweep/scale.js';
import { scenarioAt } from '../../../../sim/experiments/sweep/sweep.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { folderWith, scratchFolder } from '../../../support/cli.js';
import { axisOf, BAG, rowsOnThisThread, sweepOf } from '../../../support/sweep.js';

describe('values', () => {
  test.each([
    ['fifo, easy', ['fifo', 'easy']],
    ['100..103', [100, 101, 102, 103]],
    ['100..112:5', [100, 105, 110]],
    ['0.1..0.4:0.1', [0.1, 0.2, 0.3, 0.4]],
    ['1..10:x2', [1, 2, 4, 8]],
    ['1GB..2GB:0.5GB', ['1GB', '1.5GB', '2GB']],
    ['1..2/s', ['1/s', '2/s']],
    ['-1..1,8', [-1, 0, 1, 8]],
    ['[a],[a, b],{ uniform: [1s, 2s] }', [['a'], ['a', 'b'], { uniform: ['1s', '2s'] }]],
    [`"a,b",'1..3',it's,../x.swf,null`, ['a,b', '1..3', "it's", '../x.swf', null]],
  ])('%s', (text, values) => {
    expect(axisOf(`p=${text}`).values).toEqual(values);
  });

  test('quantities lie on one scale, whatever their units', () => {
    expect(scaleOf(axisOf('p=500MB,2GB'))).toEqual({ amounts: [0.5, 2], unit: 'GB' });
    expect(scaleOf(axisOf('p=30min,2h'))).toEqual({ amounts: [0.5, 2], unit: 'h' });
    expect(scaleOf(axisOf('p=1GB,unlimited'))).toBeUndefined();
  });
});

const COUNT = 'cluster.workers.0.count';

test.each([
  [[`${COUNT}=9..5`], /--vary .*9\.\.5.* is empty/],
  [[`${COUNT}=1..5:0`], /never advances/],
  [[`${COUNT}=1..`], /not a range/],
  [[`${COUNT}=0.5..0.9`], /no step/],
  [[`${COUNT}=1,,2`], /value is missing/],
  [[`${COUNT}=1..3,2`], /"2" is given twice/],
  [[`${COUNT}=1`, 'cluster.workers[0].count=2'], /varied twice/],
  [[`${COUNT}=1..99999999999`], /limit of 100,000 points/],
  [[`${COUNT}=1..1000`, 'scheduler.replicas=1..1000'], /1,000,000 points/],
  [[`${COUNT}=1,2,many`], /--vary .*many.*\n.*\n.*at the point cluster.workers.0.count=many/],
  [['cluster.workers.0.memory=1GB..2000MB'], /mixes units/],
  [['cluster.workers.0.corse=1,2'], /Did you mean "cores"/],
  [['cluster.workers.3.cores=1,2'], /no position "3"/],
  [['variant=a,b'], /--vary variant=a,b: no variant/],
  [['seed=1,2'], /--seeds/],
])('%j is refused', (vary, message) => {
  expect(() => sweepOf(vary)).toThrow(message);
});

test('too many runs and an unknown metric are refused', () => {
  expect(() => sweepOf([`${COUNT}=1,2`], { last: 500_001 })).toThrow(/1,000,002 runs/);
  expect(() => openSweepTarget({ scenario: 'bag', metric: ['p95Wait_Seconds'] })).toThrow(/mean "p95WaitSeconds"/);
});

test('changes turn any JSON into any other, with the order of its keys', () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 'a'),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b', '__proto__'), tie('json')),
    ),
  }));
  const property = fc.property(json, json, (from, to) => {
    const changes = JSON.parse(JSON.stringify(changesBetween(from, to)));
    expect(JSON.stringify(withChanges(from, changes))).toBe(JSON.stringify(to));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('each run is the one that "run" makes with the same flags', () => {
  const faults = [{ kind: 'crash', worker: 'all', mtbf: '40s', mttr: '5s' }];
  const scenario = join(folderWith({ ...BAG, variants: { calm: {}, rough: { faults } } }), 's.json');
  const sweep = sweepOf(['variant=calm,rough', `${COUNT}=2,3`], { scenario, set: ['scheduler.queue=fifo'] });
  const digests = ['calm', 'rough'].flatMap((variant) =>
    [2, 3].flatMap((count) =>
      [1, 2, 3].map((seed) => {
        const set = ['scheduler.queue=fifo', `${COUNT}=${count}`];
        return new Simulation(loadScenario(scenario, { variant, seed, set }).scenario).result().digest;
      }),
    ),
  );
  expect(rowsOnThisThread(sweep).map(({ digest }) => digest)).toEqual(digests);
  expect(new Set(digests).size).toBeGreaterThan(6);
});

const LOG = '; MaxProcs: 4\n1 0 0 10 4 -1 -1 4 10 -1 1 1 1 1 1 1 -1 -1\n2 0 0 10 2 -1 -1 2 10 -1 1 1 1 1 1 1 -1 -1\n';

function logIn(folder, text = LOG) {
  writeFileSync(join(folder, 'log.swf'), text);
  return join(folder, 'log.swf');
}

test('a log keeps its jobs at every size, and a size that is too small is a row', () => {
  const sweep = sweepOf(['cluster.workers.0.cores=2,4,6'], { scenario: logIn(scratchFolder()), last: 1 });
  const rows = rowsOnThisThread(sweep);
  expect(rows.map(({ verdict, figures }) => [verdict, figures[0]])).toEqual([
    ['unfit', undefined],
    ['ok', 20],
    ['ok', 10],
  ]);
  expect(rows[0].reason).toMatch(/^task "1" fits no worker/);
});

test("a sweep's identity follows its inputs' contents and not their folder, and a changed input stops it", () => {
  const folder = scratchFolder();
  const [here, there] = [folder, scratchFolder()].map((place) => sweepOf([], { scenario: logIn(place) }));
  expect(there.id).toBe(here.id);
  expect(sweepOf([], { scenario: logIn(folder, `${LOG}; more\n`) }).id).not.toBe(here.id);
  expect(() => rowsOnThisThread(here)).toThrow(/has changed/);
});

describe('a sweep file', () => {
  function open(text, flags = {}) {
    const folder = folderWith(BAG);
    logIn(folder);
    writeFileSync(join(folder, 'mine.yaml'), `version: 1\nscenario: s.json\n${text}`);
    return openSweepTarget({ scenario: join(folder, 'mine.yaml'), ...flags });
  }
  const TEXT = `vary:\n  ${COUNT}: 1..2\n  scheduler.queue: [fifo, easy]\nseeds: 1..3\n`;

  test('is the sweep that the same flags give', () => {
    const { sweep, view } = open(TEXT);
    expect(sweep.id).toBe(sweepOf([`${COUNT}=1..2`, 'scheduler.queue=fifo,easy']).id);
    expect(view.baseline).toEqual({ axis: 1, value: 0 });
  });

  test('gives way to flags', () => {
    const flags = { vary: [`${COUNT}=7,8`], set: ['scheduler.queue=fair'], seed: 5, 'warm-up': '2s' };
    const { sweep } = open(`${TEXT}warmUp: 1s\n`, flags);
    expect(sweep).toMatchObject({ axes: [{ path: COUNT, values: [7, 8] }], seeds: { first: 5, last: 5 } });
    expect(scenarioAt(sweep, 1)).toMatchObject({ warmUp: '2s', scheduler: { queue: 'fair' } });
  });

  test('names files from its own folder, and errors by their lines', () => {
    expect(open('vary:\n  workload.0: [{ file: log.swf }]\n').sweep.inputs).toHaveLength(1);
    expect(() => open('vary:\n  scheduler.queue: [fifo, eazy]\n')).toThrow(/mine.yaml:4:.*eazy/);
    expect(() => open('seeds: 5..1\n')).toThrow(/mine.yaml:3:.*not a range/);
    expect(() => open('metrics: [nope]\n')).toThrow(/mine.yaml:3:.*no metric/);
  });
});

test.each([
  ['cluster.workers.count=2,3', 'as in cluster.workers.0.count'],
  ...['2-4', '2 3 4', '2;3', '[2,3]', '{2..4}'].map((values) => [`cluster.workers.0.count=${values}`, 'range as 2..4']),
])('the slip %s is told how to fix it', (vary, hint) => {
  expect(() => sweepOf([vary])).toThrow(expect.objectContaining({ hint: expect.stringContaining(hint) }));
});
