import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { calibrate } from '../../../../sim/experiments/calibrate/calibration.js';
import { costModelOf } from '../../../../sim/experiments/calibrate/fitted-costs.js';
import { calibrateFiles } from '../../../../sim/experiments/calibrate/node/calibrate-files.js';
import { openRuns } from '../../../../sim/experiments/calibrate/node/read-runs.js';
import { calibrationReport } from '../../../../sim/experiments/calibrate/report-lines.js';
import { Stopwatch } from '../../../../sim/experiments/calibrate/timings.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { decodeRecord } from '../../../../sim/trace/decode-record.js';
import { clustersim, folderWith, ROOT } from '../../../support/cli.js';
import { refusal, scratchFiles } from '../../../support/inputs.js';
import { workers } from '../../../support/runs.js';

const quiet = (name) => join(ROOT, 'test/data/calibration', name);
const busy = (name) => join(ROOT, 'test/data/taskvine', name);

const KNOWN = {
  idlePoll: '700ms',
  steps: { dispatch: '2ms' },
  perResult: '3ms',
  taskStart: '40ms',
  outputWrite: '25ms',
  transferStart: '90ms',
};
const CLUSTER = { ...workers(4, 2), network: { bandwidth: '1GB/s', latency: '5ms' } };

const bag = (count) => [{ bag: { count, duration: { uniform: [0.1, 0.5] } } }];

function tree(leaves) {
  const tasks = Array.from({ length: 2 * leaves - 1 }, (_, n) => ({
    id: `t${n}`,
    duration: 0.3,
    inputs: n < leaves ? [] : [`f${2 * (n - leaves)}`, `f${2 * (n - leaves) + 1}`],
    outputs: [{ name: `f${n}`, size: '1kB' }],
  }));
  return [{ tasks }];
}

function simulated(workload, costs) {
  const scenario = scenarioFromData({ version: 1, cluster: CLUSTER, costs, workload });
  const stopwatch = new Stopwatch({
    scenario,
    hasStatedDurations: true,
    findTask: (name) => scenario.workload.findTask(name),
  });
  const simulation = new Simulation(scenario);
  simulation.trace.onEvery((record) => stopwatch.read(decodeRecord(record, simulation.names)));
  simulation.result();
  return { name: 'run', scenario, timings: stopwatch.timings };
}

const undeterminedIn = ({ undetermined }) => undetermined.map(({ key }) => key);

describe('on simulated runs', () => {
  test('it recovers the overheads, and predicts each run from the others', () => {
    const calibration = calibrate([bag(40), bag(60), tree(16), tree(32)].map((workload) => simulated(workload, KNOWN)));
    // The first task's wait also holds its own dispatch.
    expect(calibration.costs).toEqual({ ...KNOWN, idlePoll: '702ms', idlePollChance: 1, variation: 0 });
    expect(calibration.validation).toBe('leave-one-out');
    expect(calibration.worstError.after).toBeLessThan(0.002);
    expect(calibration.meanError.before).toBeGreaterThan(0.2);
  });

  test('it recovers overheads that vary', () => {
    const costs = { ...KNOWN, variation: 0.6 };
    const fitted = costModelOf(calibrate([simulated(bag(600), costs), simulated(tree(256), costs)]).costs);
    for (const key of ['taskStartUs', 'outputWriteUs', 'transferStartUs', 'perResultUs', 'variation']) {
      expect(Math.abs(fitted[key] / costModelOf(costs)[key] - 1), key).toBeLessThan(0.15);
    }
  });

  test('a run has no part in its own prediction', () => {
    const { runs } = calibrate([simulated(bag(40), { taskStart: '1s' }), simulated(bag(40), {})]);
    expect(runs[0].after).toEqual(runs[0].before);
    expect(runs[1].after.error).toBeGreaterThan(2);
  });

  test('it names what the runs cannot show', () => {
    const ofBag = calibrate([simulated(bag(40), { taskStart: '40ms' })]);
    expect(undeterminedIn(ofBag)).toEqual(['idlePoll', 'idlePollChance', 'outputWrite', 'transferStart']);
    expect(ofBag.validation).toBe('in-sample');
    const ofTree = calibrate([simulated(tree(16), KNOWN)]);
    expect([undeterminedIn(ofTree), ofTree.costs.taskStart]).toEqual([['outputWrite'], '65ms']);
  });

  test('it refuses runs that are too short', () => {
    expect(refusal(() => calibrate([simulated(bag(2), KNOWN)])).problem).toContain('too few tasks');
  });
});

describe('on logs', () => {
  test("the taskvine profile's costs are what it fits to the recordings that have no loss", () => {
    const logs = ['bag-w2', 'bag-w4', 'bag-w8', 'tiny2000-w4', 'tree-w2-r1', 'tree-w4-r1', 'tree-w4-r3'].map(quiet);
    const shipped = parse(readFileSync(join(ROOT, 'scenarios/profiles/taskvine.yaml'), 'utf8'));
    expect(calibrateFiles({ logs }).costs).toEqual(shipped.costs);
  }, 60_000);

  test('with no scenario, it takes the makespan, the workers and their loss from the log', () => {
    const [{ scenario, timings }] = openRuns([busy('tree-w4-r1-kill')]).map((source) => source.time({}));
    expect(timings.makespanUs / 1e6).toBeCloseTo(32.4, 1);
    expect(timings.overruns).toEqual([]);
    expect([scenario.cluster.workers.length, scenario.scheduler.replicas]).toEqual([4, 1]);
    expect(scenario.faults).toMatchObject([{ effect: { kind: 'crash' } }]);
  });

  test('a log with no times for its processes leaves their start undetermined', () => {
    expect(undeterminedIn(calibrateFiles({ logs: [busy('wq-bag-w4')] }))).toContain('taskStart');
  });

  test('the report doubts a run that overheads do not explain, and no other', () => {
    const reportOn = (log) => calibrationReport(calibrateFiles({ logs: [log] })).join(' ');
    expect(reportOn(busy('forsaken-url-capped-7.16.4'))).toContain('do not explain');
    expect(reportOn(quiet('bag-w4'))).not.toContain('do not explain');
  });

  test.each([
    ['a run that was cut off', [busy('leak-loop-7.10.0')], 'did not finish'],
    ['one run twice', [quiet('bag-w2'), quiet('bag-w2/transactions.gz')], 'the same run as'],
    ['a scenario', [quiet('bag-w2/scenario.yaml')], 'not a log of events'],
  ])('it refuses %s', (_, logs, problem) => {
    expect(refusal(() => calibrateFiles({ logs })).problem).toContain(problem);
  });

  test('it compares no makespan of a simulation in which tasks fail that really succeeded', () => {
    const failing = { version: 1, cluster: CLUSTER, workload: [{ bag: { count: 200, duration: 0.1, fails: true } }] };
    const path = scratchFiles({ 'scenario.yaml': JSON.stringify(failing) });
    cpSync(quiet('bag-w2/transactions.gz'), path('transactions.gz'));
    expect(refusal(() => calibrateFiles({ logs: [path()] })).problem).toContain('200 failed');
  });

  test('it refuses a scenario of other tasks', () => {
    const path = scratchFiles({});
    cpSync(quiet('bag-w2/transactions.gz'), path('transactions.gz'));
    cpSync(quiet('tree-w2-r1/scenario.yaml'), path('scenario.yaml'));
    expect(refusal(() => calibrateFiles({ logs: [path()] })).problem).toContain(
      '127 tasks, but the log beside it has 200',
    );
  });
});

describe('the profile', () => {
  const logs = [quiet('bag-w4')];

  test('replaces only an unchanged one of its own, unless forced', () => {
    const out = scratchFiles({})('site.yaml');
    calibrateFiles({ logs, out });
    calibrateFiles({ logs, out });
    const edited = `${readFileSync(out, 'utf8')}# mine\n`;
    writeFileSync(out, edited);
    expect(refusal(() => calibrateFiles({ logs, out })).problem).toContain('will not overwrite');
    expect(readFileSync(out, 'utf8')).toBe(edited);
    calibrateFiles({ logs, out, force: true });
    expect(readFileSync(out, 'utf8')).not.toContain('mine');
  });

  test("keeps another's scheduler and parts, from its own folder", () => {
    const path = scratchFiles({
      'old/base.yaml': 'scheduler: { queue: fifo }\nparts: { history: ./h.mjs }\ncosts: { perInput: 1s }',
      'old/h.mjs': "export default { seam: 'history', create: (context, builtin) => builtin() };",
    });
    calibrateFiles({ logs, profile: path('old/base.yaml'), out: path('new/site.yaml') });
    const scenario = scenarioFromData({
      version: 1,
      profile: path('new/site.yaml'),
      cluster: CLUSTER,
      workload: bag(1),
    });
    expect([scenario.scheduler.queue, 'history' in scenario.parts, scenario.costs.perInputUs]).toEqual([
      'fifo',
      true,
      0,
    ]);
    expect(readdirSync(path('new'))).toEqual(['site.yaml']);
  });
});

test("the command fits to a run's folder, and says that one run proves nothing", () => {
  const cwd = folderWith({ cluster: CLUSTER, costs: KNOWN, workload: bag(40) });
  clustersim(['run', 's.json', '--out', 'run'], { cwd });
  const { status, stdout } = clustersim(['calibrate', 'run', '--out', 'site.yaml'], { cwd });
  expect([status, stdout]).toEqual([0, expect.stringContaining('There is only one run')]);
  expect(parse(readFileSync(join(cwd, 'site.yaml'), 'utf8')).costs).toMatchObject({
    taskStart: '40ms',
    perResult: '3ms',
  });
  expect(JSON.parse(clustersim(['calibrate', 'run', '--json'], { cwd }).stdout).validation).toBe('in-sample');

  rmSync(join(cwd, 'run/trace.jsonl'));
  expect(clustersim(['calibrate', 'run', '--out', 'other.yaml'], { cwd }).status).toBe(2);
  expect(existsSync(join(cwd, 'other.yaml'))).toBe(false);
});
