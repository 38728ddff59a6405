import type { CommandModule } from 'yargs';
import { formatBytes } from '../../input/text/quantities.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, OUT_FOLDER, pathList } from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface ReportArguments extends CommonArguments {
  readonly dirs: string[];
  readonly out: string | undefined;
}

async function report({ dirs, out, json }: ReportArguments): Promise<void> {
  const { writeReport } = await import('../../views/report/node/write-report.js');
  const [first = '', ...others] = dirs;
  const written = await writeReport([first, ...others], printNote, out);
  if (json) {
    printJson(written);
  } else {
    printLines([`Wrote ${written.file} (${formatBytes(written.bytes)}). Open it in a browser; it needs no network.`]);
  }
}

const EXAMPLES = exampleLines([
  'Set two runs side by side, in faulty/report.html',
  'run stuck-task-loop --out faulty',
  'run stuck-task-loop --variant fixed --out fixed',
  'report faulty fixed',
]);

export const reportCommand: CommandModule<CommonArguments, ReportArguments> = {
  command: 'report <dirs..>',
  describe: 'Write one web page with the verdict, charts and stories',
  builder: (yargs) =>
    yargs
      .positional(
        'dirs',
        pathList('The folder of a run, an analysed log, a sweep or a plan; or of up to four runs to compare'),
      )
      .option('out', { ...OUT_FOLDER, describe: 'The file to write (default: report.html in the first folder)' })
      .example(EXAMPLES),
  handler: report,
};
