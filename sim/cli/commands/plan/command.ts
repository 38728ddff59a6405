import type { CommandModule } from 'yargs';
import type { SeedRange } from '../../../experiments/explore/explorer.js';
import type { Shard } from '../../../experiments/sweep/shard.js';
import { JOBS, RUN_TIMEOUT, SEEDS, SHARD, WARM_UP } from '../../flags/batch-options.js';
import { exampleLines } from '../../flags/examples.js';
import type { ExecutorArguments } from '../../flags/executor-options.js';
import { withExecutor } from '../../flags/executor-options.js';
import {
  type CommonArguments,
  nonEmpty,
  OUT_FOLDER,
  type ScenarioArguments,
  withScenario,
} from '../../flags/options.js';

export interface PlanArguments extends ScenarioArguments, ExecutorArguments {
  readonly vary: string[] | undefined;
  readonly options: string | undefined;
  readonly goal: string[];
  readonly seeds: SeedRange | undefined;
  readonly 'warm-up': string | undefined;
  readonly baseline: 'check' | 'ignore';
  readonly price: number | undefined;
  /** In milliseconds. */
  readonly timeout: number | undefined;
  readonly jobs: number | undefined;
  readonly shard: Shard | undefined;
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
  describe: 'Find the smallest cluster, or the cheapest option, that meets your goals',
  builder: (yargs) =>
    withExecutor(withScenario(yargs))
      .describe('seed', 'Use this seed alone')
      .option('vary', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'The values to try, as path=100..140[:STEP] or path=a,b,c',
      })
      .option('options', {
        type: 'string',
        requiresArg: true,
        conflicts: 'vary',
        coerce: nonEmpty('--options'),
        describe: 'In place of --vary: a file of named changes with prices',
      })
      .option('goal', {
        type: 'string',
        array: true,
        requiresArg: true,
        demandOption: true,
        describe:
          "A bound on a metric, such as 'p95WaitSeconds<=3h' or 'queues.gpu.meanWaitSeconds<=1h'. May be repeated",
      })
      .option('seeds', {
        ...SEEDS,
        conflicts: 'seed',
        describe: "The seeds of each value (default: the scenario's, or ten for a site)",
      })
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
      .option('shard', SHARD)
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
