import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from 'clustersim';
import { expect, test } from 'vitest';
import { examine } from '../../../../sim/experiments/explore/examine.js';
import { shrunkCase } from '../../../../sim/experiments/explore/failure-case.js';
import { openData } from '../../../../sim/experiments/explore/node/open-search.js';
import { runToEnd } from '../../../../sim/run/node/run-to-end.js';
import { ROOT } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { explorerOf } from '../../../support/search.js';

const MINIMAL = join(ROOT, 'scenarios/schedulers/minimal.ts');
const JOBS = JSON.stringify({
  version: 1,
  cluster: { workers: [{ count: 3, cores: 2 }], network: { latency: '50us' } },
  workload: [{ bag: { count: 12, duration: { uniform: [5, 30] } } }],
});

function searchWith([find, replacement], request, plan) {
  const source = readFileSync(MINIMAL, 'utf8');
  expect(source).toContain(find);
  const path = scratchFiles({ 'mine.ts': source.replace(find, replacement), 'jobs.json': JOBS });
  return explorerOf({ scenario: path('jobs.json'), scheduler: path('mine.ts'), ...request }, plan);
}

/** Finds a failure, and checks that its shrunk scenario fails with the bug and passes without. */
function shrunkFailure(edit, request, plan) {
  const { search, explorer, runner } = searchWith(edit, request, { stopsAtFailure: true, ...plan });
  const [found] = search({ first: 1, last: 100 }).cases;
  const { group, document, result } = shrunkCase(found, runner, explorer.criteria, () => false);
  expect(simulate(document).expectation.met).toBe(false);
  expect(simulate(document, { scheduler: MINIMAL }).expectation.problems).toEqual([]);
  return { cause: group.cause, tasks: result.tasks.total };
}

test.for([
  ['worker-lost', 'crash', ["outcome === 'time-limit'", "outcome === 'worker-lost'"]],
  ['task-failed', 'fail-tasks', ['resting.add(worker);', '']],
])('a task that is given up for %s fails needlessly', ([reason, kind, edit]) => {
  expect(shrunkFailure(edit, {}, { kinds: [kind] })).toEqual({
    cause: `tasks-failed: needlessly, for ${reason}`,
    tasks: 1,
  });
});

test.for([
  ['four', 4, [{ cause: 'tasks-failed: needlessly, for worker-lost' }]],
  ['five', 5, []],
])('a task whose worker crashes time after time is owed five tries, and gets %s', ([, tries, failures]) => {
  const { trySeeds } = searchWith(['TRIES = 20', `TRIES = ${tries}`], {}, { kinds: ['crash'] });
  const tally = trySeeds({ first: 1, last: 60 });
  expect([tally.failures, tally.verdicts['tasks-failed'] > 0]).toMatchObject([failures, true]);
});

test('tries that wait behind one late message are spoilt by it until it arrives', () => {
  const document = {
    version: 1,
    cluster: { workers: [{}] },
    scheduler: { requestTimeout: '10s', transfers: { idleTimeout: '5s' } },
    workload: [{ bag: { count: 1, duration: 10 } }],
    faults: [{ kind: 'delay', type: 'dispatch', nth: 1, by: '1000s' }],
  };
  const { scenario } = openData({ scheduler: MINIMAL }, document).load();
  const { failures } = examine(scenario, runToEnd, { hasWitness: true });
  expect(failures).toMatchObject([{ kind: 'tasks-failed', isExcusable: true }]);
});

test('a task that overruns its limit on a slowed worker is excused, though the witness happens to avoid that worker', () => {
  const document = {
    version: 1,
    cluster: {
      workers: [
        { name: 'small', count: 1 },
        { name: 'big', count: 1, cores: 2 },
      ],
    },
    scheduler: { placement: 'most-free' },
    workload: [{ bag: { count: 1, duration: 10, limit: 20 } }],
    faults: [{ kind: 'slow', worker: 'small0', factor: 5, at: 0 }],
  };
  const { scenario } = openData({ scheduler: MINIMAL }, document).load();
  const { failures } = examine(scenario, runToEnd, { hasWitness: true });
  expect([simulate(document).tasks.done, failures]).toMatchObject([1, [{ kind: 'tasks-failed', isExcusable: true }]]);
});

test.for([
  ['three tries', 3, []],
  ['one try, as the scenario says', 1, ['scheduler.retry.maxFailures=0']],
])('faults excuse a scheduler that gives %s', ([, tries, set]) => {
  const { trySeeds } = searchWith(['TRIES = 20', `TRIES = ${tries}`], { set }, { kinds: ['fail-tasks', 'disk-full'] });
  const { failures, excused, verdicts } = trySeeds({ first: 1, last: 60 });
  expect([failures, excused]).toEqual([[], verdicts['tasks-failed']]);
});

test.for([
  ['slower', ['REST_US = 10_000_000', 'REST_US = 600_000_000'], ['fail-tasks']],
  ['fails-more', ['TRIES = 20', 'TRIES = 3'], ['disk-full']],
])('against the earlier version, one that is %s gets a test of its own', ([cause, edit, kinds]) => {
  expect(shrunkFailure(edit, { against: MINIMAL }, { kinds }).cause).toBe(cause);
});

test('a scheduler that only prefers other workers is unlucky at times, and no worse', () => {
  const edit = ['of freeCores.keys()', 'of [...freeCores.keys()].reverse()'];
  const { trySeeds } = searchWith(edit, { against: MINIMAL, set: ['workload.0.bag.count=2'] }, {});
  const { failures, standings } = trySeeds({ first: 1, last: 100 });
  expect([failures, standings.slower > 0, standings.faster > 0]).toEqual([[], true, true]);
});

test('what leaks with each lost worker shows in a long run', () => {
  const leak = "out.push({ kind: 'size', label: 'lost', size: (setup.lost = (setup.lost ?? 0) + 1) });";
  const { trySeeds } = searchWith(
    ['freeCores.delete(input.worker);', `$& ${leak}`],
    {},
    { kinds: ['crash'], varies: true },
  );
  expect(trySeeds({ first: 32, last: 32 }).failures).toMatchObject([{ cause: 'leak: lost' }]);
});

test.for([
  ['', '$& known.add(input.worker);', [{ cause: 'leak: known' }]],
  [
    'not',
    '$& known.add(input.worker); for (const worker of known) if (!freeCores.has(worker)) known.delete(worker);',
    [],
  ],
])('a table of workers that come and go is %s a leak', ([, joined, failures]) => {
  const report = "out.push({ kind: 'size', label: 'known', size: known.size });";
  const edit = [
    'freeCores.set(input.worker, input.cores);',
    `const known = (setup.known ??= new Set()); ${joined} ${report}`,
  ];
  const { trySeeds } = searchWith(edit, {}, { kinds: ['crash'], varies: true });
  expect(trySeeds({ first: 160, last: 160 })).toMatchObject({ origins: { long: 1 }, failures });
});

const CANCELLED = "giveUp(attempt, task, worker, 'cancelled', nowUs);";
const COUNT_CANCELS = 'setup.kept = (setup.kept ?? 0) + 1';

test.for([
  ['', 'setup.kept', [{ cause: 'leak: kept' }]],
  ['not', 'Math.min(setup.kept, 20)', []],
])('what one cancel leaves behind is repeated until it is %s a leak', ([, size, failures]) => {
  const edit = [CANCELLED, `$& ${COUNT_CANCELS}; out.push({ kind: 'size', label: 'kept', size: ${size} });`];
  const { trySeeds } = searchWith(edit, {}, { kinds: ['cancel'], varies: true, stopsAtFailure: true });
  expect(trySeeds({ first: 1, last: 31 }).failures).toMatchObject(failures);
});

test.for([
  ['', 'succeeded.size', [{ cause: 'decay: dependency-scan' }]],
  ['no', 'Math.min(succeeded.size, 300)', []],
])('work that grows is given a cost, and is then %s decay', ([, steps, failures]) => {
  const { trySeeds } = searchWith(['steps: waiting.size', `steps: ${steps}`], {}, { kinds: [], varies: true });
  expect(trySeeds({ first: 32, last: 32 }).failures).toMatchObject(failures);
});

test('a failure that drawn faults hide is found by a search of one seed', () => {
  const path = scratchFiles({
    'jobs.json': JOBS,
    'inner.ts': readFileSync(MINIMAL, 'utf8'),
    'mine.ts': `import create from './inner.ts';
      export default (setup) => {
        const inner = create(setup);
        let successes = 0, hasLostWorker = false;
        return { step(input) {
          hasLostWorker ||= input.kind === 'worker-lost';
          if (input.outcome === 'success' && ++successes === 12 && !hasLostWorker) throw new Error('undisturbed');
          return inner.step(input);
        } };
      };`,
  });
  const request = { scenario: path('jobs.json'), scheduler: path('mine.ts') };
  const outcomes = [1, 2, 3, 4, 5, 6].map((seed) =>
    explorerOf(request, { kinds: ['crash'], firstSeed: seed, varies: false }).explorer.try({ seed }),
  );
  expect(outcomes.some(({ tally }) => tally.verdicts.ok === 1)).toBe(true);
  expect(outcomes.map(({ cases }) => cases.length)).toEqual([1, 1, 1, 1, 1, 1]);
});
