import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FairQueue } from '../../../src/policies/fair-queue.js';
import { describeWithPublicData, publicPath } from '../../support/public-data.js';
import { SETTINGS, taskSpec } from '../fixtures.js';

const pool = (name, fields = {}) => ({ name, mode: 'fifo', minShare: 0, weight: 1, pools: [], ...fields });

/** A fair queue with a list of every task that it was given. A task's id is also its order. */
class Bench {
  specs = [];
  steps = 0;
  tries = 0;
  queue;

  constructor(pools = []) {
    const countWork = (_label, steps) => {
      this.steps += steps;
    };
    this.queue = new FairQueue({ settings: { ...SETTINGS, queue: 'fair', pools }, random: () => 0, countWork });
  }

  add(count, fields) {
    const spec = taskSpec(fields);
    for (let added = 0; added < count; added++) {
      const task = this.specs.push(spec) - 1;
      this.queue.add(task, spec, task);
    }
  }

  /** Returns the tasks that started. */
  offer(cores, fateOf = (_task) => 'started', mostBytes = Infinity, mostCores = Infinity) {
    const started = [];
    const offer = {
      nowUs: 0,
      freeCores: cores,
      mostSpaceFor: () => ({ memoryBytes: mostBytes, diskBytes: mostBytes }),
      hasRoomFor: (need) => need.cores <= mostCores && Math.max(need.memoryBytes, need.diskBytes) <= mostBytes,
      tryStart: (task) => {
        this.tries += 1;
        const fate = this.specs[task].cores > Math.min(offer.freeCores, mostCores) ? 'no-room' : fateOf(task);
        if (fate === 'started') {
          offer.freeCores -= this.specs[task].cores;
          started.push(task);
        }
        return fate;
      },
    };
    this.queue.schedule(offer);
    return started;
  }

  picks(cores, key) {
    return this.offer(cores).map((task) => this.specs[task][key]);
  }

  get sizes() {
    return this.queue.sizes().map(({ size }) => size);
  }
}

const recorded = JSON.parse(readFileSync('test/data/spark/fair-order-recorded.json', 'utf8')).cases;

test.each(recorded.map((_, index) => index))('gives the order recorded from Spark in case %i', (index) => {
  const { pools, picks } = recorded[index];
  const bench = new Bench(pools.map(({ name, minShare, weight }) => pool(name, { minShare, weight })));
  for (const { name, running } of pools) {
    bench.add(running, { pool: name });
  }
  bench.offer(Infinity);
  for (const { name } of pools) {
    bench.add(picks.length, { pool: name });
  }
  expect(bench.picks(picks.length, 'pool')).toEqual(picks);
});

describeWithPublicData("Spark's PoolSuite", () => {
  const { cases } = JSON.parse(readFileSync(publicPath('spark-pool-cases.json'), 'utf8'));
  const subPools = (node) => node.children.filter((child) => 'pool' in child);
  const settingsOf = (node) =>
    pool(node.pool, {
      mode: node.mode.toLowerCase(),
      minShare: node.minShare,
      weight: Math.max(1, node.weight),
      pools: subPools(node).map(settingsOf),
    });
  const submit = (bench, node) => {
    for (const child of node.children) {
      if ('pool' in child) {
        submit(bench, child);
      } else {
        bench.add(child.tasks, { pool: node.pool, stage: child.stage });
      }
    }
  };

  // Our root is always fair, so the case's root becomes its only child.
  test.each(cases)('$name', ({ root, expectedStages }) => {
    const bench = new Bench([settingsOf(root)]);
    submit(bench, root);
    expect(bench.picks(expectedStages.length, 'stage')).toEqual(expectedStages);
  });
});

test('a FIFO pool serves its own pools as listed, and then stages as they were submitted', () => {
  const bench = new Bench([pool('top', { pools: [pool('z'), pool('a')] })]);
  bench.add(2, { pool: 'top', stage: 9 });
  bench.add(1, { pool: 'top', stage: 1 });
  bench.add(1, { pool: 'a', stage: 2 });
  bench.add(2, { pool: 'z', stage: 3 });
  expect(bench.picks(9, 'stage')).toEqual([3, 3, 2, 9, 9, 1]);
});

test('idle pools cost no work', () => {
  const bench = new Bench(Array.from({ length: 5000 }, (_, index) => pool(`idle${index}`)));
  bench.add(10, {});
  expect(bench.offer(10)).toHaveLength(10);
  expect(bench.steps).toBe(10 * 2);
});

test('one try rules out a deep queue of tasks that do not fit', () => {
  const bench = new Bench();
  bench.add(100_000, { pool: 'a', memoryBytes: 9 });
  bench.add(1, { pool: 'b' });
  expect(bench.offer(4, (task) => (task < 100_000 ? 'no-room' : 'started'))).toEqual([100_000]);
  expect(bench.tries).toBe(2);
});

test('an offer ends early when no pool has a task that could fit', () => {
  const bench = new Bench();
  for (let user = 0; user < 1000; user++) {
    bench.add(3, { pool: `user${user}`, memoryBytes: 9 });
    bench.add(3, { pool: `user${user}`, cores: 5 });
  }
  expect(bench.offer(4, () => 'no-room')).toEqual([]);
  expect([bench.tries, bench.steps]).toEqual([1, 4]);
});

test.each([
  ['the free cores', { cores: 5 }],
  ['the cores of any one worker', { cores: 3 }],
  ['the free memory', { memoryBytes: 9 }],
])('pools whose tasks all exceed %s are passed over at once', (_, large) => {
  const bench = new Bench();
  for (let user = 1000; user < 2000; user++) {
    bench.add(3, { pool: `user${user}`, ...large });
  }
  bench.add(1, { pool: 'user2000' });
  const fateOf = (task) => (bench.specs[task].memoryBytes > 8 ? 'no-room' : 'started');
  expect(bench.offer(4, fateOf, 8, 2)).toEqual([3000]);
  expect(bench.steps).toBeLessThan(10);
});

test('pools are passed over at once when some of their tasks lack cores, and the others memory', () => {
  const bench = new Bench();
  for (let user = 1000; user < 2000; user++) {
    bench.add(1, { pool: `user${user}`, cores: 3, memoryBytes: 1 });
    bench.add(1, { pool: `user${user}`, cores: 1, memoryBytes: 9 });
  }
  bench.add(1, { pool: 'user2000' });
  const fateOf = (task) => (bench.specs[task].memoryBytes > 8 ? 'no-room' : 'started');
  expect(bench.offer(4, fateOf, 8, 2)).toEqual([2000]);
  expect(bench.steps).toBeLessThan(10);
});

test('a pool made on demand lasts as long as it has tasks, and comes back for a recovery task', () => {
  const bench = new Bench([pool('kept')]);
  bench.add(1, { pool: 'passing' });
  bench.offer(1);
  expect(bench.sizes).toEqual([2, 1]);
  bench.queue.stopped(0, bench.specs[0]);
  expect(bench.sizes).toEqual([1, 0]);
  bench.add(1, { pool: 'passing' });
  const copy = bench.specs.push(bench.specs[0]) - 1;
  bench.queue.add(copy, bench.specs[0], 0);
  expect(bench.offer(2)).toEqual([copy, 1]);
});

/** Sorts the whole tree from the lists of tasks, with no state of its own but the ranks of task sets. */
function sortedTasks(node, { specs, queued, running, ranks }) {
  const below = (parent) => [parent.name, ...parent.pools.flatMap(below)];
  const own = [...queued].filter((task) => specs[task].pool === node.name).sort((a, b) => a - b);
  const count = (belongs) => [...running].filter((task) => belongs(specs[task])).length;
  const children = [
    ...node.pools.map((child, position) => ({
      ...child,
      rank: position - 100,
      running: count((spec) => below(child).includes(spec.pool)),
      tasks: sortedTasks(child, { specs, queued, running, ranks }),
    })),
    ...[...new Set(own.map((task) => specs[task].stage))].map((stage) => ({
      ...pool(`TaskSet_${stage}.0`),
      rank: ranks.get(`${node.name} ${stage}`),
      running: count((spec) => spec.pool === node.name && spec.stage === stage),
      tasks: own.filter((task) => specs[task].stage === stage),
    })),
  ];
  const isNeedy = (child) => child.running < child.minShare;
  const ratio = (child) => child.running / (isNeedy(child) ? Math.max(child.minShare, 1) : child.weight);
  const fairly = (a, b) => isNeedy(b) - isNeedy(a) || ratio(a) - ratio(b) || (a.name < b.name ? -1 : 1);
  return children.sort(node.mode === 'fair' ? fairly : (a, b) => a.rank - b.rank).flatMap(({ tasks }) => tasks);
}

test('it matches a full sort before every task', () => {
  const shares = fc.record({
    mode: fc.constantFrom('fifo', 'fair'),
    minShare: fc.nat(3),
    weight: fc.integer({ min: 1, max: 3 }),
  });
  const onDemand = ['p10', 'p2', 'x', 'y', 'z'];
  const demand = fc.record({
    pool: fc.constantFrom('a', 'a1', 'a2', 'b', ...onDemand),
    stage: fc.constantFrom(2, 3, 10),
    cores: fc.constantFrom(1, 1, 2, 5),
    memoryBytes: fc.nat(3),
    diskBytes: fc.nat(3),
  });
  const round = fc.record({
    adds: fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), demand), { maxLength: 6 }),
    ends: fc.array(fc.tuple(fc.nat(), fc.constantFrom('stop', 'stop', 'retry', 'remove'))),
    cores: fc.nat(10),
    mostBytes: fc.nat(4),
    mostCores: fc.constantFrom(1, 2, 5, 5),
    fates: fc.array(fc.constantFrom('started', 'started', 'started', 'held', 'passed-over'), { minLength: 1 }),
  });

  const property = fc.property(fc.tuple(shares, shares, shares, shares), fc.array(round), ([a, a1, a2, b], rounds) => {
    const pools = [pool('a', { ...a, pools: [pool('a1', a1), pool('a2', a2)] }), pool('b', b)];
    const root = pool('', { mode: 'fair', pools: [...pools, ...onDemand.map((name) => pool(name))] });
    const bench = new Bench(pools);
    const model = { specs: bench.specs, queued: new Set(), running: new Set(), ranks: new Map() };
    const { specs, queued, running, ranks } = model;
    const setOf = (task) => `${specs[task].pool} ${specs[task].stage}`;
    const enqueue = (task) => {
      const isLive = [...queued, ...running].some((other) => setOf(other) === setOf(task));
      ranks.set(setOf(task), isLive ? Math.min(task, ranks.get(setOf(task))) : task);
      queued.add(task);
    };

    for (const { adds, ends, cores, mostBytes, mostCores, fates } of rounds) {
      for (const [count, fields] of adds) {
        bench.add(count, fields);
        for (let task = specs.length - count; task < specs.length; task++) {
          enqueue(task);
        }
      }
      for (const [choice, end] of ends) {
        const from = end === 'remove' ? queued : running;
        const task = [...from][choice % from.size];
        if (from.delete(task)) {
          bench.queue[end === 'remove' ? 'remove' : 'stopped'](task, specs[task], task);
          if (end === 'retry') {
            bench.queue.add(task, specs[task], task);
            enqueue(task);
          }
        }
      }
      const fateOf = (task) =>
        Math.max(specs[task].memoryBytes, specs[task].diskBytes) > mostBytes ? 'no-room' : fates[task % fates.length];
      const expected = [];
      let free = cores;
      const next = () =>
        sortedTasks(root, model).find(
          (task) => specs[task].cores <= Math.min(free, mostCores) && ['started', 'held'].includes(fateOf(task)),
        );
      for (let task = next(); task !== undefined; task = next()) {
        queued.delete(task);
        if (fateOf(task) === 'started') {
          running.add(task);
          expected.push(task);
          free -= specs[task].cores;
        }
      }
      expect(bench.offer(cores, fateOf, mostBytes, mostCores)).toEqual(expected);
      const live = [...queued, ...running];
      const livePools = onDemand.filter((name) => live.some((task) => specs[task].pool === name));
      expect(bench.sizes).toEqual([4 + livePools.length, new Set(live.map(setOf)).size]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
