import type { CommandModule } from 'yargs';
import { setOutcome } from '../exit-status.js';
import { exampleLines } from '../flags/examples.js';
import { refuseSweeps } from '../flags/one-run.js';
import { type CommonArguments, nonEmpty } from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface DiffArguments extends CommonArguments {
  readonly a: string;
  readonly b: string;
}

const FOLDER = {
  type: 'string',
  demandOption: true,
  coerce: nonEmpty('A folder'),
  describe: 'A folder that "run", "replay", "live" or "analyze" wrote with --out',
} as const;

async function diff({ a, b, json }: DiffArguments): Promise<void> {
  const [{ diffRuns }, { diffReport }] = await Promise.all([
    import('../../views/diff/node/diff-runs.js'),
    import('../../views/diff/diff-report.js'),
  ]);
  await refuseSweeps([a, b]);
  const outcome = diffRuns(a, b);
  if (outcome.same !== (outcome.a.digest === outcome.b.digest) && outcome.a.version === outcome.b.version) {
    const surprise = outcome.same
      ? 'the digests differ, as they cover ids and not names, or'
      : 'the digests are equal, so names differ or';
    printNote(`${surprise} a folder was edited`);
  }
  setOutcome(outcome.same);
  if (json) {
    printJson(outcome);
  } else {
    printLines(diffReport(outcome));
  }
}

const EXAMPLES = exampleLines([
  'Find where another seed first makes a difference',
  'run bag --out first',
  'run bag --seed 2 --out third',
  'diff first third',
]);

export const diffCommand: CommandModule<CommonArguments, DiffArguments> = {
  command: 'diff <a> <b>',
  describe: 'Show the first record at which two runs part',
  builder: (yargs) => yargs.positional('a', FOLDER).positional('b', FOLDER).example(EXAMPLES),
  handler: diff,
};
