import type { SeedRange } from '../../../experiments/explore/explorer.js';
import { prepareFolder } from '../../../experiments/explore/node/case-folder.js';
import { isPipe } from '../../../experiments/explore/node/search.js';
import { mergeSearch, searchShardIn } from '../../../experiments/explore/node/shard-file.js';
import { InputError } from '../../../input/input-error.js';
import { flagWords, runningFlags, runOnSlurm } from '../../slurm.js';
import type { ExploreArguments } from './command.js';
import { reportSearch } from './search-output.js';

export function searchOnSlurm(given: ExploreArguments, id: string, { first, last }: SeedRange): Promise<void> {
  if (isPipe(given.scenario)) {
    throw new InputError('the nodes cannot read a scenario from a pipe', 'Save it as a file, and name that.');
  }
  const { scenario, variant, set, scheduler, faults, invariants, against, 'against-command': command } = given;
  const flags = flagWords({
    variant,
    set,
    scheduler,
    faults,
    invariants,
    against,
    'against-command': command,
    seeds: `${first}..${last}`,
  });
  const switches = (['fail-fast', 'no-guide', 'no-vary', 'no-shrink'] as const).filter((name) => given[name]);
  return runOnSlurm(given, {
    identity: id,
    runs: last - first + 1,
    words: [
      'explore',
      ...(scenario === undefined ? [] : [scenario]),
      ...flags,
      ...runningFlags(given),
      ...switches.map((name) => `--${name}`),
    ],
    prepare: () => prepareFolder(given.out as string),
    // A shard that read the scenario after someone had edited it belongs to another search.
    isComplete: (shardFolder) => searchShardIn(shardFolder)?.id === id,
    merge: (shardFolders) => reportSearch(mergeSearch(shardFolders), given),
  });
}
