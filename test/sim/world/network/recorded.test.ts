import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { simulateFlows } from '../../../../sim/world/network/simulate-flows.js';

const folder = new URL('../../../data/network/', import.meta.url);
const names = readdirSync(folder).filter((name) => name.endsWith('.json'));

test.each(names)('%s matches SimGrid within 0.001 percent or 20 us', (name) => {
  const recorded = JSON.parse(readFileSync(new URL(name, folder), 'utf8'));
  const finishes = simulateFlows(recorded);
  expect(Object.keys(finishes)).toHaveLength(recorded.flows.length);
  for (const { id, finish } of recorded.flows) {
    expect(Math.abs(finishes[id] - finish), id).toBeLessThanOrEqual(Math.max(20e-6, finish * 1e-5));
  }
});
