import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../../../sim/engine/engine.js';
import { FlowNetwork } from '../../../../sim/world/network/flow-network.js';
import { type SlowProblem, solveSlowly } from './slow-solver.js';

// Flows last for hours here, so that rounding to microseconds is far below any real mistake.
const TOLERANCE = 1e-6;

const variedBandwidth = fc.oneof(
  { weight: 8, arbitrary: fc.integer({ min: 50, max: 5000 }) },
  { weight: 1, arbitrary: fc.constantFrom(0, Infinity) },
);
const tiedBandwidth = fc.constantFrom(100, 100, 200, 300, 6400);

function problems(bandwidth: fc.Arbitrary<number>, maxLinks: number, maxFlows: number): fc.Arbitrary<SlowProblem> {
  return fc.integer({ min: 1, max: maxLinks }).chain((linkCount) => {
    const link = fc.nat(linkCount - 1);
    const time = fc.nat(20).map((step) => step * 1000);
    const flow = fc.record({
      start: time,
      bytes: fc.nat(30).map((units) => units * 100_003),
      route: fc.uniqueArray(link, { minLength: 1, maxLength: 4 }),
      lifetime: fc.oneof(fc.constant(Infinity), fc.constant(Infinity), time),
    });
    return fc.record({
      links: fc
        .array(bandwidth, { minLength: linkCount, maxLength: linkCount })
        .map((bandwidths) => bandwidths.map((value, id) => ({ id, bandwidth: value }))),
      flows: fc
        .array(flow, { maxLength: maxFlows, size: 'max' })
        .map((flows) => flows.map((each, id) => ({ ...each, id, cancelAt: each.start + each.lifetime + 0.37 }))),
      changes: fc.array(fc.record({ time, link, bandwidth }), { maxLength: 8 }),
    });
  });
}

const HOSTS = 12;
const RACKS = 3;

/** Hosts' links are full only now and then, as the uplinks' rates drift, so they keep leaving and rejoining the solver. */
const rackProblems: fc.Arbitrary<SlowProblem> = fc
  .record({
    hosts: fc.array(fc.integer({ min: 150, max: 600 }), { minLength: 2 * HOSTS, maxLength: 2 * HOSTS }),
    uplinks: fc.array(fc.integer({ min: 300, max: 900 }), { minLength: 2 * RACKS, maxLength: 2 * RACKS }),
    copies: fc.array(fc.tuple(fc.nat(HOSTS - 1), fc.nat(HOSTS - 1), fc.nat(30), fc.integer({ min: 1, max: 30 })), {
      minLength: 30,
      maxLength: 50,
    }),
  })
  .map(({ hosts, uplinks, copies }) => ({
    links: [...hosts, ...uplinks].map((bandwidth, id) => ({ id, bandwidth })),
    flows: copies.map(([from, to, step, units], id) => {
      const between = from % RACKS === to % RACKS ? [] : [2 * HOSTS + (from % RACKS), 2 * HOSTS + RACKS + (to % RACKS)];
      return { id, start: step * 1000, bytes: units * 100_003, route: [from, ...between, HOSTS + to] };
    }),
    changes: [],
  }));

function simulate({ links, flows, changes }: SlowProblem) {
  const engine = new Engine();
  const network = new FlowNetwork(engine);
  const at = (seconds: number, action: () => void) => engine.at(Math.round(seconds * 1e6), action, undefined);
  for (const link of links) {
    network.addLink(link.bandwidth);
  }
  for (const change of changes) {
    at(change.time, () => network.setBandwidth(change.link, change.bandwidth));
  }
  const outcomes = flows.map(({ start, route, bytes, cancelAt }) => {
    const outcome = { finish: Infinity, delivered: 0 };
    at(start, () => {
      const flow = network.start(route, bytes, () => {
        outcome.finish = engine.nowUs / 1e6;
      });
      if (cancelAt < Infinity) {
        at(cancelAt, () => {
          outcome.delivered = network.cancel(flow);
        });
      }
    });
    return outcome;
  });
  expect(engine.run()).toBe('drained');
  return outcomes;
}

function expectAgreement(problem: SlowProblem) {
  const outcomes = simulate(problem);
  for (const [id, expected] of solveSlowly(problem).entries()) {
    const { finish, delivered } = outcomes[id];
    if (expected.finish === Infinity) {
      expect(finish).toBe(Infinity);
    } else {
      expect(Math.abs(finish - expected.finish)).toBeLessThanOrEqual(expected.finish * TOLERANCE);
    }
    if (expected.cancelAt < Infinity) {
      expect(Math.abs(delivered - expected.delivered)).toBeLessThanOrEqual(1);
    }
  }
}

test.each([
  ['a few crowded links', problems(variedBandwidth, 4, 30)],
  ['many links', problems(variedBandwidth, 25, 40)],
  ['links whose shares tie', problems(tiedBandwidth, 10, 40)],
  ['racks', rackProblems],
])('starts, cancels and changes on %s agree with a slow solver', (_, arbitrary) => {
  fc.assert(fc.property(arbitrary, expectAgreement), { seed: 2, numRuns: 150 });
});
