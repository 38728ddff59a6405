import { stringify } from 'csv-stringify/sync';
import { InputError } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { IndexedFiles, type IndexKind } from '../../../input/node/indexed-files.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import type { FileContents } from '../../../input/node/write-whole.js';
import { quote } from '../../../input/quote.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { counted, formatDuration } from '../../../input/text/quantities.js';
import { readSubject, type Subject } from '../../report/node/read-subject.js';
import { runFigures, wholeWindow } from '../../report/run-figures.js';
import { sweepFigures } from '../../report/sweep-figures.js';
import type { Figure, Frame } from '../figure.js';
import { type FigureFormat, PRINT_SIZES_MM, type PrintSize, printFrame, printSvg } from '../print.js';
import type { TimeWindow } from '../time-axis.js';
import { pngRenderer } from './png.js';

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

function figuresOf(subject: Subject, request: FigureRequest, frame: Frame): Figure[] {
  if ('runs' in subject) {
    const runs = subject.runs.map(({ data }) => data);
    return runFigures(runs, frame, windowWithin(wholeWindow(runs), request));
  }
  if ((request.fromUs ?? request.toUs) !== undefined) {
    throw new InputError("a sweep's charts have no axis of time", 'Leave out --from and --to.');
  }
  return sweepFigures(subject.sweep, frame);
}

function chosen(figures: Figure[], chart: string | undefined): Figure[] {
  const names = figures.map(({ name }) => name);
  if (chart !== undefined && !names.includes(chart)) {
    throw new InputError(`there is no chart ${quote(chart)} here`, suggest(chart, names, 'charts'));
  }
  return figures.filter(({ name }) => chart === undefined || name === chart);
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
  const toPng = wants('png') ? pngRenderer() : undefined;
  const subject = readSubject(request.folders, warn);
  const files = new Map<string, string | Uint8Array>();
  for (const printSize of size === undefined ? (Object.keys(PRINT_SIZES_MM) as PrintSize[]) : [size]) {
    for (const figure of chosen(figuresOf(subject, request, printFrame(printSize, isTitled)), request.chart)) {
      const stem = `${figure.name}.${printSize}`;
      const svg = format === 'vega-lite' ? '' : await printSvg(figure.spec, printSize);
      const contents = {
        svg: wants('svg') && svg,
        png: toPng?.(svg, PRINT_SIZES_MM[printSize]),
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
