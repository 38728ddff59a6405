import { VERSION } from '../../../version.js';
import type { DifferingRun, SweepComparison } from '../comparison.js';
import { placeOfRun, runCount } from '../grid.js';
import { fingerprintOf, METRIC_NAMES, type RowSource } from '../row.js';
import { runsOfShard } from '../shard.js';
import { commandSha256, sweepId } from './define.js';
import { readFinishedManifest } from './manifest-file.js';
import { runSweep, type SweepOptions } from './run-sweep.js';
import { checkCommandGiven, withInputsFound } from './saved-sweep.js';

const MOST_LISTED = 1000;

/** Makes every run again from the manifest alone, and compares the digests. */
export async function replaySweep(folder: string, options: SweepOptions): Promise<SweepComparison> {
  const { sweep: recorded, shard, view, digests } = readFinishedManifest(folder);
  checkCommandGiven(recorded, options.schedulerCommand, folder);
  const sweep = {
    ...withInputsFound(recorded, folder),
    version: VERSION,
    metrics: METRIC_NAMES,
    commandSha256: commandSha256(options.schedulerCommand),
  };
  const differing: DifferingRun[] = [];
  let differingRuns = 0;
  const onRows = (rowOf: RowSource): void => {
    for (const run of runsOfShard(runCount(sweep), shard)) {
      const [digest, replayed] = [digests[Math.floor(run / shard.count)] as string, fingerprintOf(rowOf(run))];
      if (digest !== replayed && ++differingRuns <= MOST_LISTED) {
        differing.push({ run, ...placeOfRun(sweep, run), recorded: digest, replayed });
      }
    }
  };
  await runSweep({ ...sweep, id: sweepId(sweep) }, { ...options, shard, view, onRows });
  return {
    same: differingRuns === 0,
    sameVersion: recorded.version === VERSION,
    recorded: { version: recorded.version },
    replayed: { version: VERSION },
    axes: sweep.axes,
    runs: digests.length,
    differingRuns,
    differing,
  };
}
