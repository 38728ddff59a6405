import { join } from 'node:path';
import { simulate } from 'clustersim';
import { expect, test } from 'vitest';

import { ROOT } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';
import { explorerOf, seedsTo } from '../../../support/search.js';

const LONG_TASKS = JSON.stringify({
  version: 1,
  cluster: { workers: [{ count: 2, cores: 2 }], network: { latency: '1ms' } },
  workload: [{ bag: { count: 6, duration: { uniform: ['10s', '10min'] } } }],
});

function searchWith(bug, scenario = scratchFiles({ 'long.json': LONG_TASKS })('long.json')) {
  const part = join(ROOT, `test/sim/experiments/explore/journal-bugs/${bug}.mjs`);
  const plan = { stopsAtFailure: true, isGuided: true, varies: true };
  return explorerOf({ scenario, set: [`parts.manager=${part}`] }, plan);
}

const isOnManager = ({ kind, worker }) => worker === 'manager' && (kind === 'crash' || kind === 'pause');

test.for(['unsynced-write', 'reused-attempt-id', 'stale-epoch'])('the search finds the journal bug %s', (bug) => {
  const [{ group, document }] = searchWith(bug).search({ first: 1, last: 2000 }).cases;
  expect(group.cause).not.toContain('scheduler-threw');
  expect(document.faults).toContainEqual(expect.objectContaining({ kind: 'crash', worker: 'manager' }));
  expect(simulate({ ...document, parts: {} }).findings.map(({ kind }) => kind)).not.toContain(group.kind);
});

test('it leaves a sound journal alone, behind the same guards', () => {
  expect(searchWith('none', 'mixed').trySeeds({ first: 1, last: 150 })).toMatchObject({ runs: 150, failures: [] });
});

test.for([
  ['the shipped scheduler', {}, true],
  ['a whole scheduler', { scheduler: join(ROOT, 'scenarios/schedulers/minimal.ts') }, false],
])('faults of the manager are drawn only for what declares that it survives them: %s', ([, request, isDrawn]) => {
  const explorer = explorerOf({ scenario: 'bag', ...request });
  expect(seedsTo(100).some((seed) => explorer.documentFor(seed).faults.some(isOnManager))).toBe(isDrawn);
});
