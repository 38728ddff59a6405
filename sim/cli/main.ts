import { Console } from 'node:console';
import yargs, { type CommandModule } from 'yargs';
import { VERSION } from '../version.js';
import { analyzeCommand } from './commands/analyze/command.js';
import { calibrateCommand } from './commands/calibrate.js';
import { diffCommand } from './commands/diff.js';
import { explainCommand } from './commands/explain.js';
import { exploreCommand } from './commands/explore/command.js';
import { exportCommand } from './commands/export.js';
import { listCommand } from './commands/list.js';
import { liveCommand } from './commands/live/command.js';
import { mergeCommand } from './commands/merge.js';
import { planCommand } from './commands/plan/command.js';
import { playgroundCommand } from './commands/playground.js';
import { replayCommand } from './commands/replay/command.js';
import { reportCommand } from './commands/report.js';
import { runCommand } from './commands/run/command.js';
import { sweepCommand } from './commands/sweep/command.js';
import { validateCommand } from './commands/validate.js';
import { runProgram } from './exit-status.js';
import { type CommonArguments, SWITCH } from './flags/options.js';
import { joinSbatchValues, withUsageErrors } from './flags/usage.js';

const HELP_COLUMNS = 100;
// Each command imports its work when it runs: loading it all at once makes a small run a fifth slower.
// Each has checked its handler against its own arguments.
const COMMANDS = [
  runCommand,
  listCommand,
  validateCommand,
  explainCommand,
  replayCommand,
  diffCommand,
  analyzeCommand,
  calibrateCommand,
  exploreCommand,
  sweepCommand,
  planCommand,
  mergeCommand,
  reportCommand,
  exportCommand,
  liveCommand,
  playgroundCommand,
] as CommandModule<CommonArguments>[];

/** Standard output is for the result, so what a user's part logs goes to standard error. */
function divertConsole({ help, version }: Readonly<Record<string, unknown>>): void {
  if (!help && !version) {
    globalThis.console = new Console(process.stderr);
  }
}

async function main(words: readonly string[]): Promise<void> {
  const commands = COMMANDS.map(({ command }) => String(command).replace(/ .*/, ''));
  await withUsageErrors(yargs(words), words, commands)
    .scriptName('clustersim')
    .usage('$0 <command>\n\nRuns a cluster scheduler on a virtual clock, and says what went wrong and why.')
    .parserConfiguration({
      'boolean-negation': false,
      'camel-case-expansion': false,
      'dot-notation': false,
      'greedy-arrays': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
    })
    .option('json', { ...SWITCH, default: false, describe: 'Print one JSON document and nothing else' })
    .middleware(divertConsole)
    .command(COMMANDS)
    .example('$0 run stuck-task-loop --out loop', 'Run a bundled case and keep its files')
    .version(VERSION)
    .alias('help', 'h')
    .wrap(Math.min(HELP_COLUMNS, process.stdout.columns || HELP_COLUMNS))
    .exitProcess(false)
    .parseAsync();
}

void runProgram(() => main(joinSbatchValues(process.argv.slice(2))));
