import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { Simulation } from '../../../../sim/run/simulation.js';
import { loadScenario } from '../../../../sim/scenario/node/load-scenario.js';
import { clustersim } from '../../../support/cli.js';

export const digestInNode = (target, overrides) =>
  new Simulation(loadScenario(target, overrides).scenario).result().digest;

/** Has the command write the page before the suite's tests. Its path is then in `file`. */
export function writtenPage() {
  const page = { file: '' };
  let folder = '';
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'clustersim-test-'));
    page.file = JSON.parse(clustersim(['playground', '--out', folder, '--json']).stdout).file;
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return page;
}
