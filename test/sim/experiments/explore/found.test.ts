import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { ROOT } from '../../../support/cli.js';

// Shrunk cases that the search found in the shipped core or in its checks.
const FOUND = join(ROOT, 'test/sim/experiments/explore/found');

test.for(readdirSync(FOUND))('%s stays fixed', (file) => {
  const { expectation } = new Simulation(loadScenario(join(FOUND, file)).scenario).result();
  expect(expectation.problems).toEqual([]);
});
