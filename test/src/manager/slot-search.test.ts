import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Dispatcher } from '../../../src/manager/dispatcher.js';
import { SlotSearch } from '../../../src/manager/slot-search.js';
import { WorkerPlan } from '../../../src/manager/worker-plan.js';
import { ANY_WORKERS } from '../../../src/protocol/task.js';
import { listed, run } from '../../support/runs.js';

/** More than 32 workers, so that a set of them has several words. */
const CLUSTER = {
  workers: [
    { name: 'small', count: 30, cores: 2, memory: 4 },
    { name: 'rich', count: 4, cores: 8, memory: 8, features: ['ssd'] },
  ],
};

const between = (min: number, max: number) => fc.integer({ min, max });

const shapes = fc.oneof(
  fc.record({ workers: fc.constant('any'), cores: between(1, 70), memory: fc.constantFrom(0, 0, 3) }),
  fc.record({ workers: between(1, 30), cores: between(1, 2), memory: fc.constantFrom(0, 1, 3) }),
  fc.record({ workers: between(1, 3), cores: fc.constantFrom(1, 1, 3, 8), requires: fc.constant(['ssd']) }),
);
const taskLists = fc.array(fc.tuple(shapes, fc.nat(20), between(1, 12), fc.nat(9)), {
  minLength: 15,
  maxLength: 30,
  size: 'max',
});

/** What running attempts and reservations hold, one entry for each worker of each. */
function holdsOf(plan: WorkerPlan, reserved) {
  const running = plan.workers.flatMap((worker) =>
    worker.attempts.list().map(({ cores, spec, sentAtUs }) => {
      return { worker, cores, memoryBytes: spec.memoryBytes, fromUs: 0, untilUs: sentAtUs + spec.limitUs };
    }),
  );
  return [...running, ...reserved];
}

/** Goes through every time at which a hold begins. */
function coresFor(spec, worker, startUs: number, holds): number {
  const own = holds.filter((hold) => hold.worker === worker);
  const times = [
    startUs,
    ...own.map(({ fromUs }) => fromUs).filter((at) => at > startUs && at < startUs + spec.limitUs),
  ];
  const leastFree = (resource: string) => {
    const heldAt = (at: number) =>
      own.reduce((sum, hold) => sum + (hold.fromUs <= at && at < hold.untilUs ? hold[resource] : 0), 0);
    return worker.capacity[resource] - Math.max(...times.map(heldAt));
  };
  const isSuited = spec.features.every((feature) => worker.features.includes(feature));
  return isSuited && leastFree('memoryBytes') >= spec.memoryBytes ? Math.max(0, leastFree('cores')) : 0;
}

function fitsAt(spec, startUs: number, plan: WorkerPlan, holds): boolean {
  const offers = plan.workers.map((worker) => coresFor(spec, worker, startUs, holds));
  return spec.workers === ANY_WORKERS
    ? offers.reduce((sum, cores) => sum + cores) >= spec.cores
    : offers.filter((cores) => cores >= spec.cores).length >= spec.workers;
}

function earliestUs(spec, plan: WorkerPlan, holds): number {
  const times = [...new Set([plan.nowUs, ...holds.map(({ untilUs }) => untilUs)])].sort((left, right) => left - right);
  return times.find((at) => fitsAt(spec, at, plan, holds)) ?? Infinity;
}

/** Shows each call's object, result and arguments to `check`. */
function watch(prototype, method: string, check): void {
  const original = prototype[method];
  vi.spyOn(prototype, method).mockImplementation(function (this: unknown, ...args: unknown[]) {
    const result = original.apply(this, args);
    check(this, result, ...args);
    return result;
  });
}

afterEach(() => vi.restoreAllMocks());

test.each([
  ['replanning', true],
  ['replanning', false],
  ['conservative', true],
  ['conservative', false],
])('under %s (whole workers: %s), a plan agrees with trying every worker at every time', (queue, wholeWorkers) => {
  const reservedIn = new WeakMap<WorkerPlan, { shares: unknown }[]>();
  const holdsIn = (plan: WorkerPlan) => holdsOf(plan, reservedIn.get(plan) ?? []);
  const seen = { searches: 0, refusals: 0, deferrals: 0 };

  watch(SlotSearch.prototype, 'earliestUs', ({ plan, spec }, foundUs) => {
    seen.searches += 1;
    expect(foundUs).toBe(earliestUs(spec, plan, holdsIn(plan)));
  });
  watch(WorkerPlan.prototype, 'unbook', (plan, _, _spec, _fromUs, shares) => {
    reservedIn.set(
      plan,
      (reservedIn.get(plan) ?? []).filter((hold) => hold.shares !== shares),
    );
  });
  watch(WorkerPlan.prototype, queue === 'conservative' ? 'book' : 'reserve', (plan, _, spec, fromUs, shares) => {
    const holds = holdsIn(plan);
    expect(shares.every(({ worker, cores }) => cores <= coresFor(spec, worker, fromUs, holds))).toBe(true);
    expect(new Set(shares.map(({ worker }) => worker)).size).toBe(shares.length);
    const allCores = spec.cores * (spec.workers === ANY_WORKERS ? 1 : spec.workers);
    expect(shares.reduce((sum, { cores }) => sum + cores, 0)).toBe(allCores);
    const span = { shares, fromUs, untilUs: fromUs + spec.limitUs, memoryBytes: spec.memoryBytes };
    const added = shares.map(({ worker, cores }) => ({
      worker,
      cores: wholeWorkers ? worker.capacity.cores : cores,
      ...span,
    }));
    reservedIn.set(plan, [...(reservedIn.get(plan) ?? []), ...added]);
  });
  watch(Dispatcher.prototype, 'couldStart', ({ reservations: { byWorker: plan }, state }, could, task) => {
    if (plan !== undefined) {
      seen.refusals += could ? 0 : 1;
      expect(could).toBe(fitsAt(state.tasks.spec(task), plan.nowUs, plan, holdsIn(plan)));
    }
  });
  watch(Dispatcher.prototype, 'mayReserveBefore', ({ reservations: { byWorker: plan }, state }, may, task, timeUs) => {
    if (plan !== undefined && !may) {
      seen.deferrals += 1;
      expect(earliestUs(state.tasks.spec(task), plan, holdsIn(plan))).toBeGreaterThanOrEqual(timeUs);
    }
  });

  const finishes = (drawn) => {
    const tasks = drawn.map(([shape, at, duration, slack], index) => {
      return { ...shape, id: `t${index}`, at, duration, limit: duration + slack };
    });
    const scheduler = { queue, backfill: { wholeWorkers } };
    const { result } = run({ cluster: CLUSTER, scheduler, workload: listed(...tasks) }, { keepRecords: false });
    expect(result).toMatchObject({ verdict: 'ok', tasks: { done: tasks.length } });
  };
  fc.assert(fc.property(taskLists, finishes), { seed: 1, numRuns: queue === 'conservative' ? 6 : 30 });
  expect(queue === 'conservative' ? seen.searches : Math.min(...Object.values(seen))).toBeGreaterThan(100);
});
