import { prepareFolder, temporaryFolder, writeCases } from '../../../experiments/explore/node/case-folder.js';
import { type CasePaths, type SearchReport, searchReport } from '../../../experiments/explore/report.js';
import { type CommandLine, describeDoubt, searchReportLines } from '../../../experiments/explore/report-lines.js';
import type { SearchOutcome } from '../../../experiments/explore/search-shard.js';
import { hasPassed } from '../../../experiments/explore/tally.js';
import { describeShard, type Shard } from '../../../experiments/sweep/shard.js';
import { counted } from '../../../input/text/quantities.js';
import { setOutcome } from '../../exit-status.js';
import type { CommonArguments } from '../../flags/options.js';
import { commandLine, printJson, printLines, printNote } from '../../printing/terminal.js';

interface Destination extends CommonArguments {
  readonly out: string | undefined;
}

function commandLineWith(schedulerCommand: string | undefined): CommandLine {
  const flags = schedulerCommand === undefined ? [] : ['--scheduler-command', schedulerCommand];
  return (command, words): string => commandLine([command, ...words, ...(command === 'run' ? flags : [])]);
}

/** Writes the files of a whole search, and gives the report. */
function saveSearch({ subject, tally, cases, schedulerCommand }: SearchOutcome, folder?: string): SearchReport {
  const reportWith = (paths: readonly CasePaths[]): SearchReport => searchReport(subject, tally, cases, paths);
  if (folder === undefined) {
    return reportWith([]);
  }
  prepareFolder(folder);
  return writeCases(folder, cases, schedulerCommand, reportWith);
}

export function reportSearch(outcome: SearchOutcome, { json, out }: Destination): void {
  const folder = out ?? (outcome.cases.length > 0 ? temporaryFolder() : undefined);
  const report = saveSearch(outcome, folder);
  setOutcome(report.passed);
  if (json) {
    printJson(report);
  } else {
    printLines(searchReportLines(report, commandLineWith(outcome.schedulerCommand)));
  }
  if (folder !== out) {
    printNote(`the files are in the temporary folder ${folder}. Add --out DIR to keep them in your project.`);
  }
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
