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
import { compareRuns, openingOf } from '../../report/node/compare-runs.js';
import { readSubject } from '../../report/node/read-subject.js';
import { wholeWindow } from '../../report/opening.js';
import type { ReportedRun } from '../../report/reported-run.js';
import type { RunData } from '../../report/run-data.js';
import { drawChart, everyChart, type RunChart, sharedCalendar } from '../../report/run-figures.js';
import { sweepFigures } from '../../report/sweep-figures.js';
import type { ReportedSweep } from '../../report/sweep-page.js';
import { TaskIndex } from '../../report/task-index.js';
import type { Figure, Frame } from '../figure.js';
import { type FigureFormat, PRINT_SIZES_MM, type PrintSize, printFrame, printSvg } from '../print.js';
import { describeWindow, type TimeWindow } from '../time-axis.js';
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
  readonly charts?: readonly string[] | undefined;
  readonly fromUs?: number | undefined;
  readonly toUs?: number | undefined;
  readonly colouring?: Colouring | undefined;
  readonly isTitled: boolean;
}

type Drawer = (frame: Frame) => Figure[];

function windowWithin(whole: TimeWindow, { fromUs, toUs }: FigureRequest): TimeWindow {
  const window = { startUs: Math.max(fromUs ?? 0, whole.startUs), endUs: Math.min(toUs ?? Infinity, whole.endUs) };
  if (window.endUs <= window.startUs && (fromUs ?? toUs) !== undefined) {
    const hint = `The charts reach from ${formatDuration(whole.startUs)} to ${formatDuration(whole.endUs)}.`;
    throw new InputError('--from and --to leave no time to show', hint);
  }
  return window;
}

function chosen<Chart extends { readonly name: string }>(
  charts: Chart[],
  wanted: readonly string[] | undefined,
): Chart[] {
  const names = charts.map(({ name }) => name);
  const unknown = wanted?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InputError(`there is no chart ${quote(unknown)} here`, suggest(unknown, names, 'charts'));
  }
  return charts.filter(({ name }) => wanted === undefined || wanted.includes(name));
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

/** Without --from and --to, the charts over time show what the report opens on, and say so if that is not the whole. */
function runDrawer(reported: readonly ReportedRun[], request: FigureRequest, warn: (note: string) => void): Drawer {
  const { charts: wanted, colouring = 'outcome', fromUs, toUs } = request;
  const runs = reported.map(({ data }) => data);
  const charts = chosen(everyChart(runs), wanted);
  const isOverTime = ({ section }: RunChart): boolean => section === 'over time';
  const whole = wholeWindow(runs);
  const opensAsReport = (fromUs ?? toUs) === undefined && charts.some(isOverTime);
  const window = opensAsReport ? openingOf(reported, compareRuns(reported)) : windowWithin(whole, request);
  const notes: string[] = [];
  if (opensAsReport && window.endUs < whole.endUs) {
    const [part, all] = [window, whole].map((one) => describeWindow(one, sharedCalendar(runs)));
    notes.push(`This shows ${part}, when most of the work was done. The whole is ${all}.`);
    warn(`the charts over time show ${part}, as the report does at first. For the whole, ${all}, add --from 0s.`);
  }
  const noted = runs.map((run) => ({ ...run, notes: [...run.notes, ...notes] }));
  const view = { window, timelineRuns: timelineRuns(noted, colouring) };
  return (frame): Figure[] => charts.map((chart) => drawChart(chart, isOverTime(chart) ? noted : runs, frame, view));
}

function sweepDrawer(sweep: ReportedSweep, { charts, colouring, fromUs, toUs }: FigureRequest): Drawer {
  if ((fromUs ?? toUs ?? colouring) !== undefined) {
    throw new InputError(
      "a sweep's charts have no axis of time, and no timeline",
      'Leave out --from, --to and --colour-by.',
    );
  }
  return (frame): Figure[] => chosen(sweepFigures(sweep, frame), charts);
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
  const draw = 'runs' in subject ? runDrawer(subject.runs, request, warn) : sweepDrawer(subject.sweep, request);
  const files = new Map<string, string | Uint8Array>();
  for (const printSize of size === undefined ? (Object.keys(PRINT_SIZES_MM) as PrintSize[]) : [size]) {
    for (const figure of draw(printFrame(printSize, isTitled))) {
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
