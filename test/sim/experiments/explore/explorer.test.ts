import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probeNames, watchProbes } from '../../../../sim/experiments/explore/coverage-probes.js';
import { mergeTallies } from '../../../../sim/experiments/explore/tally.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { folderWith, scratchFolder } from '../../../support/cli.js';
import { explorerOf, seedsTo } from '../../../support/search.js';

test.for([
  ['mixed', 100],
  ['crash', 30],
  ['scenarios/examples/small-machine.swf', 30],
  ['scenarios/examples/word-count.json', 30],
  [{ scenario: 'cancel-race', variant: 'fixed' }, 40],
  [{ scenario: 'pool-leak', variant: 'fixed', set: ['workload.0.loops.count=3'] }, 30],
])('the shipped scheduler survives %j', ([request, last]) => {
  const { runs, failures, verdicts, faults } = explorerOf(request).trySeeds({ first: 1, last });
  expect(failures).toEqual([]);
  expect(runs).toBe(last);
  expect(verdicts.ok).toBeGreaterThan(last / 2);
  expect(Object.keys(faults).length).toBeGreaterThan(5);
});

test.for([
  ['cancel-race', 'violation'],
  ['lost-completion', 'stall'],
  ['late-heartbeat', 'violation'],
])('without its listed faults, %s gives %s', ([scenario, kind]) => {
  const explorer = explorerOf({ scenario, set: ['faults=[]'] }, { stopsAtFailure: true });
  expect(explorer.trySeeds({ first: 1, last: 1000 }).failures[0]?.kind).toBe(kind);
});

test("a seed's document gives the run that the search made, and expects ok", () => {
  const { explorer, runner } = explorerOf('cancel-race', { varies: true });
  const run = runner.run;
  const digests = [];
  runner.run = (simulation) => {
    digests.push(run(simulation).digest);
    return simulation.result();
  };
  const runs = seedsTo(10).map((seed) => {
    // The first try also measures the seed's shape.
    const { trial } = explorer.try({ seed });
    digests.length = 0;
    explorer.try({ seed });
    return { digest: digests[0], document: JSON.parse(JSON.stringify(explorer.documentFor(trial))) };
  });
  const documents = runs.map(({ document }) => document);
  const results = documents.map((document) => new Simulation(scenarioFromData(document)).result());
  expect(results.map(({ digest }) => digest)).toEqual(runs.map(({ digest }) => digest));
  expect(results.map(({ expectation }) => expectation.met)).toEqual(results.map(({ verdict }) => verdict === 'ok'));
  expect(documents[0].faults[0]).toMatchObject({ kind: 'cancel', task: 'study-0' });
});

test('tallies merge to the same whole, however the seeds are split', () => {
  const explorer = explorerOf('lost-completion');
  const whole = explorer.trySeeds({ first: 1, last: 30 });
  const singles = seedsTo(30).map((seed) => explorer.trySeeds({ first: seed, last: seed }));
  const shards = [2, 0, 1].map((shard) => mergeTallies(singles.filter((_, index) => index % 3 === shard)));
  expect(whole.failures[0].seeds.length).toBeGreaterThan(3);
  expect(JSON.stringify(mergeTallies(JSON.parse(JSON.stringify(shards))))).toBe(JSON.stringify(whole));
});

test('a seed for which the workload is invalid is named', () => {
  const workload = [{ bag: { count: 1, duration: 1, cores: { uniform: [1, 50] } } }];
  const explorer = explorerOf(join(folderWith({ cluster: { workers: [{ cores: 49 }] }, workload }), 's.json'));
  expect(() => explorer.trySeeds({ first: 1, last: 1000 })).toThrow(/^with seed \d+, .*50 cores/);
});

test.for([
  [[], []],
  [[{ kind: 'cancel', task: 'bag-0', at: 1 }], ['a running task is cancelled']],
  [[{ kind: 'cancel', task: 'bag-2', at: 1 }], ['a queued task is cancelled']],
  [
    [{ kind: 'crash', worker: 'node0', silent: true, at: 1, for: 100 }],
    ['a task loses its worker', 'a worker is given up for its silence'],
  ],
  [
    [{ kind: 'cut', link: 'node0', at: 1, for: 100 }],
    ['a task loses its worker', 'a worker is given up for its silence', 'a worker that was given up comes back'],
  ],
])('the faults %j reach the probes %j', ([faults, expected]) => {
  const { space } = explorerOf('bag').explorer;
  const workload = [{ bag: { count: 3, duration: 200 } }];
  const simulation = new Simulation(
    scenarioFromData({ version: 1, cluster: { workers: [{ count: 2 }] }, workload, faults }),
  );
  const reached = watchProbes(simulation.trace, space);
  simulation.result();
  expect([...reached].sort()).toEqual(expected);
});

test('probes that need files are left out of a scenario that has none', () => {
  expect(probeNames(explorerOf('shuffle').explorer.space)).toContain('a lost file is recomputed');
  expect(probeNames(explorerOf('bag').explorer.space)).not.toContain('a lost file is recomputed');
});

test.for([
  [{ kind: 'crash', worker: 'node0', at: 5 }, ['a task loses its worker']],
  [{ kind: 'crash', worker: 'node1', at: 5 }, []],
  [{ kind: 'cancel', task: 'a', at: 5 }, ['a result is sent after its cancel', 'a running task is cancelled']],
])('with a scheduler that only dispatches, %j reaches %j', ([fault, expected]) => {
  const source = `export default () => ({
    step: ({ kind, worker }) =>
      kind === 'worker-joined' && worker === 'node0' ? [{ kind: 'dispatch', task: 'a', worker, attempt: 1 }] : [],
  });`;
  const manager = join(scratchFolder(), 'mine.mjs');
  writeFileSync(manager, source);
  const scenario = scenarioFromData({
    version: 1,
    cluster: { workers: [{ count: 2, joinAt: 1 }] },
    parts: { manager },
    workload: [{ tasks: [{ id: 'a', duration: 9 }] }],
    faults: [fault],
  });
  const simulation = new Simulation(scenario);
  const reached = watchProbes(simulation.trace, explorerOf('bag').explorer.space);
  simulation.result();
  expect([...reached].sort()).toEqual(expected);
});

test('drawn faults excuse no task that the scheduler cancels of its own accord', () => {
  const part = `export default { seam: 'manager', create(_setup, builtin) {
    const manager = builtin();
    const givingUp = (output) => (output.reason === 'worker-lost' ? manager.step({ kind: 'cancel', task: output.task }, 0) : []);
    return { step: (input, nowUs) => { const outputs = manager.step(input, nowUs); return [...outputs, ...outputs.flatMap(givingUp)]; } };
  } };`;
  const path = join(scratchFolder(), 'gives-up.mjs');
  writeFileSync(path, part);
  const explorer = explorerOf(
    { scenario: 'bag', set: [`parts.manager=${path}`] },
    { kinds: ['crash'], stopsAtFailure: true },
  );
  expect(explorer.trySeeds({ first: 1, last: 20 }).failures).toMatchObject([
    { cause: 'tasks-failed: cancelled-unasked' },
  ]);
});
