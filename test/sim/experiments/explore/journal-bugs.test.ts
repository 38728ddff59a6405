import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../support/cli.js';
import { explorerOf, seedsTo } from '../../../support/search.js';

function searchWith(bug) {
  const part = join(ROOT, `test/sim/experiments/explore/journal-bugs/${bug}.mjs`);
  return explorerOf({ scenario: 'mixed', set: [`parts.manager=${part}`] }, { stopsAtFailure: true });
}

const isOnManager = ({ kind, worker }) => worker === 'manager' && (kind === 'crash' || kind === 'pause');

test.for(['unsynced-write', 'reused-attempt-id', 'stale-epoch'])('the search finds the journal bug %s', (bug) => {
  const explorer = searchWith(bug);
  const [failure] = explorer.trySeeds({ first: 1, last: 5000 }).failures;
  expect(failure.cause).not.toContain('scheduler-threw');
  const { faults } = explorer.documentFor(failure.seeds[0]);
  expect(faults).toContainEqual(expect.objectContaining({ kind: 'crash', worker: 'manager' }));
  expect(searchWith('none').trySeeds({ first: failure.seeds[0], last: failure.seeds[0] }).failures).toEqual([]);
});

test('it leaves a sound journal alone, behind the same guards', () => {
  expect(searchWith('none').trySeeds({ first: 1, last: 150 })).toMatchObject({ runs: 150, failures: [] });
});

test.for([
  ['the shipped scheduler', {}, true],
  ['a whole scheduler', { scheduler: join(ROOT, 'scenarios/schedulers/minimal.ts') }, false],
])('faults of the manager are drawn only for what declares that it survives them: %s', ([, request, isDrawn]) => {
  const explorer = explorerOf({ scenario: 'bag', ...request });
  expect(seedsTo(100).some((seed) => explorer.documentFor(seed).faults.some(isOnManager))).toBe(isDrawn);
});
