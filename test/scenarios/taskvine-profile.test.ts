import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mean } from '../../sim/experiments/calibrate/fit.js';
import { ROOT, readCsv } from '../support/cli.js';

// The check of results/ keeps this table true. These are the bounds that a rewritten table must still meet.
const rows = readCsv(ROOT, 'results/taskvine.csv');
const recorded = JSON.parse(readFileSync(join(ROOT, 'test/data/calibration/recorded.json'), 'utf8'));

const overSeeds = (run, column) => rows.filter((row) => row.run === run).map((row) => Number(row[column]));

test('the makespans of bags and trees are within 3% on average and 7% at worst', () => {
  const errors = Object.keys(recorded)
    .filter((run) => /^(bag|tree)-/.test(run))
    .map((run) => Math.abs(mean(overSeeds(run, 'makespan_s')) / mean(recorded[run].makespansSeconds) - 1));
  expect(errors).toHaveLength(8);
  expect(mean(errors)).toBeLessThan(0.03);
  expect(Math.max(...errors)).toBeLessThan(0.07);
});

test('a loss brings as many recovery tasks as were recorded', () => {
  const counts = overSeeds('tree-w4-r1-nodeloss', 'recovery_tasks');
  const { recoveryTasks } = recorded['tree-w4-r1-nodeloss'];
  expect(Math.min(...counts)).toBeLessThanOrEqual(recoveryTasks);
  expect(Math.max(...counts)).toBeGreaterThanOrEqual(recoveryTasks);
  expect(new Set(overSeeds('tree-w4-r3-nodeloss', 'recovery_tasks'))).toEqual(new Set([0]));
});
