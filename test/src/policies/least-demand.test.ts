import fc from 'fast-check';
import { expect, test } from 'vitest';
import { demandOf, leastOfBoth, NO_DEMAND } from '../../../src/policies/least-demand.js';

const fits = (need, room) => need.cores <= room.cores && need.memoryBytes <= room.memoryBytes;
const task = (cores, memoryBytes) => ({ cores, memoryBytes, diskBytes: 0, gpus: 0, workers: 1, features: [] });
const leastOf = (tasks) => tasks.map(demandOf).reduce(leastOfBoth, NO_DEMAND);

test('with few sizes, it fits exactly where some task does', () => {
  const sizes = fc.tuple(fc.integer({ min: 1, max: 16 }), fc.nat(30)).map(([cores, bytes]) => task(cores, bytes));
  const agrees = (tasks, room) =>
    leastOf(tasks).some((need) => fits(need, room)) === tasks.some((each) => fits(each, room));
  fc.assert(fc.property(fc.array(sizes, { size: 'large' }), sizes, agrees), { seed: 1 });
});

test('with many, it stays short and still fits wherever a task does', () => {
  const tasks = Array.from({ length: 500 }, (_, position) =>
    task(1 + ((position * 7) % 500), 500 - ((position * 7) % 500)),
  );
  const least = leastOf(tasks);
  expect(least.length).toBeLessThanOrEqual(16);
  expect(tasks.filter((room) => !least.some((need) => fits(need, room)))).toEqual([]);
});
