import { expect, test } from 'vitest';
import { ResultRing } from '../../../src/worker/result-ring.js';

test.for([
  [1, 0, []],
  [1, 1, [0]],
  [1, 5, [3, 4]],
  [3, 2, [0, 1]],
  [3, 6, [0, 1, 2, 3, 4, 5]],
  [3, 7, [3, 4, 5, 6]],
  [3, 12, [6, 7, 8, 9, 10, 11]],
])('with %i cores and after %i results, it holds this turn and the last', ([cores, count, attempts]) => {
  let results = new ResultRing(cores);
  for (let attempt = 0; attempt < count; attempt++) {
    results = results.add({ task: attempt, attempt, outcome: 'success', file: -1 });
  }
  expect(results.list().map(({ attempt }) => attempt)).toEqual(attempts);
});
