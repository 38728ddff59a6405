import { expect, test } from 'vitest';
import { InputError } from '../../../../sim/input/input-error.js';
import { simulateFlows } from '../../../../sim/world/network/simulate-flows.js';

const link = { id: 'a', bandwidth: 100, latency: 0.5 };
const flow = { id: 'f', start: 1, bytes: 200, route: ['a'] };
const valid = { links: [link], flows: [flow] };

test('a lone flow takes its latency plus its bytes over the bandwidth', () => {
  expect(simulateFlows(valid)).toEqual({ f: 3.5 });
});

test('a flow that is stalled for good finishes at Infinity', () => {
  expect(simulateFlows({ ...valid, changes: [{ time: 2, link: 'a', bandwidth: 0 }] })).toEqual({ f: Infinity });
  expect(simulateFlows({ ...valid, links: [{ ...link, bandwidth: -0 }] })).toEqual({ f: Infinity });
});

test('any text can be an id', () => {
  const finishes = simulateFlows({ ...valid, flows: [{ ...flow, id: '__proto__' }] });
  expect(Object.entries(finishes)).toEqual([['__proto__', 3.5]]);
});

test('a shuffle among 64 hosts gives the times that SimGrid does', () => {
  const hosts = [...Array(64).keys()];
  const links = hosts.flatMap((i) => [`up${i}`, `down${i}`].map((id) => ({ id, bandwidth: 1.25e9, latency: 50e-6 })));
  const flows = hosts.flatMap((i) =>
    hosts
      .filter((j) => j !== i)
      .map((j) => ({ id: `${i}>${j}`, bytes: 1e6 * (1 + ((31 * i + 17 * j) % 97)), route: [`up${i}`, `down${j}`] })),
  );
  const finishes = Object.values(simulateFlows({ links, flows }));
  expect(Math.max(...finishes)).toBeCloseTo(2.6097, 4);
  expect(finishes.reduce((sum, finish) => sum + finish) / 6675.5369).toBeCloseTo(1, 6);
});

test.each([
  [undefined, 'the argument is missing'],
  [{ flows: [] }, 'links is missing'],
  [{ ...valid, links: [null] }, 'links[0] is null'],
  [{ ...valid, links: [link, link] }, 'links[1].id is "a"'],
  [{ ...valid, links: [{ ...link, bandwidth: '1GB/s' }] }, 'links[0].bandwidth is "1GB/s"'],
  [{ ...valid, links: [{ ...link, latency: -1 }] }, 'links[0].latency is -1'],
  [{ ...valid, flows: [flow, flow] }, 'flows[1].id is "f"'],
  [{ ...valid, flows: [{ ...flow, bytes: Infinity }] }, 'flows[0].bytes is Infinity'],
  [{ ...valid, flows: [{ ...flow, start: Number.NaN }] }, 'flows[0].start is NaN'],
  [{ ...valid, flows: [{ ...flow, route: 'a' }] }, 'flows[0].route is "a"'],
  [{ ...valid, flows: [{ ...flow, route: ['a', 'b'] }] }, 'flows[0].route[1] is "b"'],
  [{ ...valid, flows: [{ ...flow, route: [null] }] }, 'flows[0].route[0] is null'],
  [{ ...valid, flows: [flow, { ...flow, id: 'g', route: ['a', 'a'] }] }, 'flows[1].route names a link twice'],
  [{ ...valid, flows: Array(1) }, 'flows[0] is missing'],
  [{ ...valid, flows: [{ ...flow, start: 1e10 }] }, 'past the end of the virtual clock'],
  [{ ...valid, flows: [{ ...flow, start: 1e308 }] }, 'past the end of the virtual clock'],
  [{ ...valid, changes: [{ time: 1, link: 'b', bandwidth: 1 }] }, 'changes[0].link is "b"'],
])('bad argument %# is refused: %j', (problem, message) => {
  expect(() => simulateFlows(problem)).toThrow(InputError);
  expect(() => simulateFlows(problem)).toThrow(message);
});
