import type { CommandModule } from 'yargs';
import type { SeedRange } from '../../../experiments/explore/explorer.js';
import { JOBS, RUN_TIMEOUT, SEEDS, WARM_UP } from '../../flags/batch-options.js';
import { exampleLines } from '../../flags/examples.js';
import { type CommonArguments, OUT_FOLDER, type ScenarioArguments, withScenario } from '../../flags/options.js';

export interface PlanArguments extends ScenarioArguments {
  readonly vary: string[];
  readonly goal: string[];
  readonly seeds: SeedRange | undefined;
  readonly 'warm-up': string | undefined;
  readonly baseline: 'check' | 'ignore';
  readonly price: number | undefined;
  /** In milliseconds. */
  readonly timeout: number | undefined;
  readonly jobs: number | undefined;
  readonly out: string | undefined;
}

function parsePrice(text: string): number {
  if (!/^(\d{1,12}(\.\d*)?|\.\d+)$/.test(text) || Number(text) === 0) {
    throw new Error(`--price must be a plain number above 0, such as 0.25, not "${text}"`);
  }
  return Number(text);
}

const EXAMPLES = exampleLines([
  'How many nodes start 95% of the jobs within an hour?',
  "plan capacity --vary cluster.workers.0.count=9..14 --goal 'p95WaitSeconds<=1h' --seeds 1..10 --out nodes",
]);

export const planCommand: CommandModule<CommonArguments, PlanArguments> = {
  command: 'plan <scenario>',
  describe: 'Find the smallest cluster, or other value, that meets your goals',
  builder: (yargs) =>
    withScenario(yargs)
      .describe('seed', 'Use this seed alone')
      .option('vary', {
        type: 'string',
        array: true,
        requiresArg: true,
        demandOption: true,
        describe: 'The values to try, as path=100..140[:STEP] or path=a,b,c',
      })
      .option('goal', {
        type: 'string',
        array: true,
        requiresArg: true,
        demandOption: true,
        describe: "A bound on a metric, such as 'p95WaitSeconds<=3h'. May be repeated",
      })
      .option('seeds', { ...SEEDS, conflicts: 'seed', describe: "The seeds of each value (default: the scenario's)" })
      .option('warm-up', WARM_UP)
      .option('price', {
        type: 'string',
        requiresArg: true,
        coerce: parsePrice,
        describe: "The price of one worker for an hour, in place of the groups' prices",
      })
      .option('baseline', {
        choices: ['check', 'ignore'] as const,
        default: 'check' as const,
        requiresArg: true,
        describe:
          "With ignore, answer even if the model does not reproduce a log's recorded waits, or lacks part of its work",
      })
      .option('timeout', RUN_TIMEOUT)
      .option('jobs', JOBS)
      .option('out', {
        ...OUT_FOLDER,
        describe: 'A folder for the chart and the runs, which another goal can reuse',
      })
      .example(EXAMPLES),
  handler: async (given): Promise<void> => {
    const { plan } = await import('./plan.js');
    await plan(given);
  },
};
