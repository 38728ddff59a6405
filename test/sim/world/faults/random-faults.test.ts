import { expect, test } from 'vitest';
import { randomScenario } from '../../../support/random-scenario.js';
import { run } from '../../../support/runs.js';

/** `CLUSTERSIM_PROPERTY_SEEDS=20000 npx vitest run random-faults` checks in full. */
const SEEDS = Number(process.env.CLUSTERSIM_PROPERTY_SEEDS ?? 400);
const SEEDS_PER_TEST = 200;

/** A fault may push a task past its limit or its retries. */
const bugsIn = ({ findings }) => findings.filter(({ kind }) => kind !== 'tasks-failed');

const firstSeeds = Array.from({ length: Math.ceil(SEEDS / SEEDS_PER_TEST) }, (_, index) => index * SEEDS_PER_TEST);

test.each(firstSeeds)('the shipped core survives random faults, from seed %d', (firstSeed) => {
  const firedKinds = new Set();
  for (let seed = firstSeed; seed < firstSeed + SEEDS_PER_TEST; seed++) {
    const { document, isGentle } = randomScenario(seed);
    const { result } = run(document, { keepRecords: false });
    expect(bugsIn(result), `seed ${seed}`).toEqual([]);
    expect(result.failureReasons, `seed ${seed}`).not.toHaveProperty('none');
    if (isGentle) {
      expect(result.tasks.done, `seed ${seed}`).toBe(result.tasks.total);
    }
    for (const { kind } of result.faults.filter(({ fired }) => fired > 0)) {
      firedKinds.add(kind);
    }
  }
  // The generator draws on 16 kinds. Were they never to fire, the test would pass and prove nothing.
  // The rarest stays silent in a few stretches of seeds, though not in the first.
  expect(firedKinds.size).toBeGreaterThanOrEqual(firstSeed === 0 ? 16 : 15);
});

test.each(firstSeeds.filter((_, index) => index % 2 === 0))(
  'so does the taskvine profile, from seed %d',
  (firstSeed) => {
    for (let seed = firstSeed; seed < firstSeed + SEEDS_PER_TEST; seed++) {
      const { document, isGentle } = randomScenario(seed);
      const { result } = run({ ...document, profile: 'taskvine' }, { keepRecords: false });
      expect(bugsIn(result), `seed ${seed}`).toEqual([]);
      if (isGentle) {
        expect(result.tasks.done, `seed ${seed}`).toBe(result.tasks.total);
      }
    }
  },
);

test('a run under faults repeats exactly', () => {
  for (let seed = 0; seed < 30; seed++) {
    const digestOf = () => run(randomScenario(seed).document, { keepRecords: false }).result.digest;
    expect(digestOf()).toBe(digestOf());
  }
});

test('seed 3741, where the fast worker of a spanning task has an idle limit, gets every task done', () => {
  const { tasks } = run(randomScenario(3741).document, { keepRecords: false }).result;
  expect(tasks.done).toBe(tasks.total);
});
