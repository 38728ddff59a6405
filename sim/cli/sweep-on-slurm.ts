import { resolve } from 'node:path';
import { sweepChartFiles } from '../charts/chart-files.js';
import { InputError } from '../input/input-error.js';
import { isLocked } from '../node/sweep/lock.js';
import { mergeSweep, sweepShardIn } from '../node/sweep/merge.js';
import { prepareSweep, withdrawSweep } from '../node/sweep/run-sweep.js';
import { holdsSweep } from '../node/writing/own-files.js';
import { runCount } from '../sweep/grid.js';
import type { SweepReport } from '../sweep/report.js';
import type { SweepArguments } from './commands/sweep.js';
import { flagWords, runningFlags, runOnSlurm } from './slurm.js';
import type { SweepTarget } from './sweep-target.js';

/** The shards read the sweep from its manifest, so the scenario file may change while they wait in the queue. */
export function sweepOnSlurm(given: SweepArguments, { sweep, view, shard, out }: SweepTarget): Promise<SweepReport> {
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
