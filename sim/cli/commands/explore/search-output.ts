import { prepareFolder, writeSearch } from '../../../experiments/explore/node/case-folder.js';
import type { RunFlags } from '../../../experiments/explore/regression-files.js';
import { runFlagWords } from '../../../experiments/explore/regression-files.js';
import { type SearchReport, searchReport } from '../../../experiments/explore/report.js';
import { type CommandLine, describeDoubt, searchReportLines } from '../../../experiments/explore/report-lines.js';
import type { SearchOutcome } from '../../../experiments/explore/search-shard.js';
import { hasPassed } from '../../../experiments/explore/tally.js';
import { describeShard, type Shard } from '../../../experiments/sweep/shard.js';
import { counted } from '../../../input/text/quantities.js';
import { setOutcome } from '../../exit-status.js';
import type { CommonArguments } from '../../flags/options.js';
import { commandLine, printJson, printLines } from '../../printing/terminal.js';

interface Destination extends CommonArguments {
  readonly out: string | undefined;
}

export function printSearch(report: SearchReport, flags: RunFlags, { json }: CommonArguments): void {
  const lineOf: CommandLine = (command, words) =>
    commandLine([command, ...words, ...(command === 'run' ? runFlagWords(flags) : [])]);
  if (json) {
    printJson(report);
  } else {
    printLines(searchReportLines(report, lineOf));
  }
}

/** Writes and prints a whole search. It needs a folder if it has cases. */
export function reportSearch(outcome: SearchOutcome, given: Destination): void {
  const { out } = given;
  if (out !== undefined) {
    prepareFolder(out);
  }
  const report =
    out === undefined ? searchReport(outcome.subject, outcome.tally, [], [], true) : writeSearch(out, outcome, true);
  setOutcome(report.passed);
  printSearch(report, outcome.flags, given);
}

export function reportSearchShard({ subject, tally }: SearchOutcome, shard: Shard, { json, out }: Destination): void {
  const { runs, inconclusive, failures } = tally;
  setOutcome(hasPassed(tally));
  if (json) {
    printJson({
      name: subject.name,
      variant: subject.variant,
      shard,
      passed: hasPassed(tally),
      runs,
      inconclusive,
      failures,
    });
    return;
  }
  const found = counted(failures.length, 'kind of failure', 'kinds of failure');
  printLines([
    `${subject.name}, shard ${describeShard(shard)}: ${found} in ${counted(runs, 'run')}${describeDoubt(tally)}`,
    ...failures.map(({ cause, seeds }) => `  ${cause}, in ${counted(seeds.length, 'seed')}`),
    '',
    `The shard is in ${out}. Join all the shards with "clustersim merge".`,
  ]);
}
