import type { CommandModule } from 'yargs';
import type { SeedRange } from '../../../experiments/explore/explorer.js';
import type { Shard } from '../../../experiments/sweep/shard.js';
import { JOBS, SEEDS, SHARD } from '../../flags/batch-options.js';
import { exampleLines } from '../../flags/examples.js';
import { type ExecutorArguments, withExecutor } from '../../flags/executor-options.js';
import {
  type CommonArguments,
  INVARIANTS,
  nonEmpty,
  OUT_FOLDER,
  realTimeMs,
  type ScenarioArguments,
  SWITCH,
  withScenario,
} from '../../flags/options.js';

export interface ExploreArguments extends Omit<ScenarioArguments, 'scenario'>, ExecutorArguments {
  readonly scenario: string | undefined;
  readonly invariants: string | undefined;
  readonly against: string | undefined;
  readonly 'against-command': string | undefined;
  readonly corpus: string | undefined;
  readonly 'no-guide': boolean;
  readonly 'no-vary': boolean;
  readonly 'no-shrink': boolean;
  readonly shard: Shard | undefined;
  readonly seeds: SeedRange | undefined;
  /** In milliseconds. */
  readonly budget: number | undefined;
  readonly faults: string | undefined;
  readonly 'fail-fast': boolean;
  readonly jobs: number | undefined;
  readonly out: string | undefined;
}

const EXAMPLES = exampleLines(
  ['Try the shipped scheduler under 50 sets of faults', 'explore mixed --seeds 1..50'],
  ['Shrink a bundled bug to a scenario and a test', 'explore cancel-race --fail-fast --out test/found'],
);

export const exploreCommand: CommandModule<CommonArguments, ExploreArguments> = {
  command: 'explore [scenario]',
  describe: 'Search for faults that break the scheduler, and shrink them',
  builder: (yargs) =>
    withExecutor(withScenario(yargs, 'A scenario or workload file, or a bundled name (default: a general scenario)'))
      .describe('seed', 'Use this seed alone')
      .option('seeds', { ...SEEDS, conflicts: ['seed', 'budget'], describe: 'The seeds to try (default: 1..1000)' })
      .option('budget', {
        type: 'string',
        requiresArg: true,
        coerce: realTimeMs('--budget'),
        conflicts: ['seed', 'shard', 'executor'],
        describe: 'Try seeds from 1 for this much real time',
      })
      .option('faults', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--faults'),
        describe: 'The kinds of fault to draw from, with commas, or "none" (default: all)',
      })
      .option('fail-fast', { ...SWITCH, default: false, describe: 'Stop at the first seed that fails' })
      .option('invariants', INVARIANTS)
      .option('against', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--against'),
        conflicts: 'against-command',
        describe: 'Compare with this scheduler: a module, or "builtin"',
      })
      .option('against-command', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--against-command'),
        describe: 'Compare with this scheduler, as a shell command',
      })
      .option('corpus', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--corpus'),
        conflicts: ['shard', 'executor'],
        describe: 'A file that keeps the runs worth mutating, for the next search to go on from',
      })
      .option('no-guide', {
        ...SWITCH,
        default: false,
        describe: 'Draw each seed by itself, and mutate no earlier run',
      })
      .option('no-vary', {
        ...SWITCH,
        default: false,
        describe: "Keep the settings and the workload's shape as written",
      })
      .option('no-shrink', { ...SWITCH, default: false, describe: 'Save failures as they were found' })
      .option('jobs', JOBS)
      .option('shard', SHARD)
      .option('out', { ...OUT_FOLDER, describe: 'A folder for the shrunk scenarios, their tests and the report' })
      .example(EXAMPLES),
  handler: async (given): Promise<void> => {
    const { explore } = await import('./explore.js');
    await explore(given);
  },
};
