import type { CommandModule } from 'yargs';
import { runReport } from '../../../run/output/run-report.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import type { RunResult } from '../../../verdict/result.js';
import { setOutcome } from '../../exit-status.js';
import { exampleLines } from '../../flags/examples.js';
import {
  type CommonArguments,
  INVARIANTS,
  type RecordArguments,
  type ScenarioArguments,
  withRecording,
  withScenario,
} from '../../flags/options.js';
import { nextSteps } from '../../printing/next-steps.js';
import { printJson, printReport } from '../../printing/terminal.js';

export type RunArguments = ScenarioArguments & RecordArguments & { readonly invariants?: string | undefined };

export function printRun(
  result: RunResult,
  scenario: Scenario,
  { out, trace, json }: CommonArguments & RecordArguments,
): void {
  setOutcome(result.expectation.met);
  if (json) {
    printJson(result);
    return;
  }
  const { workload, faults } = scenario;
  const firstTask = workload.taskCount > 0 ? workload.taskName(0) : undefined;
  printReport([...runReport(result, faults), '', ...nextSteps(result, out, firstTask)], { trace });
}

/** Lets go of the files that were read. A log's jobs take as much memory as all of its run. */
function withoutImports(load: () => LoadedScenario): Pick<LoadedScenario, 'scenario' | 'saved' | 'notes'> {
  const { scenario, saved, notes } = load();
  return { scenario, saved, notes };
}

async function run({ out, trace, json, invariants, ...request }: RunArguments): Promise<void> {
  const [{ openRequest }, { simulate }] = await Promise.all([
    import('../../../run/node/scenario-request.js'),
    import('./simulate.js'),
  ]);
  const loaded = withoutImports(() => openRequest(request).load());
  printRun(await simulate(loaded, { out, trace }, invariants), loaded.scenario, { out, trace, json });
}

const EXAMPLES = exampleLines(
  ['Run a bundled case, and keep its files', 'run stuck-task-loop --out loop'],
  [
    'Change the seed and a value, and print the result as JSON',
    'run bag --seed 7 --set cluster.workers.0.count=8 --json',
  ],
);

export const runCommand: CommandModule<CommonArguments, RunArguments> = {
  command: 'run <scenario>',
  describe: 'Run a scenario and judge the scheduler',
  builder: (yargs) => withRecording(withScenario(yargs)).option('invariants', INVARIANTS).example(EXAMPLES),
  handler: run,
};
