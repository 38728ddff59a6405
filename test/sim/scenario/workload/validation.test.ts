import fc from 'fast-check';
import { expect, it } from 'vitest';
import { refusal } from '../../../support/inputs.js';
import { resolveScenario } from '../../../support/resolve-scenario.js';

const WORKERS = [
  { count: 2, cores: 4, memory: '1GB', disk: '1GB' },
  { cores: 1, memory: '8GB', disk: '1GB', features: ['ssd'], joinAt: '1h' },
];
const build = (...workload) => resolveScenario({ version: 1, cluster: { workers: WORKERS }, workload }).workload;
const tasks = (...list) => ({ tasks: list.map((task) => ({ duration: 1, ...task })) });
const bag = (keys) => ({ bag: { count: 2, duration: 1, ...keys } });

it.each([
  [[tasks({ id: 'a' }), tasks({ id: 'a' })], 'two tasks have the id "a"'],
  [[tasks({ id: 'bag-1' }), bag({})], 'two tasks have the id "bag-1"'],
  [[bag({}), tasks({ id: 'bag-1' })], 'two tasks have the id "bag-1"'],
  [[bag({ name: 'r-0' }), { reduction: { name: 'r', leaves: 2, duration: 1 } }], 'both have a task "r-0-0"'],
  [[bag({ name: 'x' }), { ...tasks({ id: 'a' }), name: 'x' }], 'two sources are named "x"'],
  [
    [tasks({ id: 'a', outputs: [{ name: 'f' }] }, { id: 'b', outputs: [{ name: 'f' }] })],
    'produced twice: here and by task "a"',
  ],
  [[{ files: [{ name: 'f', size: 1 }] }, tasks({ id: 'a', outputs: [{ name: 'f' }] })], 'already declared'],
  [[{ files: [{ name: 'bag-0.out', size: 1 }] }, bag({ output: {} })], 'two files have the name'],
  [[bag({ name: 'x' }), tasks({ id: 'x' }, { id: 'y', after: 'x' })], 'both a task and a source'],
  [[bag({ name: 'map' }), bag({ after: 'mop' })], 'Did you mean "map"?'],
  [[bag({ name: 'map' }), bag({ inputs: 'map' })], 'no outputs to read'],
  [[bag({ name: 'map', count: 3 }), bag({ afterEach: 'map' })], 'Make the counts equal'],
  [[bag({ name: 'a', afterEach: 'b' }), bag({ name: 'b', afterEnd: 'a' })], 'cycle: a-0 -> b-0 -> a-0'],
  [[tasks({ id: 'a', inputs: 'f', outputs: [{ name: 'f' }] })], 'cycle: a -> a'],
  [[bag({ at: 5, cancelAt: 4 })], 'before the task is submitted'],
  [[{ files: [] }], 'no tasks'],
  [[{ ...bag({}), file: 'x' }], 'cannot stand beside'],
  [[bag({ duration: { uniform: [2, 1] } })], 'runs backwards'],
  [[bag({ duration: [1, 2] })], 'a time or a distribution'],
  [[bag({ cores: 5 })], 'needs 5 cores, and the most on any worker is 4'],
  [[bag({ cores: { cycle: [1, 5] } })], 'task "bag-1" fits no worker'],
  [[bag({ memory: '9GB' })], 'Lower the task\'s "memory"'],
  [[bag({ disk: '1GiB' })], '1,073,741,824 bytes'],
  [[bag({ gpus: 1 })], 'needs 1 GPU'],
  [[bag({ requires: 'sdd' })], 'Did you mean "ssd"?'],
  [[bag({ cores: 2, memory: '2GB' })], 'no one worker has all of 2 cores, 2 GB'],
  [[bag({ cores: 2, workers: 3 })], 'needs 3 workers at once, and the cluster has 2'],
  [[bag({ cores: 10, workers: 'any' })], 'have 9 in all'],
  [[bag({ count: 1e12 })], 'at most 50,000,000'],
  [[{ batches: { count: 1e7, size: 1e7, duration: 1 } }], 'limit of 50,000,000 tasks'],
  [[bag({ count: 4e7, output: {} })], 'limit of 5,000,000'],
  [[bag({ name: 'map', count: 1e4, output: {} }), bag({ count: 1e4, inputs: 'map' })], 'inputs and dependencies'],
  [[bag({ count: 1000, arrivals: { every: '1y' } })], '"arrivals" gives a value that is too large'],
  [[bag({ count: 1000, duration: { exponential: '200y' } })], '"duration" gives a value that is too large'],
])('refuses case %#', (sources, cause) => {
  expect(refusal(() => build(...sources)).message).toContain(cause);
});

it('accepts a task that fits only a worker that joins late', () => {
  expect(build(bag({ memory: '8GB', requires: 'ssd' })).taskCount).toBe(2);
});

it('checks a chain of 200,000 tasks that is listed backwards, and abridges a long cycle', () => {
  const chain = Array.from({ length: 200_000 }, (_, id) => ({ id, duration: 1, after: id + 1 }));
  expect(build({ tasks: chain }, tasks({ id: 200_000 })).taskCount).toBe(200_001);
  const { problem } = refusal(() => build({ tasks: chain.slice(0, 1000) }, tasks({ id: 1000, after: 0 })));
  expect(problem).toMatch(/^dependency cycle: 0 -> 1 -> .* -> 20 -> \(980 more\) -> 0$/);
});

it('walks a range once, however many tasks wait for it', () => {
  expect(build(bag({ count: 1e6, after: 'later' }), bag({ name: 'later', count: 1e6 })).taskCount).toBe(2e6);
});

it('refuses exactly the graphs that cannot be ordered, and prints a true cycle', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, fc.nat(255), (edges, mask) => {
    const parents = edges.map((list, id) => list.filter((parent) => parent > id || (mask >> id) % 4 === 0));
    const ordered = new Set();
    for (const _ of parents) {
      for (const id of parents.keys()) {
        if (parents[id].every((parent) => ordered.has(parent))) {
          ordered.add(id);
        }
      }
    }
    const source = tasks(...parents.map((after, id) => ({ id, after })));
    if (ordered.size === parents.length) {
      expect(build(source).taskCount).toBe(8);
      return;
    }
    const cycle = refusal(() => build(source))
      .problem.match(/\d/g)
      .map(Number);
    expect(cycle.at(-1)).toBe(cycle[0]);
    expect(cycle.slice(1).every((parent, index) => parents[cycle[index]].includes(parent))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
