import { join } from 'node:path';
import { parseVaryFlag } from '../../sim/experiments/sweep/axis.js';
import { placeOfRun, runCount } from '../../sim/experiments/sweep/grid.js';
import { defineSweep } from '../../sim/experiments/sweep/node/define.js';
import { SweepService } from '../../sim/experiments/sweep/node/service.js';
import { parseYaml } from '../../sim/input/yaml-document.js';
import { folderWith } from './cli.js';

export const BAG = {
  cluster: { workers: [{ count: 2, cores: 2 }] },
  workload: [{ bag: { count: 20, duration: { uniform: ['1s', '9s'] } } }],
};

export const axisOf = (text) => parseVaryFlag(text, parseYaml);

/** `vary` is as the flags give it. */
export function sweepOf(vary, { document = BAG, first = 1, last = 3, ...request } = {}) {
  const scenario = request.scenario ?? join(folderWith(document), 's.json');
  return defineSweep({ ...request, scenario, axes: vary.map(axisOf), seeds: { first, last } }).sweep;
}

/** Makes every run on this thread. */
export function rowsOnThisThread(sweep) {
  const service = new SweepService({ ...sweep, timeoutMs: 60_000 });
  return Array.from({ length: runCount(sweep) }, (_, run) => {
    const { point, seed } = placeOfRun(sweep, run);
    return service.run({ run, point, seed, changes: sweep.changes[point] });
  });
}
