import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runToEnd } from '../../sim/run/node/run-to-end.js';
import { openRequest } from '../../sim/run/node/scenario-request.js';
import { Simulation } from '../../sim/run/simulation.js';
import { documentFromData, resolveDocument } from '../../sim/scenario/resolve-document.js';
import { folderWith, ROOT } from './cli.js';
import { randomScenario } from './random-scenario.js';

export const MINIMAL_TS = join(ROOT, 'scenarios/schedulers/minimal.ts');
export const MINIMAL_PY = `python3 '${join(ROOT, 'scenarios/schedulers/minimal.py')}'`;

export const SMALL = {
  cluster: { workers: [{ count: 2, cores: 1 }] },
  workload: [
    {
      tasks: [
        { id: 'a', duration: 1 },
        { id: 'b', duration: 1, after: ['a'] },
      ],
    },
  ],
};

/** Python is required in CI. */
/** Resolves a scenario as if `exported` were the default export of the file behind `seam`. */
export function withPart(document, exported, seam = 'manager') {
  const environment = { partFile: ({ path }) => ({ path, sha256: '', contents: exported }) };
  const data = { version: 1, ...document, parts: { [seam]: './mine.ts' } };
  return resolveDocument(documentFromData(data), 'scenario', {}, environment).scenario;
}

export function runWithPart(document, exported, seam = 'manager') {
  return new Simulation(withPart(document, exported, seam)).result();
}

/** Runs a scenario as the command line would. `source` is written as the file `mine.ts` beside it. */
export function runRequest(request, { document = SMALL, source = undefined } = {}) {
  const folder = folderWith(document);
  if (source !== undefined) {
    writeFileSync(join(folder, 'mine.ts'), source);
  }
  return runToEnd(new Simulation(openRequest({ scenario: join(folder, 's.json'), ...request }).load().scenario));
}

const BEYOND_CORES = [
  'memory',
  'disk',
  'gpus',
  'requires',
  'workers',
  'inputs',
  'outputs',
  'output',
  'inputEach',
  'throttle',
];

/** A random scenario, with all its faults, whose tasks need only cores and one another. */
export function coresOnlyScenario(seed) {
  const { document, isGentle } = randomScenario(seed);
  const strip = (task) => Object.fromEntries(Object.entries(task).filter(([key]) => !BEYOND_CORES.includes(key)));
  const workload = document.workload.flatMap(({ tasks, bag }) => [
    ...(tasks ? [{ tasks: tasks.map(strip) }] : []),
    ...(bag ? [{ bag: strip(bag) }] : []),
  ]);
  return { document: { version: 1, ...document, workload }, isGentle };
}
