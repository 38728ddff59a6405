import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { loadScenario } from '../../sim/scenario/node/load-scenario.js';
import { observe } from '../support/runs.js';

const load = (options) => loadScenario('pool-leak', options).scenario;
const runCase = (options) => observe(load(options), { keepRecords: false }).result;

test('fresh names leave a pool for every loop worker, and the sort slows the run', () => {
  const result = runCase({});
  expect(result).toMatchObject({ variant: 'faulty', expectation: { met: true }, peakSizes: { pools: 750 * 8 } });
  expect(result.findings).toMatchObject([
    { kind: 'decay', details: { label: 'pool-sort' } },
    { kind: 'leak', details: { label: 'pools' } },
  ]);
});

test.each([1, 2, 3])('reused names keep one pool for each concurrent worker, with seed %i', (seed) => {
  const result = runCase({ variant: 'fixed', seed });
  expect(result).toMatchObject({ seed, verdict: 'ok', expectation: { met: true }, peakSizes: { pools: 8 } });
});

test('the price of a sort is within 10% of the recording, from 100 to 10,000 pools', () => {
  const { eachUs, kneeSteps, eachPastKneeUs } = load({}).costs.steps.get('pool-sort');
  const rows = parse(readFileSync('test/data/spark/empty-pool-cost.csv'), { from: 2, cast: true });
  const covered = rows.filter(([pools]) => pools >= 100 && pools <= 10_000);
  expect(covered).toHaveLength(3);
  for (const [pools, recordedUs] of covered) {
    const pricedUs = Math.min(pools, kneeSteps) * eachUs + Math.max(0, pools - kneeSteps) * eachPastKneeUs;
    expect(Math.abs(pricedUs / recordedUs - 1)).toBeLessThan(0.1);
  }
});
