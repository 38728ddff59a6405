import { expect, test } from 'vitest';
import { run, workers } from '../../../support/runs.js';
import { causes } from './scripts.js';

/** Each insert walks the whole history, which keeps this many tasks. */
const historyOf =
  (cap) =>
  ({ countWork }) => {
    let size = 0;
    const insert = () => {
      countWork('history-insert', size);
      size = Math.min(cap, size + 1);
    };
    return { insert, newestFirst: () => [] };
  };

function foundWith(cap, seed) {
  const document = {
    seed,
    cluster: workers(4, 2),
    costs: { steps: { 'history-insert': '10ms' } },
    workload: [{ bag: { count: 200, duration: { uniform: ['100ms', '500ms'] } } }],
    faults: [{ kind: 'crash', worker: 'all', mtbf: 30, mttr: 2, optional: true }],
  };
  return causes(run(document, { seams: { history: historyOf(cap) }, keepRecords: false }).result);
}

const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

test.each([50, 100, 140])('a history that stops growing at %i of 200 tasks is no decay', (cap) => {
  expect(SEEDS.filter((seed) => foundWith(cap, seed).length > 0)).toEqual([]);
});

test('one that never stops is', () => {
  expect(SEEDS.filter((seed) => !foundWith(Infinity, seed).includes('history-insert'))).toEqual([]);
});
