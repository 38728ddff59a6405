import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listed, run } from '../../support/runs.js';

const between = (min: number, max: number) => fc.integer({ min, max });

const drawnTask = fc.record({
  duration: between(1, 20),
  cores: between(1, 2),
  memory: fc.constantFrom(0, 0, 3, 6),
  fails: fc.constantFrom(0, 0, 0, 1, 2),
  outputBytes: fc.nat(6),
  sharedInput: fc.option(fc.nat(3)),
  ownInputBytes: fc.nat(4),
});

function scenarioOf(queue: string, drawn) {
  const tasks = drawn.map(({ outputBytes, sharedInput, ownInputBytes, ...keys }, index) => ({
    ...keys,
    id: `t${index}`,
    inputs: [`own${index}`, ...(sharedInput === null ? [] : [`shared${sharedInput}`])],
    outputs: [{ name: `out${index}`, size: outputBytes, returned: true }],
  }));
  const files = [
    ...drawn.map(({ ownInputBytes }, index) => ({ name: `own${index}`, size: ownInputBytes })),
    ...[0, 1, 2, 3].map((index) => ({ name: `shared${index}`, size: 3 })),
  ];
  const workers = [
    { name: 'small', count: 2, cores: 4, memory: 4, disk: 14 },
    { name: 'large', cores: 4, memory: 12, disk: 20 },
  ];
  return { scheduler: { queue }, cluster: { workers }, workload: [{ files }, ...listed(...tasks)] };
}

test.each(['greedy', 'fair'])('%s starts the same tasks whether it rules out their like or tries each', (queue) => {
  const tries = { told: 0, blind: 0 };
  const startsWhen = (how: keyof typeof tries, drawn) => {
    const counting = (_context, builtin) => {
      const inner = builtin();
      const schedule = inner.schedule.bind(inner);
      inner.schedule = (offer) => {
        const tryStart = (task: number) => {
          tries[how] += 1;
          return offer.tryStart(task);
        };
        const obstacle = () => (how === 'told' ? offer.obstacle() : undefined);
        schedule(Object.create(offer, { tryStart: { value: tryStart }, obstacle: { value: obstacle } }));
      };
      return inner;
    };
    return run(scenarioOf(queue, drawn), { seams: { queue: counting } }).records('move', { to: 'RUNNING' });
  };
  const agree = (drawn) => void expect(startsWhen('told', drawn)).toEqual(startsWhen('blind', drawn));
  fc.assert(fc.property(fc.array(drawnTask, { minLength: 20, maxLength: 50 }), agree), { seed: 1, numRuns: 60 });
  expect(tries.told).toBeLessThan(tries.blind);
});
