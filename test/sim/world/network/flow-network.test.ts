import { expect, test, vi } from 'vitest';
import { Engine } from '../../../../sim/engine/engine.js';
import { FlowNetwork } from '../../../../sim/world/network/flow-network.js';
import { RateSolver } from '../../../../sim/world/network/rate-solver.js';

const SECOND = 1_000_000;

function setUp(bandwidths: number[], engine = new Engine()) {
  const network = new FlowNetwork(engine);
  const finishesUs: Record<string, number> = {};
  for (const bandwidth of bandwidths) {
    network.addLink(bandwidth);
  }
  const start = (name: string, route: number[], bytes: number) =>
    network.start(route, bytes, () => {
      finishesUs[name] = engine.nowUs;
    });
  const at = (timeUs: number, action: () => void) => engine.at(timeUs, action, undefined);
  return { engine, network, finishesUs, start, at };
}

test('a flow held back elsewhere leaves its share to the others', () => {
  const { engine, start, finishesUs } = setUp([100, 10]);
  start('narrow', [0, 1], 100);
  start('wide', [0], 180);
  engine.run();
  expect(finishesUs).toEqual({ wide: 2 * SECOND, narrow: 10 * SECOND });
});

test('flows that need no time finish at the same instant, but not inside start', () => {
  const { engine, start, finishesUs } = setUp([Infinity, 0, 1e9]);
  const flows = [start('free', [0], 1e12), start('empty', [1], 0), start('local', [], 5), start('tiny', [2], 400)];
  expect(flows.map((flow) => flow.isActive)).toEqual([true, true, true, true]);
  engine.run();
  expect(finishesUs).toEqual({ free: 0, empty: 0, local: 0, tiny: 0 });
  expect(flows.map((flow) => flow.isActive)).toEqual([false, false, false, false]);
});

test('a flow stalls without bandwidth, costs no events meanwhile, and resumes', () => {
  const { engine, network, start, at, finishesUs } = setUp([100]);
  start('flow', [0], 300);
  at(SECOND, () => network.setBandwidth(0, 0));
  expect(engine.run()).toBe('drained');
  expect([engine.nowUs, finishesUs]).toEqual([SECOND, {}]);
  at(10 * SECOND, () => network.setBandwidth(0, 50));
  engine.run();
  expect(finishesUs).toEqual({ flow: 14 * SECOND });
});

test('a flow finishes if its link is cut at the instant of its last byte', () => {
  const { engine, network, start, at, finishesUs } = setUp([3]);
  at(333_333, () => network.setBandwidth(0, 0));
  start('flow', [0], 1);
  engine.run();
  expect(finishesUs).toEqual({ flow: 333_333 });
});

test('cancelling gives the bytes delivered and frees the share', () => {
  const { engine, network, start, at, finishesUs } = setUp([100]);
  const cancelled = start('cancelled', [0], 1000);
  const kept = start('kept', [0], 200);
  const delivered: number[] = [];
  at(2 * SECOND, () => delivered.push(network.cancel(cancelled)));
  at(9 * SECOND, () => delivered.push(network.cancel(cancelled), network.cancel(kept)));
  engine.run();
  expect(delivered).toEqual([100, 100, 200]);
  expect(finishesUs).toEqual({ kept: 3 * SECOND });
});

test('a flow cancelled as it starts never calls back', () => {
  const { engine, network, start, finishesUs } = setUp([100, Infinity]);
  expect(network.cancel(start('shared', [0], 100))).toBe(0);
  network.cancel(start('free', [1], 100));
  start('next', [0], 100);
  engine.run();
  expect(finishesUs).toEqual({ next: SECOND });
});

test('a callback can cancel a flow that ends at the same instant', () => {
  const { engine, network, start, finishesUs } = setUp([100]);
  network.start([0], 100, () => network.cancel(second));
  const second = start('second', [0], 100);
  engine.run();
  expect([engine.nowUs, finishesUs]).toEqual([2 * SECOND, {}]);
});

test('many starts at one instant share one solution', () => {
  const { engine, start } = setUp([100]);
  for (let index = 0; index < 50; index++) {
    start(`flow ${index}`, [0], 100);
  }
  engine.step();
  expect(engine.nextTimeUs).toBe(50 * SECOND);
});

test('an absurdly slow flow runs into the time limit', () => {
  const { engine, start, finishesUs } = setUp([1e-200]);
  start('flow', [0], 1e15);
  expect(engine.run()).toBe('time-limit');
  expect(finishesUs).toEqual({});
});

test('short flows keep their precision after years beside a long one', () => {
  const { engine, start, at, finishesUs } = setUp([1e9]);
  const lateUs = 3e8 * SECOND;
  start('long', [0], 4e17);
  at(lateUs, () => start('short', [0], 3500));
  expect(engine.run()).toBe('drained');
  expect(finishesUs.short).toBe(lateUs + 7);
});

test('one host sending to ten thousand follows the processor-sharing formula', () => {
  const count = 10_000;
  const { engine, start, finishesUs } = setUp(Array(count + 1).fill(1e9));
  for (let host = 1; host <= count; host++) {
    start(`to ${host}`, [0, host], host * 1000);
  }
  engine.run();
  let expectedUs = 0;
  for (let host = 1; host <= count; host++) {
    expectedUs += count - host + 1;
    expect(finishesUs[`to ${host}`]).toBe(expectedUs);
  }
});

test('links that were full once, and are far from it now, cost the solver nothing', () => {
  const hosts = 200;
  const { engine, start, at } = setUp([1000, ...Array(hosts).fill(100)]);
  for (let host = 1; host <= hosts; host++) {
    start(`own ${host}`, [host], 50);
    start(`shared ${host}`, [0, host], 1e6);
  }
  for (let visit = 1; visit <= 50; visit++) {
    at(10 * visit * SECOND, () => start(`visit ${visit}`, [0], 1));
  }
  const solve = vi.spyOn(RateSolver.prototype, 'solve');
  at(5 * SECOND, () => solve.mockClear());
  engine.run();
  const solvedCounts = solve.mock.results.map(({ value }) => value.length);
  solve.mockRestore();
  expect(solvedCounts.length).toBeGreaterThanOrEqual(100);
  expect(Math.max(...solvedCounts)).toBe(1);
});
