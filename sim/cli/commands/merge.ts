import { existsSync } from 'node:fs';
import type { CommandModule } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, OUT_FOLDER, pathList } from '../flags/options.js';

interface MergeArguments extends CommonArguments {
  readonly dirs: string[];
  readonly out: string;
}

async function mergeSweepShards({ dirs, out, json }: MergeArguments): Promise<void> {
  const [{ mergeSweep }, { printSweep }, { sweepChartFiles }, { readQuestion, refuseUnownedPlan }] = await Promise.all([
    import('../../experiments/sweep/node/merge.js'),
    import('./sweep/sweep.js'),
    import('../../views/charts/chart-files.js'),
    import('../../experiments/plan/node/plan-files.js'),
  ]);
  const question = readQuestion(dirs);
  if (question !== undefined) {
    refuseUnownedPlan(out);
  }
  const report = await mergeSweep(dirs, out, { drawCharts: sweepChartFiles });
  if (question === undefined) {
    printSweep(report, json, out);
  } else {
    const { answerInFolder } = await import('./plan/plan.js');
    await answerInFolder(question, { out, json });
  }
}

async function merge(given: MergeArguments): Promise<void> {
  const absent = given.dirs.find((folder) => !existsSync(folder));
  if (absent !== undefined) {
    throw new InputError('no such folder', 'Give the folders that "--shard i/n --out DIR" wrote.', { file: absent });
  }
  const [{ holdsSearchShard, mergeSearch }, { holdsSweep }] = await Promise.all([
    import('../../experiments/explore/node/shard-file.js'),
    import('../../input/node/own-files.js'),
  ]);
  if (given.dirs.filter(holdsSearchShard).length <= given.dirs.filter(holdsSweep).length) {
    return mergeSweepShards(given);
  }
  const { reportSearch } = await import('./explore/search-output.js');
  reportSearch(mergeSearch(given.dirs), given);
}

const EXAMPLES = exampleLines([
  'Search in two halves, and join them',
  'explore mixed --seeds 1..20 --shard 1/2 --out part-1',
  'explore mixed --seeds 1..20 --shard 2/2 --out part-2',
  'merge part-1 part-2 --out whole',
]);

export const mergeCommand: CommandModule<CommonArguments, MergeArguments> = {
  command: 'merge <dirs..>',
  describe: 'Join the folders that --shard wrote',
  builder: (yargs) =>
    yargs
      .positional('dirs', pathList('One folder for each shard'))
      .option('out', { ...OUT_FOLDER, demandOption: true, describe: 'A folder for the whole' })
      .example(EXAMPLES),
  handler: merge,
};
