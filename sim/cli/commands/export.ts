import type { CommandModule } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { counted } from '../../input/text/quantities.js';
import { FIGURE_FORMATS, type FigureFormat, PRINT_SIZES_MM, type PrintSize } from '../../views/charts/print.js';
import { EXPORT_FORMATS, type ExportFormatName } from '../../views/export/formats.js';
import { COLOURINGS, type Colouring } from '../../views/report/colourings.js';
import { exampleLines } from '../flags/examples.js';
import { refuseSweeps } from '../flags/one-run.js';
import {
  type CommonArguments,
  type FolderArguments,
  nonEmpty,
  outPath,
  SWITCH,
  timeUs,
  withFolder,
} from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface ExportArguments extends FolderArguments {
  readonly format: ExportFormatName | FigureFormat;
  readonly out: string | undefined;
  readonly size: PrintSize | undefined;
  readonly chart: string | undefined;
  readonly beside: string | undefined;
  readonly from: number | undefined;
  readonly to: number | undefined;
  readonly 'colour-by': Colouring | undefined;
  readonly untitled: boolean | undefined;
}

const FIGURE_FLAGS = ['size', 'chart', 'beside', 'from', 'to', 'colour-by', 'untitled'] as const;

function isFigureFormat(format: string): format is FigureFormat {
  return FIGURE_FORMATS.includes(format as FigureFormat);
}

async function exportCharts(format: FigureFormat, given: ExportArguments): Promise<void> {
  const { dir, beside, out, size, chart, from, to, untitled, json } = given;
  if (out === undefined) {
    throw new InputError('the charts are several files, and need a folder', 'Add --out DIR.');
  }
  const { exportFigures } = await import('../../views/charts/node/export-figures.js');
  const folders = beside === undefined ? [dir] : [dir, beside];
  const request = {
    folders,
    out,
    format,
    size,
    charts: chart?.split(',').map((name) => name.trim()),
    fromUs: from,
    toUs: to,
    colouring: given['colour-by'],
    isTitled: !untitled,
  };
  const files = await exportFigures(request, printNote);
  if (json) {
    printJson({ format, folder: out, files });
  } else {
    const charts = new Set(files.map((name) => name.replace(/\..*/, '')));
    printLines([`Wrote ${counted(files.length, 'file')} to ${out}: ${[...charts].join(', ')}`]);
  }
}

async function exportRecords(format: ExportFormatName, given: ExportArguments): Promise<void> {
  const { dir, out, json } = given;
  const stray = FIGURE_FLAGS.find((flag) => given[flag] !== undefined);
  if (stray !== undefined) {
    throw new InputError(`--${stray} is for charts, and not for the format ${format}`, 'Leave it out.');
  }
  if (json && out === undefined) {
    throw new InputError('--json and the export cannot share standard output', 'Add --out FILE, or leave out --json.');
  }
  await refuseSweeps([dir]);
  const { exportRun } = await import('../../views/export/node/export-run.js');
  const tasks = await exportRun(dir, format, out, printNote);
  if (json) {
    printJson({ format, file: out, tasks });
  } else if (out !== undefined) {
    printLines([`Wrote ${counted(tasks, 'task')} to ${out}`]);
  }
}

const TEXT = { type: 'string', requiresArg: true } as const;

const EXAMPLES = exampleLines(
  ['Print a run as a job log', 'run stuck-task-loop --out loop', 'export loop --format swf'],
  [
    'Write a chart for a paper, with its data',
    'run stuck-task-loop --out faulty',
    'export faulty --format charts --chart timeline --out figures',
  ],
);

export const exportCommand: CommandModule<CommonArguments, ExportArguments> = {
  command: 'export <dir>',
  describe: "Write a run in another tool's format, or its charts for a paper",
  builder: (yargs) =>
    withFolder(yargs)
      .describe('dir', 'A folder that "run", "live" or "analyze" wrote with --out; for charts, also "sweep" or "plan"')
      .option('format', {
        choices: [...(Object.keys(EXPORT_FORMATS) as ExportFormatName[]), ...FIGURE_FORMATS],
        demandOption: true,
        requiresArg: true,
        describe: 'The format to write. "charts" is svg, png, pdf and vega-lite together',
      })
      .option('out', {
        ...TEXT,
        coerce: outPath,
        describe: 'The file to write, in place of standard output; for charts, the folder',
      })
      .option('size', {
        choices: Object.keys(PRINT_SIZES_MM) as PrintSize[],
        requiresArg: true,
        describe: 'Only this width: 85 or 175 mm',
      })
      .option('chart', { ...TEXT, coerce: nonEmpty('--chart'), describe: 'Only these charts, such as timeline,queue' })
      .option('beside', {
        ...TEXT,
        coerce: nonEmpty('--beside'),
        describe: 'A second run, to draw on the same scales',
      })
      .option('from', { ...TEXT, coerce: timeUs('--from'), describe: 'Where the charts over time begin' })
      .option('to', { ...TEXT, coerce: timeUs('--to'), describe: 'Where they end, such as 90s' })
      .option('colour-by', {
        choices: COLOURINGS,
        requiresArg: true,
        describe: "What the timeline's colours stand for (default: outcome)",
      })
      .option('untitled', { ...SWITCH, describe: 'Put each title and its notes in a .txt file, for a caption' })
      .group([...FIGURE_FLAGS], 'For charts:')
      .example(EXAMPLES),
  handler: (given) =>
    isFigureFormat(given.format) ? exportCharts(given.format, given) : exportRecords(given.format, given),
};
