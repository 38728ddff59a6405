import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSearch } from '../../../../sim/experiments/explore/node/open-search.js';
import { repeated } from '../../../../sim/experiments/explore/vary/repeat.js';
import { Shapes } from '../../../../sim/experiments/explore/vary/shapes.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { ROOT } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { explorerOf, seedsTo } from '../../../support/search.js';

function specsOf({ workload }) {
  return Array.from({ length: workload.taskCount }, (_, task) => workload.spec(task));
}

test('seeds vary what the scenario leaves open, and keep what it states', () => {
  const { plan, runner } = explorerOf({ scenario: 'mixed', set: ['scheduler.queue=fifo'] });
  const shapes = new Shapes(plan.document, plan.baseline, runner);
  const scenarios = seedsTo(30).map((variation) => shapes.get({ variation, timeouts: variation }).loaded.scenario);
  const countOf = (figure) => new Set(scenarios.map(figure)).size;
  expect(scenarios.map(({ scheduler }) => [scheduler.queue, scheduler.transfers.perSource])).toEqual(
    scenarios.map(() => ['fifo', 2]),
  );
  expect(countOf(({ scheduler }) => scheduler.placement)).toBeGreaterThan(2);
  expect(countOf(({ scheduler }) => scheduler.requestTimeoutUs)).toBe(3);
  expect(countOf(({ workload }) => workload.taskCount)).toBeGreaterThan(5);
  expect(countOf(({ cluster }) => cluster.workers.length)).toBeGreaterThan(1);
});

/** The keys that a scheduler would be sent, and the conditions among them. */
function askedBy(scenario) {
  const asked = specsOf(scenario).flatMap(
    ({ after, inputs, outputs, array, features, gpus, memoryBytes, workers, limitUs }) => [
      ...after.map(({ on }) => on),
      ...features,
      ...outputs.map(({ returned }) => (returned ? 'returned' : 'outputs')),
      inputs.length > 0 && 'inputs',
      array?.throttle < Infinity && 'throttle',
      gpus > 0 && 'gpus',
      memoryBytes > 0 && 'memory',
      workers !== 1 && 'workers',
      limitUs < Infinity && 'limit',
    ],
  );
  return asked.filter(Boolean);
}

test.for([
  {},
  { scheduler: join(ROOT, 'scenarios/schedulers/minimal.ts') },
  { scenario: 'bag', set: ['workload.0.bag.count=9'] },
])('miniatures ask for all that the scenario does, and for nothing else: %j', (request) => {
  const { plan, runner, explorer } = explorerOf(request);
  const shapes = new Shapes(plan.document, plan.baseline, runner);
  const scenarios = seedsTo(120).map((variation) => shapes.get({ variation, miniature: true }).loaded.scenario);
  expect(new Set(scenarios.flatMap(askedBy))).toEqual(new Set(askedBy(explorer.space.scenario)));
  expect(Math.max(...scenarios.map(({ workload }) => workload.taskCount))).toBeLessThan(30);
});

test.for([undefined, 'workflow', 'scenarios/examples/word-count.json'])(
  'three copies of %s end as three runs of it',
  (scenario) => {
    const { plan, runner } = explorerOf({ scenario });
    const tasksOf = (document) => new Simulation(runner.load(document).scenario).result().tasks;
    const once = Object.entries(tasksOf(plan.document));
    const thrice = tasksOf(repeated(plan.document, 3, plan.baseline.lengthUs));
    expect(thrice).toEqual(Object.fromEntries(once.map(([state, count]) => [state, 3 * count])));
  },
);

test('the general scenario has workers that the scheduler takes', () => {
  const path = scratchFiles({
    'inner.ts': readFileSync(join(ROOT, 'scenarios/schedulers/minimal.ts'), 'utf8'),
    'mine.ts': `import create from './inner.ts';
      export default (setup) => {
        const inner = create(setup);
        return { step: (input) => (input.diskBytes ? [{ kind: 'refuse', message: 'No.' }] : inner.step(input)) };
      };`,
  });
  const { scenario } = openSearch({ scheduler: path('mine.ts') }).loaded;
  expect(scenario.cluster.workers[0].capacity).toMatchObject({ diskBytes: Infinity, memoryBytes: 8e9, gpus: 1 });
  expect([new Simulation(scenario).result().verdict, specsOf(scenario).some(({ after }) => after.length)]).toEqual([
    'ok',
    true,
  ]);
});

test('the general scenario has what the scheduler takes, and nothing that it refuses', () => {
  const [shipped, minimal] = [{}, { scheduler: join(ROOT, 'scenarios/schedulers/minimal.ts') }].map((request) => {
    const { scenario } = openSearch(request).loaded;
    const has = (isSo) => specsOf(scenario).some(isSo);
    const asked = [has(({ after }) => after.length), has(({ gpus }) => gpus), has(({ inputs }) => inputs.length)];
    return [new Simulation(scenario).result().verdict, ...asked];
  });
  expect([shipped, minimal]).toEqual([
    ['ok', true, true, true],
    ['ok', true, false, false],
  ]);
});
