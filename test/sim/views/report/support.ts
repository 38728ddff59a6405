import { join } from 'node:path';
import { Simulation } from '../../../../sim/run/simulation.js';
import { openScenario, scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { saveRun as saveWithCharts } from '../../../../sim/views/charts/node/save-run.js';
import { RunCollector } from '../../../../sim/views/report/collector.js';
import { factsOfScenario } from '../../../../sim/views/report/facts.js';
import { ROOT } from '../../../support/cli.js';

export const HOSTILE = '</script><img src=x onerror=alert(1)>';

/** Its first task has the hostile name, its last is stuck behind a crash, and a file moves between two workers. */
export const HOSTILE_RUN = {
  version: 1,
  name: HOSTILE,
  cluster: { workers: [{ name: 'w\'"<b>', count: 2, cores: 1 }], network: { bandwidth: '1MB/s' } },
  workload: [
    {
      tasks: [
        { id: HOSTILE, duration: '10s', outputs: [{ name: HOSTILE, size: '1MB' }] },
        { id: '=1+1', duration: '2s', inputs: [HOSTILE] },
        { id: 'é"\\', duration: '8s', inputs: [HOSTILE] },
      ],
    },
  ],
};

export function bundledCase(name) {
  return openScenario(join(ROOT, 'scenarios', name, 'scenario.yaml'))().scenario;
}

/** The report's data of a live run. */
export function collect(scenario) {
  const simulation = new Simulation(scenario);
  const collector = new RunCollector(simulation, { facts: factsOfScenario(scenario) });
  const result = simulation.result();
  return { result, data: collector.finish(result) };
}

export function saveRun(folder, document) {
  const simulation = new Simulation(scenarioFromData(document));
  return saveWithCharts(folder, simulation, document, async () => simulation.result());
}
