import { writeFileSync } from 'node:fs';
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

/**
 * On 4 cores, from 01:00 on 30 March 1997 in Stockholm, an hour before its clocks went forward. Job 2 needs the whole
 * machine, and so waits 3 days for job 1; the log says 4. Job 3 is backfilled, and job 4 is dropped.
 */
export const SMALL_LOG = `; UnixStartTime: 859680000
; TimeZoneString: Europe/Stockholm
; MaxProcs: 4
1 0 0 259200 2 -1 -1 2 259200 -1 1 ann -1 -1 long -1 -1 -1
2 0 345600 3600 4 -1 -1 4 3600 -1 1 <b>bo -1 -1 wide -1 -1 -1
3 7200 1800 36000 1 -1 -1 1 36000 -1 1 ann -1 -1 long -1 -1 -1
4 7200 0 -1 1 -1 -1 1 60 -1 5 ann -1 -1 long -1 -1 -1
`;

/** A scenario of that log, which it writes into the folder. */
export function smallLogIn(folder, source = {}, text = SMALL_LOG) {
  const file = join(folder, 'small.swf');
  writeFileSync(file, text);
  const cluster = { workers: [{ count: 1, cores: 4 }] };
  return { version: 1, cluster, scheduler: { queue: 'easy' }, workload: [{ file, ...source }] };
}

export function bundledCase(name, variant = undefined) {
  return openScenario(join(ROOT, 'scenarios', name, 'scenario.yaml'))({ variant }).scenario;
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

export async function saveCase(folder, name, variant) {
  const { scenario, saved } = openScenario(join(ROOT, 'scenarios', name, 'scenario.yaml'))({ variant });
  const simulation = new Simulation(scenario);
  await saveWithCharts(folder, simulation, saved, async () => simulation.result());
  return folder;
}
