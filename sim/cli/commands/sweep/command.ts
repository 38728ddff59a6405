import type { CommandModule } from 'yargs';
import type { SeedRange } from '../../../experiments/explore/explorer.js';
import type { Shard } from '../../../experiments/sweep/shard.js';
import { JOBS, RUN_TIMEOUT, SEEDS, SHARD, WARM_UP } from '../../flags/batch-options.js';
import { exampleLines } from '../../flags/examples.js';
import { type ExecutorArguments, withExecutor } from '../../flags/executor-options.js';
import {
  type CommonArguments,
  nonEmpty,
  OUT_FOLDER,
  type ScenarioArguments,
  SWITCH,
  withScenario,
} from '../../flags/options.js';

export interface SweepArguments extends ScenarioArguments, ExecutorArguments {
  readonly vary: string[] | undefined;
  readonly seeds: SeedRange | undefined;
  readonly 'warm-up': string | undefined;
  readonly metric: string[] | undefined;
  readonly baseline: string | undefined;
  /** In milliseconds. */
  readonly timeout: number | undefined;
  readonly retry: boolean;
  readonly jobs: number | undefined;
  readonly shard: Shard | undefined;
  readonly out: string | undefined;
}

const EXAMPLES = exampleLines([
  'Compare two policies on four sizes of cluster',
  'sweep capacity --vary scheduler.queue=fifo,easy --vary cluster.workers.0.count=11..14 --seeds 1..10 --metric meanWaitSeconds --out queues',
]);

export const sweepCommand: CommandModule<CommonArguments, SweepArguments> = {
  command: 'sweep <scenario>',
  describe: 'Run a grid of values and seeds, and give means with intervals',
  builder: (yargs) =>
    withExecutor(withScenario(yargs))
      .describe('scenario', 'A scenario, a workload file, a sweep file, or the folder of a sweep to resume')
      .describe('seed', 'Use this seed alone')
      .option('vary', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'An axis, as path=a,b,c or path=100..140[:STEP]. May be repeated',
      })
      .option('seeds', { ...SEEDS, conflicts: 'seed', describe: "The seeds of each point (default: the scenario's)" })
      .option('warm-up', WARM_UP)
      .option('metric', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: 'The metrics to print and chart, with commas. The tables hold all',
      })
      .option('baseline', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--baseline'),
        describe: 'What the other values of its axis are compared with, as path=value',
      })
      .option('timeout', RUN_TIMEOUT)
      .option('retry', {
        ...SWITCH,
        default: false,
        describe: 'Repeat runs that lacked time or memory, or threw',
      })
      .option('jobs', JOBS)
      .option('shard', SHARD)
      .option('out', { ...OUT_FOLDER, describe: 'A folder for the tables, charts and manifest. It can be resumed' })
      .example(EXAMPLES),
  handler: async (given): Promise<void> => {
    const { sweep } = await import('./sweep.js');
    await sweep(given);
  },
};
