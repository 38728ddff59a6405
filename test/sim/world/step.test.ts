import { expect, test } from 'vitest';
import { randomScenario, withManagerFaults } from '../../support/random-scenario.js';
import { run, wrapping } from '../../support/runs.js';

test("the shipped machines' direct stepping equals their step, under any fault", () => {
  const seams = { manager: wrapping({}), worker: wrapping({}) };
  for (let seed = 0; seed < 60; seed++) {
    const document = withManagerFaults(randomScenario(seed).document);
    // Sizes are sampled as a task ends, which only direct stepping does in the middle of a step.
    const recordsWith = (planted) =>
      JSON.stringify(run(document, { seams: planted }).entries.filter(({ kind }) => kind !== 'size'));
    expect(recordsWith(seams) === recordsWith({}), `seed ${seed}`).toBe(true);
  }
});

const throwing = () => {
  throw new Error('my step ran');
};

test.for([
  ['a copy of the shipped one', (_setup, builtin) => ({ ...builtin(), step: throwing })],
  ['the shipped one, patched', (_setup, builtin) => Object.assign(builtin(), { step: throwing })],
  ['an heir of the shipped one', (_setup, builtin) => Object.assign(Object.create(builtin()), { step: throwing })],
])("a part's own step runs, though its machine is %s", ([, create]) => {
  for (const seam of ['manager', 'worker']) {
    const document = { cluster: { workers: [{ count: 2 }] }, workload: [{ bag: { count: 2, duration: 1 } }] };
    expect(run(document, { seams: { [seam]: create } }).result.findings[0].details.rule).toBe('scheduler-threw');
  }
});
