import { resolve } from 'node:path';
import { runCount } from '../../../experiments/sweep/grid.js';
import { isLocked } from '../../../experiments/sweep/node/lock.js';
import { mergeSweep, sweepShardIn } from '../../../experiments/sweep/node/merge.js';
import { prepareSweep, withdrawSweep } from '../../../experiments/sweep/node/run-sweep.js';
import type { SweepReport } from '../../../experiments/sweep/report.js';
import { InputError } from '../../../input/input-error.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import { sweepChartFiles } from '../../../views/charts/chart-files.js';
import type { ExecutorArguments } from '../../flags/executor-options.js';
import type { ScenarioArguments } from '../../flags/options.js';
import { flagWords, runningFlags, runOnSlurm } from '../../slurm.js';
import type { SweepArguments } from './command.js';
import type { SweepTarget } from './sweep-target.js';

/** The shards read the sweep from its manifest, so the scenario file may change while they wait in the queue. */
export function sweepOnSlurm(
  given: ScenarioArguments & ExecutorArguments & Pick<SweepArguments, 'jobs' | 'timeout'>,
  { sweep, view, shard, out }: SweepTarget,
): Promise<SweepReport> {
  if (shard !== undefined && shard.count > 1) {
    throw new InputError(
      'this is one shard, and --executor runs a whole sweep',
      'Name the scenario, or leave out --executor.',
      { file: given.scenario },
    );
  }
  const folder = out ?? '';
  const timeout = given.timeout === undefined ? undefined : `${given.timeout}ms`;
  return runOnSlurm(
    { ...given, out },
    {
      identity: sweep.id,
      runs: runCount(sweep),
      words: ['sweep', resolve(folder), ...runningFlags(given), ...flagWords({ timeout })],
      prepare: () => prepareSweep(folder, sweep, view),
      withdraw: holdsSweep(folder) ? undefined : (): Promise<void> => withdrawSweep(folder, sweep, view),
      isComplete: (shardFolder) => sweepShardIn(shardFolder)?.isComplete === true,
      isLocked,
      merge: (shardFolders) => mergeSweep(shardFolders, folder, { view, drawCharts: sweepChartFiles }),
    },
  );
}
