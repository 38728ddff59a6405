import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { causeOf, failuresOf } from '../../../../sim/experiments/explore/cause.js';
import { shrink } from '../../../../sim/experiments/explore/shrink/shrink.js';
import { openRequest } from '../../../../sim/run/node/scenario-request.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario, scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { ROOT } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { listed, partsOf, workers, wrapping } from '../../../support/runs.js';
import { LEFT_TO_CHANCE, overlooking, shrinkPlanted, throwingOn } from './shrink-support.js';

const CLUSTER = { ...workers(8, 4, { memory: '16GB' }), network: { bandwidth: '1GB/s', latency: '50us' } };
const DURATION = { uniform: ['2s', '9s'] };
const BAG = [{ bag: { count: 500, duration: DURATION } }];
const LIST = listed(
  ...Array.from({ length: 500 }, (_, index) => ({
    id: `t${index}`,
    duration: 2 + ((index * 37) % 71) / 10,
    memory: '1GB',
    outputs: [{ name: `f${index}`, size: '3MB' }],
    ...(index >= 100 && { inputs: [`f${index - 100}`] }),
  })),
);

/** Nineteen faults that the planted bugs take in their stride, with the one that matters among them. */
function amongHarmless(fault) {
  const harmless = Array.from({ length: 19 }, (_, index) => {
    const [worker, at] = [`node${index % 8}`, 3 + 3.7 * index];
    return [
      { kind: 'slow', worker, factor: 2, at, for: 5 },
      { kind: 'pause', worker, at, for: 2 },
      { kind: 'latency', link: worker, add: '5ms', jitter: '3ms', at, for: 9 },
      { kind: 'delay', type: 'dispatch', by: '100ms', share: 0.1, at, for: 9 },
    ][index % 4];
  });
  return harmless.toSpliced(11, 0, fault);
}

const MISSES_CLOSES = overlooking(({ kind }) => kind === 'worker-closed');
const CRASH = { kind: 'crash', worker: 'node5', at: '61.37s' };
const isFailure = ({ kind, outcome }) => kind === 'result' && outcome === 'task-failed';

/** Throws when a result comes a second time. */
const TRIPS_ON_REPEATS = {
  manager(setup, builtin) {
    const seen = new Set();
    const isRepeat = ({ kind, attempt }) => kind === 'result' && seen.size === seen.add(attempt).size;
    return throwingOn(isRepeat).manager(setup, builtin);
  },
};

describe.each([
  ['a bag', BAG, 'bag-311'],
  ['listed tasks', LIST, 't311'],
])('500 tasks and 20 faults, as %s', (_, workload, task) => {
  const needles = [
    ['a crash at a time', CRASH, MISSES_CLOSES],
    ['a crash on an event', { kind: 'crash', worker: 'trigger', on: { event: 'dispatch', nth: 333 } }, MISSES_CLOSES],
    [
      'crashes at random',
      { kind: 'crash', worker: ['node1', 'node4', 'node6'], mtbf: '1min', for: 'unlimited' },
      MISSES_CLOSES,
    ],
    ['a crash of any worker', { ...CRASH, worker: 'any' }, MISSES_CLOSES],
    ['the 400th message', { kind: 'repeat', type: 'result', nth: 400 }, TRIPS_ON_REPEATS],
    ['a share of the messages', { kind: 'repeat', share: 0.01, at: 30 }, TRIPS_ON_REPEATS],
    ['a share of the processes', { kind: 'fail-tasks', worker: 'all', share: 0.02, at: 40 }, throwingOn(isFailure)],
    ['the cancel of one task', { kind: 'cancel', task, at: 20 }, throwingOn(({ kind }) => kind === 'cancel')],
  ];

  // Once listed, a bag shrinks as a list does, and a list is slower to load.
  test.each(workload === BAG ? needles : needles.slice(0, 2))('of which only %s matters', (_, fault, seams) => {
    const shrunk = shrinkPlanted({ cluster: CLUSTER, workload, faults: amongHarmless(fault) }, seams);
    expect(shrunk.faults).toBe(1);
    // A repeat arrives only if the run goes on after the first result, and a failed task must get done in the end.
    expect(shrunk.tasks).toBeLessThanOrEqual(['repeat', 'fail-tasks'].includes(fault.kind) ? 2 : 1);
    expect(shrunk.workers).toBeLessThanOrEqual(2);
    expect(shrunk.runs).toBeLessThan(fault.kind === 'fail-tasks' ? 1500 : 400);
    expect(JSON.stringify(shrunk.document)).not.toMatch(/optional|memory|bandwidth/);
  });

  test("with a bug that depends on a worker's number", () => {
    const seams = overlooking(({ kind, worker }) => kind === 'worker-closed' && worker === 5);
    const shrunk = shrinkPlanted({ cluster: CLUSTER, workload, faults: amongHarmless(CRASH) }, seams);
    expect(shrunk).toMatchObject({ workers: 6, faults: 1 });
    expect(shrunk.tasks).toBeLessThanOrEqual(5);
  });

  test("with a bug that depends on a task's number", () => {
    const seams = throwingOn((input) => input.kind === 'cancel' && input.task % 4 === 3);
    const faults = amongHarmless({ kind: 'cancel', task, at: 20 });
    const shrunk = shrinkPlanted({ cluster: CLUSTER, workload, faults }, seams);
    expect(shrunk).toMatchObject({ tasks: 4, workers: 1, faults: 1 });
  });
});

test('tasks that are needed only for their number become a bag', () => {
  const seams = throwingOn(({ kind, task }) => kind === 'result' && task === 70);
  const shrunk = shrinkPlanted({ cluster: CLUSTER, workload: listed(...LIST[0].tasks.slice(0, 100)) }, seams);
  expect(shrunk.document.workload).toEqual([{ bag: { count: 71, duration: '10s' } }]);
});

test("a bug that depends on a task's name and a worker's name keeps both", () => {
  const scheduler = `export default () => ({ step({ kind, task, worker }) {
    if (kind === 'cancel' && task === 'bag-311' && this.hasSeen) throw new Error('planted');
    this.hasSeen ||= worker === 'node2';
    return [];
  } });`;
  const path = scratchFiles({ 'mine.js': scheduler });
  const faults = amongHarmless({ kind: 'cancel', task: 'bag-311', at: 80 });
  const keys = { version: 1, cluster: CLUSTER, workload: BAG, faults, parts: { manager: path('mine.js') } };
  writeFileSync(path('s.json'), JSON.stringify(keys));
  const { load, loadData } = openRequest({ scenario: path('s.json') });
  const run = (simulation) => simulation.result();
  const { saved, scenario } = load();
  const cause = causeOf(run(new Simulation(scenario)).findings[0]);
  const { document } = shrink({
    document: saved,
    cause,
    load: (data) => loadData(data).scenario,
    run,
    shouldStop: () => false,
  });
  expect(document).toMatchObject({
    cluster: { workers: [{ count: 3 }] },
    parts: { manager: path('mine.js') },
    workload: [{ tasks: [{ id: 'bag-311' }] }],
    faults: [{ kind: 'cancel' }],
  });
});

const example = (name) => join(ROOT, 'scenarios/examples', name);

test.each([
  ['batches', [{ batches: { count: 10, size: 40, duration: DURATION } }], 1],
  ['a reduction', [{ reduction: { leaves: 200, duration: DURATION, outputSize: { exponential: '1MB' } } }], 1],
  ['loops', [{ loops: { count: 10, loopWorkers: 8, jobs: 8, tasks: 4, duration: DURATION } }], 1],
  ['computations', [{ computations: { count: 6, steps: [{ count: 30, duration: DURATION }, { duration: 5 }] } }], 2],
  ['arrivals', [{ bag: { count: 400, duration: DURATION, arrivals: { poisson: '9/s' }, throttle: 30 } }], 1],
  [
    'paired bags',
    [
      { bag: { count: 200, duration: DURATION, output: { size: '1MB' } } },
      { bag: { count: 200, duration: DURATION, inputEach: 'bag' } },
    ],
    1,
  ],
  ['a workflow file', [{ file: example('word-count.json') }], 1],
  ['a job log', [{ file: example('small-machine.swf') }], 1],
  ['a job table', [{ file: example('jobs.csv') }], 1],
])('%s shrinks too', (_, workload, tasks) => {
  const faults = [{ kind: 'crash', worker: 'trigger', on: { event: 'process-started', nth: 3 }, after: '0.3s' }];
  const shrunk = shrinkPlanted({ cluster: workers(8, 64), workload, faults }, MISSES_CLOSES);
  expect(shrunk.tasks).toBeLessThanOrEqual(tasks);
  expect(JSON.stringify(shrunk.document)).not.toContain('"file"');
});

test('a failure that needs a full cluster shrinks with the cluster', () => {
  const oneTooMany = (input) =>
    input.kind === 'heartbeat' ? { ...input, capacity: { ...input.capacity, cores: input.capacity.cores + 1 } } : input;
  const shrunk = shrinkPlanted(
    { cluster: workers(8, 16), workload: BAG },
    { manager: wrapping({ input: oneTooMany }) },
  );
  expect(shrunk).toMatchObject({ tasks: 2, workers: 1 });
});

test('what the failure needs stays: a dependency, a second fault, a setting', () => {
  const withoutAfter = (input) => (input.kind === 'submit' ? { ...input, spec: { ...input.spec, after: [] } } : input);
  const early = shrinkPlanted(
    { cluster: workers(8, 16), workload: LIST },
    { manager: wrapping({ input: withoutAfter }) },
  );
  expect(early.tasks).toBeLessThanOrEqual(3);

  const afterTwoCloses = {
    manager(setup, builtin) {
      let closes = 0;
      return throwingOn(({ kind }) => kind === 'worker-closed' && ++closes === 2).manager(setup, builtin);
    },
  };
  const faults = [...amongHarmless(CRASH), { ...CRASH, worker: 'node2', at: 12 }];
  expect(shrinkPlanted({ cluster: CLUSTER, workload: BAG, faults }, afterTwoCloses)).toMatchObject({
    tasks: 1,
    faults: 2,
  });

  const scheduler = { queue: 'fifo', replicas: 2, retry: { backoff: '3s' } };
  const replicas = shrinkPlanted(
    { cluster: CLUSTER, scheduler, workload: LIST.map(({ tasks }) => ({ tasks: tasks.slice(0, 20) })) },
    throwingOn(({ kind }) => kind === 'stored'),
  );
  expect(replicas.document.scheduler).toEqual({ replicas: 2 });
});

describe('the fixed scheduler can pass', () => {
  const FAILS_ON_CLOSE = throwingOn(({ kind }) => kind === 'worker-closed');

  test('though the failure would show with no worker left', () => {
    expect(shrinkPlanted({ cluster: CLUSTER, workload: BAG, faults: [CRASH] }, FAILS_ON_CLOSE).workers).toBe(2);
  });

  test('though the first scenario leaves no worker, or too little time', () => {
    const faults = [{ kind: 'crash', worker: 'all', at: 5 }];
    shrinkPlanted({ cluster: CLUSTER, workload: BAG, faults, limits: { time: 6 } }, FAILS_ON_CLOSE);
  });

  test('though only the bug sets a fault off', () => {
    const pinging = (outputs, { kind, worker, incarnation }) =>
      kind === 'result' ? [...outputs, { kind: 'ping', worker, incarnation }] : outputs;
    const manager = (setup, builtin) =>
      FAILS_ON_CLOSE.manager(setup, () => wrapping({ outputs: pinging })(setup, builtin));
    const faults = [{ kind: 'crash', worker: 'trigger', on: { event: 'ping', nth: 70 } }];
    shrinkPlanted({ cluster: CLUSTER, workload: BAG, faults }, { manager });
  });

  test('though the bug is in the core, where no run can tell', () => {
    const document = { version: 1, cluster: CLUSTER, workload: BAG, faults: [CRASH] };
    // The parts hide from the shrinker, which takes them for the core.
    const load = (data) => ({ ...scenarioFromData(data), parts: Object.create(partsOf(FAILS_ON_CLOSE)) });
    const cause = causeOf(new Simulation(load(document)).result().findings[0]);
    const shrunk = shrink({ document, cause, load, run: (run) => run.result(), shouldStop: () => false });
    expect(shrunk.result.tasks.total).toBe(1);
    expect(new Simulation(scenarioFromData(shrunk.document)).result().expectation.problems).toEqual([]);
  });
});

test("with its part's option lowered, the loop needs few tasks", () => {
  const { saved, scenario } = loadScenario('stuck-task-loop');
  const run = (simulation) => simulation.result();
  const cause = causeOf(run(new Simulation(scenario)).findings[0]);
  const { document, result } = shrink({ document: saved, cause, load: scenarioFromData, run, shouldStop: () => false });
  expect([result.verdict, result.tasks.total <= 10]).toEqual(['livelock', true]);
  expect(document.parts.transferServer.options.transfers).toBeLessThan(57);
});

test.each(['lost-completion', 'cancel-race'])('the case %s shrinks', (name) => {
  const { saved, scenario } = loadScenario(name);
  const failure = failuresOf(new Simulation(scenario).result())[0];
  const cause = causeOf(failure);
  const run = (simulation) => simulation.result();
  const { document, result } = shrink({ document: saved, cause, load: scenarioFromData, run, shouldStop: () => false });
  expect(failuresOf(result).map(causeOf)).toContain(cause);
  expect(result.tasks.total).toBeLessThan(scenario.workload.taskCount);
  expect(JSON.stringify(document)).not.toMatch(LEFT_TO_CHANCE);
  expect(new Simulation({ ...scenarioFromData(document), parts: {} }).result().expectation.problems).toEqual([]);
});

test('a scenario that no scheduler can finish says so', () => {
  const seams = throwingOn(({ kind }) => kind === 'submit');
  const load = (data) => ({ ...scenarioFromData(data), parts: partsOf(seams) });
  const document = { version: 1, cluster: workers(1), workload: listed({ id: 'a', duration: 9 }), limits: { time: 1 } };
  const cause = causeOf(new Simulation(load(document)).result().findings[0]);
  const shrunk = (shouldStop) => shrink({ document, cause, load, run: (run) => run.result(), shouldStop }).document;
  expect(shrunk(() => true).description).toContain('may not end this run as ok');
  expect(shrunk(() => false).description).toBeUndefined();
});

test('the same request gives the same answer', () => {
  const keys = { cluster: CLUSTER, workload: BAG, faults: amongHarmless(CRASH) };
  expect(shrinkPlanted(keys, MISSES_CLOSES)).toEqual(shrinkPlanted(keys, MISSES_CLOSES));
});

test('told to stop, it gives the best so far', () => {
  const keys = { cluster: CLUSTER, workload: [{ bag: { count: 500, duration: 5 } }], faults: [CRASH] };
  expect(shrinkPlanted(keys, MISSES_CLOSES, { shouldStop: () => true })).toMatchObject({ tasks: 500, runs: 3 });
});

test('a case that the shipped core would never end keeps a limit on its events', () => {
  const { saved, scenario } = loadScenario('idle-exit-loop');
  const cause = causeOf(failuresOf(new Simulation(scenario).result())[0]);
  const run = (simulation) => simulation.result();
  const shrunk = shrink({ document: saved, cause, load: scenarioFromData, run, shouldStop: () => true });
  const loaded = scenarioFromData(shrunk.document);
  expect(failuresOf(shrunk.result).map(causeOf)).toContain(cause);
  expect(loaded.limits.events).toBeLessThan(200_000);
  expect(new Simulation({ ...loaded, parts: {} }).result().stoppedBy).toBe('event-limit');
});
