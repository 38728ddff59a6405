import { stringify } from 'csv-stringify/sync';
import { InputError } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { IndexedFiles, type IndexKind } from '../../../input/node/indexed-files.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import type { FileContents } from '../../../input/node/write-whole.js';
import { quote } from '../../../input/quote.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { counted, formatDuration } from '../../../input/text/quantities.js';
import { COLOURINGS, type Colouring } from '../../report/colourings.js';
import { readSubject, type Subject } from '../../report/node/read-subject.js';
import { wholeWindow } from '../../report/opening.js';
import type { RunData } from '../../report/run-data.js';
import { drawChart, everyChart } from '../../report/run-figures.js';
import { sweepFigures } from '../../report/sweep-figures.js';
import { TaskIndex } from '../../report/task-index.js';
import type { Figure, Frame } from '../figure.js';
import { type FigureFormat, PRINT_SIZES_MM, type PrintSize, printFrame, printSvg } from '../print.js';
import type { TimeWindow } from '../time-axis.js';
import type { TimelineRun } from '../timeline-chart.js';
import { printRenderer } from './print-renderer.js';

const VEGA_LITE_SCHEMA = 'https://vega.github.io/schema/vega-lite/v6.json';

const FIGURE_INDEX: IndexKind = { writer: 'export', indexName: 'figures.json', format: 'clustersim-figures' };

interface FigureRequest {
  readonly folders: readonly string[];
  readonly out: string;
  readonly format: FigureFormat;
  /** Both, if none is given. */
  readonly size?: PrintSize | undefined;
  /** All, if none is given. */
  readonly chart?: string | undefined;
  readonly fromUs?: number | undefined;
  readonly toUs?: number | undefined;
  readonly colouring?: Colouring | undefined;
  readonly isTitled: boolean;
}

function windowWithin(whole: TimeWindow, { fromUs, toUs }: FigureRequest): TimeWindow {
  const window = { startUs: Math.max(fromUs ?? 0, whole.startUs), endUs: Math.min(toUs ?? Infinity, whole.endUs) };
  if (window.endUs <= window.startUs && (fromUs ?? toUs) !== undefined) {
    const hint = `The charts reach from ${formatDuration(whole.startUs)} to ${formatDuration(whole.endUs)}.`;
    throw new InputError('--from and --to leave no time to show', hint);
  }
  return window;
}

function chosen<Chart extends { readonly name: string }>(charts: Chart[], wanted: string | undefined): Chart[] {
  const names = charts.map(({ name }) => name);
  if (wanted !== undefined && !names.includes(wanted)) {
    throw new InputError(`there is no chart ${quote(wanted)} here`, suggest(wanted, names, 'charts'));
  }
  return charts.filter(({ name }) => wanted === undefined || name === wanted);
}

function timelineRuns(runs: readonly RunData[], colouring: Colouring): TimelineRun[] {
  const indexes = runs.map((run) => new TaskIndex(run));
  const offered = COLOURINGS.filter((one) => indexes.every((index) => index.suits(one)));
  if (!offered.includes(colouring)) {
    const cause = runs.some(({ timeline }) => timeline.sums)
      ? 'the run is too large to keep each attempt'
      : 'the tasks do not differ in that';
    throw new InputError(`cannot colour by ${colouring}: ${cause}`, `Choose from: ${offered.join(', ')}.`);
  }
  return indexes.map((index) => index.forTimeline(colouring));
}

function figuresOf(subject: Subject, request: FigureRequest, frame: Frame): Figure[] {
  const { chart, colouring, fromUs, toUs } = request;
  if ('runs' in subject) {
    const runs = subject.runs.map(({ data }) => data);
    const view = {
      window: windowWithin(wholeWindow(runs), request),
      timelineRuns: timelineRuns(runs, colouring ?? 'outcome'),
    };
    return chosen(everyChart(runs), chart).map((one) => drawChart(one, runs, frame, view));
  }
  if ((fromUs ?? toUs ?? colouring) !== undefined) {
    throw new InputError(
      "a sweep's charts have no axis of time, and no timeline",
      'Leave out --from, --to and --colour-by.',
    );
  }
  return chosen(sweepFigures(subject.sweep, frame), chart);
}

function csvOf({ rows }: Figure): string {
  const columns = Object.keys(rows[0] ?? {});
  return stringify([columns, ...rows.map((row) => columns.map((column) => row[column]))], { escape_formulas: true });
}

function saveFigures(out: string, identity: string, files: FileContents, warn: (note: string) => void): void {
  try {
    const folder = new IndexedFiles(out, FIGURE_INDEX);
    const earlier = folder.inspect([]);
    folder.write(identity, files);
    const removed = earlier.subject === identity ? [] : earlier.intact.filter((name) => !files.has(name));
    if (removed.length > 0) {
      warn(
        `removed ${counted(removed.length, 'file')} of an earlier export. To keep two exports, give each its own folder.`,
      );
    }
  } catch (error) {
    throw explainSystemError(error, 'write the figures', out);
  }
}

/** Writes each chart in the format asked for, with its data as CSV. Returns the names of the files. */
export async function exportFigures(request: FigureRequest, warn: (note: string) => void): Promise<string[]> {
  const { format, out, size, isTitled } = request;
  const wants = (wanted: FigureFormat): boolean => format === wanted || format === 'charts';
  const renderer = wants('png') || wants('pdf') ? printRenderer() : undefined;
  const subject = readSubject(request.folders, warn);
  const files = new Map<string, string | Uint8Array>();
  for (const printSize of size === undefined ? (Object.keys(PRINT_SIZES_MM) as PrintSize[]) : [size]) {
    for (const figure of figuresOf(subject, request, printFrame(printSize, isTitled))) {
      const stem = `${figure.name}.${printSize}`;
      const svg = format === 'vega-lite' ? '' : await printSvg(figure.spec, printSize);
      const contents = {
        svg: wants('svg') && svg,
        png: wants('png') && renderer?.png(svg, PRINT_SIZES_MM[printSize]),
        pdf: wants('pdf') && (await renderer?.pdf(svg, PRINT_SIZES_MM[printSize], figure.title)),
        'vl.json': wants('vega-lite') && jsonDocument({ $schema: VEGA_LITE_SCHEMA, ...figure.spec }),
        csv: csvOf(figure),
        txt: !isTitled && `${[`${figure.title}.`, ...figure.notes].join('\n')}\n`,
      };
      for (const [extension, content] of Object.entries(contents)) {
        if (content) {
          files.set(`${stem}.${extension}`, content);
        }
      }
    }
  }
  const identity = 'runs' in subject ? subject.runs.map(({ result }) => result.digest) : [subject.sweep.report.id];
  saveFigures(out, JSON.stringify([...identity, request.fromUs, request.toUs]), files, warn);
  return [...files.keys()];
}
