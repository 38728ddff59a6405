import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listed, run } from '../../support/runs.js';

/** The shipped queue, with its tries counted. A plain offer tells it nothing of rooms or changes, so it tries more. */
function counting(tally: { tries: number }, isPlain: boolean) {
  return (_context, builtin) => {
    const queue = builtin();
    const schedule = queue.schedule.bind(queue);
    const hidden = isPlain ? { watchWorkersWith: { value: undefined }, hasRoomFor: { value: undefined } } : {};
    queue.schedule = (offer) => {
      const tryStart = (task: number) => {
        tally.tries += 1;
        return offer.tryStart(task);
      };
      const reserve = (task: number) => offer.reserve(task);
      schedule(Object.create(offer, { ...hidden, tryStart: { value: tryStart }, reserve: { value: reserve } }));
    };
    return queue;
  };
}

const between = (min: number, max: number) => fc.integer({ min, max });

const CLUSTER = {
  workers: [
    { name: 'plain', cores: 4, memory: 8 },
    { name: 'a', count: 2, cores: 3, memory: 8, features: ['a'] },
    { name: 'b', cores: 4, memory: 8, features: ['b'] },
    { name: 'both', cores: 2, memory: 4, features: ['a', 'b'] },
  ],
};

const taskLists = fc.array(
  fc.record({
    at: fc.nat(20),
    duration: between(1, 12),
    limit: between(12, 20),
    cores: between(1, 2),
    memory: fc.constantFrom(0, 2, 4),
    requires: fc.constantFrom([], ['a'], ['b'], ['a', 'b']),
    workers: fc.constantFrom(1, 1, 1, 'any'),
    pool: fc.constantFrom('x', 'y', 'z'),
  }),
  { minLength: 20, maxLength: 50, size: 'max' },
);
const crashLists = fc.array(
  fc.record({
    kind: fc.constant('crash'),
    worker: fc.constantFrom('a0', 'a1', 'b', 'both'),
    at: between(1, 30),
    for: between(1, 9),
  }),
  { maxLength: 2 },
);

test.each(['greedy', 'easy', 'fair'])('%s starts the same tasks with fewer tries if it watches workers', (queue) => {
  const [watching, plain] = [{ tries: 0 }, { tries: 0 }];
  const startsAlike = (drawn, faults) => {
    const tasks = drawn.map((task, index) => ({ ...task, id: `t${index}` }));
    const startsWith = (seam) => {
      const scenario = { cluster: CLUSTER, scheduler: { queue }, workload: listed(...tasks), faults };
      const { task } = run(scenario, { seams: { queue: seam }, keepRecords: false });
      return tasks.map(({ id }) => task(id).start);
    };
    expect(startsWith(counting(watching, false))).toEqual(startsWith(counting(plain, true)));
  };
  fc.assert(fc.property(taskLists, crashLists, startsAlike), { seed: 1, numRuns: 40 });
  expect(watching.tries).toBeLessThan(plain.tries);
});

test('the tries for each task do not grow with the number of features', () => {
  const features = Array.from({ length: 100 }, (_, index) => `f${index}`);
  const cluster = { workers: features.map((name) => ({ name, cores: 1, features: [name] })) };
  const workload = features.map((name) => ({
    bag: { name, count: 10, duration: { uniform: ['5s', '15s'] }, requires: name },
  }));
  const tally = { tries: 0 };
  const { result } = run({ cluster, workload }, { seams: { queue: counting(tally, false) }, keepRecords: false });
  expect(result.tasks.done).toBe(1000);
  expect(tally.tries).toBeLessThan(3 * 1000);
});
