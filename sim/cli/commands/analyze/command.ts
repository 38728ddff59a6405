import type { CommandModule } from 'yargs';
import { logReport } from '../../../run/output/run-report.js';
import { setOutcome } from '../../exit-status.js';
import { exampleLines } from '../../flags/examples.js';
import { type CommonArguments, nonEmpty, type RecordArguments, withRecording } from '../../flags/options.js';
import { nextSteps } from '../../printing/next-steps.js';
import { printJson, printReport } from '../../printing/terminal.js';

interface AnalyzeArguments extends CommonArguments, RecordArguments {
  readonly log: string;
}

async function analyze({ log: path, out, trace, json }: AnalyzeArguments): Promise<void> {
  const [{ loadLog }, { analyzeLog }] = await Promise.all([
    import('../../../scenario/node/load-log.js'),
    import('./analyze-log.js'),
  ]);
  const log = loadLog(path);
  const result = await analyzeLog(path, log, { out, trace });
  setOutcome(result.expectation.met);
  if (json) {
    printJson(result);
  } else {
    printReport([...logReport(result), '', ...nextSteps(result, out, log.history.tasks[0]?.id)], { trace });
  }
}

const EXAMPLES = exampleLines([
  "Make a log in TaskVine's format, and judge it",
  'run stuck-task-loop --out loop',
  'export loop --format taskvine --out transactions',
  'analyze transactions --out analysed',
]);

export const analyzeCommand: CommandModule<CommonArguments, AnalyzeArguments> = {
  command: 'analyze <log>',
  describe: "Judge a real system's run from its log",
  builder: (yargs) =>
    withRecording(yargs)
      .positional('log', {
        type: 'string',
        demandOption: true,
        coerce: nonEmpty('The log'),
        describe: 'A TaskVine or Work Queue transactions log, a Flux eventlog, a folder of either, or -',
      })
      .nargs('log', 1)
      .example(EXAMPLES),
  handler: analyze,
};
