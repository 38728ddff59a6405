import {
  counted,
  formatCount,
  formatDuration,
  formatNumber,
  listSome,
  toSeconds,
} from '../../input/text/quantities.js';
import { composeFigure, type DataRow, type Figure, type Frame, layoutPanels, legendFor, rowAxis } from './figure.js';
import type { PlottedRun } from './run-plotter.js';
import { COLOURS } from './theme.js';
import { overlaps, type TimeAxis, timeEncoding } from './time-axis.js';
import { ACTIVITY_LABELS, Activity, type Incident } from './timeline-data.js';
import * as layers from './timeline-layers.js';
import type { TimelinePicture } from './timeline-picture.js';
import { distinct, timelinePicture } from './timeline-window.js';

const ACTIVITY_COLOURS: Readonly<Record<Activity, string>> = {
  [Activity.Succeeded]: COLOURS.blue,
  [Activity.Failed]: COLOURS.vermilion,
  [Activity.Killed]: COLOURS.purple,
  [Activity.Unfinished]: COLOURS.grey,
  [Activity.OutlivedCancel]: COLOURS.yellow,
  [Activity.Waiting]: COLOURS.orange,
  [Activity.Transfer]: COLOURS.green,
  [Activity.FailedTransfer]: COLOURS.black,
};

const MAX_KINDS_NAMED = 8;
const MOST_MARKS_UNTHINNED = 100;
const PIXELS = {
  core: 11,
  strip: 8,
  mark: 24,
  lowestRow: 22,
  lowestChart: 140,
  highestChart: 380,
  thinnestRuledRow: 8,
};

interface Drawn {
  readonly run: PlottedRun;
  readonly picture: TimelinePicture;
  readonly incidents: readonly Incident[];
  /** Whether some in the window are left out for lack of room. */
  readonly isThinned: boolean;
}

function chartHeight({ rowLabels, peakCores, strips, aggregation }: TimelinePicture): number {
  const rowPx =
    Math.max(PIXELS.lowestRow, aggregation === undefined ? peakCores * PIXELS.core : 0) +
    (strips.length > 0 ? PIXELS.strip : 0);
  const lowest = aggregation === undefined ? PIXELS.lowestChart : 2 * PIXELS.lowestChart;
  return Math.min(PIXELS.highestChart, Math.max(lowest, rowLabels.length * rowPx));
}

function notesOn({ run, picture, isThinned }: Drawn, rowCores: number): string[] {
  const { aggregation, bars, crosses, strips } = picture;
  const { attemptCount, featuredLeftOut, incidents } = run.timeline;
  const { kept, total, faultKinds } = incidents;
  const { binUs = 0, rowWorkers = 1 } = aggregation ?? {};
  const fullRow = `a full row is ${formatNumber(rowCores)}`;
  const notes: [boolean, string][] = [
    [aggregation === undefined, `A bar is an attempt, as high as its cores; ${fullRow}.`],
    [
      aggregation !== undefined,
      `Aggregated: the run's ${formatCount(attemptCount)} attempts, in bins of ${formatDuration(binUs)}. Height is the mean number of cores held; ${fullRow}.`,
    ],
    [rowWorkers > 1, `A row is ${counted(rowWorkers, 'worker')}, named by the first.`],
    [strips.length > 0, 'Transfers are under the row that receives them, or that sends them to the manager.'],
    [bars.some((bar) => bar.isFeatured), 'Outlined bars are of tasks that a finding names.'],
    [crosses.some((cross) => cross.isFeatured), 'Red crosses are of tasks that a finding names.'],
    [
      featuredLeftOut > 0,
      `Of those tasks, ${counted(featuredLeftOut, 'attempt')} between the first and the last are only in the sums.`,
    ],
    [faultKinds.length > 0, `Faults: ${listSome(faultKinds, MAX_KINDS_NAMED)}.`],
    [isThinned, 'Where marks of faults would cover one another, one stands for all.'],
    [
      kept.length < total,
      `Only the first faults and cancels are marked: ${formatCount(kept.length)} of ${formatCount(total)}.`,
    ],
  ];
  return [...notes.filter(([applies]) => applies).map(([, note]) => note), ...run.notes];
}

function rowsOf({ picture, incidents, run }: Drawn): DataRow[] {
  const row = (worker: string | undefined, what: string, startUs: number, endUs: number): DataRow => {
    return { worker: worker ?? '', what, task: '', start_s: toSeconds(startUs), end_s: toSeconds(endUs), cores: '' };
  };
  const { rowLabels, bars, sums, strips, crosses, aggregation } = picture;
  return [
    ...[...sums, ...bars].map(({ activity, startUs, endUs, low, high, task = '', ...bar }) => ({
      ...row(rowLabels[bar.row], ACTIVITY_LABELS[activity], startUs, endUs),
      task,
      cores: aggregation !== undefined && task !== '' ? '' : Number((high - low).toPrecision(5)),
    })),
    ...strips.map((strip) => row(rowLabels[strip.row], ACTIVITY_LABELS[strip.activity], strip.startUs, strip.endUs)),
    ...crosses.map(({ timeUs, task = '', ...cross }) => {
      return { ...row(rowLabels[cross.row], layers.SYMBOL_STYLES.forsaken.label, timeUs, timeUs), task };
    }),
    ...incidents.map(({ worker, phase, timeUs }) => {
      return row(run.timeline.workerNames[worker], layers.SYMBOL_STYLES[phase].label, timeUs, timeUs);
    }),
  ];
}

function draw(run: PlottedRun, time: TimeAxis, plotPx: number): Drawn {
  // A fault may begin before the first task is submitted, or end after the last has ended.
  const reach = { startUs: time.startUs <= run.startUs ? 0 : time.startUs, endUs: time.endUs };
  const incidents = run.timeline.incidents.kept.filter(({ timeUs }) => overlaps(reach, timeUs, timeUs));
  const picture = timelinePicture(run.timeline, time, plotPx);
  const markUs = ((time.endUs - time.startUs) * PIXELS.mark) / plotPx;
  const apart = distinct(incidents, ({ timeUs, worker }) => [timeUs / markUs, picture.rowOf(worker) ?? -1]);
  const isThinned = incidents.length > MOST_MARKS_UNTHINNED && apart.length < incidents.length;
  return { run, picture, isThinned, incidents: isThinned ? apart : incidents };
}

/** Attempts by worker over time, coloured by how they ended. A mark of one task has its name as `datum.task`. */
export function timelineFigure(runs: readonly PlottedRun[], time: TimeAxis, frame: Frame): Figure {
  const layout = layoutPanels(frame, runs.length);
  const drawn = runs.map((run) => draw(run, time, layout.plotPx));
  const pictures = drawn.map(({ picture }) => picture);
  const heightPx = Math.max(...pictures.map(chartHeight));
  const rowCores = Math.max(...pictures.map(({ peakCores }) => peakCores));
  const hasStrips = pictures.some(({ strips }) => strips.length > 0);

  const marks = pictures.flatMap(({ bars, sums, strips }) => [...bars, ...sums, ...strips]);
  const activities = [...new Set(marks.map(({ activity }) => activity))].sort((a, b) => a - b);
  const domain = activities.map((activity) => ACTIVITY_LABELS[activity]);
  const range = activities.map((activity) => ACTIVITY_COLOURS[activity]);
  const fillLegend = { ...legendFor(layout, domain), symbolType: 'square', symbolStrokeWidth: 0 };
  const fill = { field: 'activity', type: 'nominal', scale: { domain, range }, legend: fillLegend };

  const kinds = drawn.flatMap(({ picture, incidents }) => [
    ...(picture.crosses.length > 0 ? (['forsaken'] as const) : []),
    ...incidents.map(({ phase }) => phase),
  ]);
  const styles = [...new Set(kinds)].map((kind) => layers.SYMBOL_STYLES[kind]);
  const symbols = { domain: styles.map(({ label }) => label), range: styles.map(({ shape }) => shape) };
  const shapeLegend = { ...legendFor(layout, symbols.domain), symbolSize: 50 };
  const shape = { field: 'symbol', type: 'nominal', scale: symbols, legend: shapeLegend };

  const panels = drawn.map((one) => {
    const { run, picture, incidents } = one;
    const rowCount = Math.max(1, picture.rowLabels.length);
    const geometry = { time, plotPx: layout.plotPx, rowPx: heightPx / rowCount, rowCores, hasStrips };
    const { stillFromUs = Infinity } = run;
    const layer = [
      layers.rowLineLayer(geometry.rowPx >= PIXELS.thinnestRuledRow ? rowCount : 1, geometry),
      stillFromUs < time.endUs && layers.stillnessLayer(stillFromUs, rowCount, geometry),
      picture.sums.length > 0 && layers.sumLayer(picture, geometry, fill),
      picture.strips.length > 0 && layers.stripLayer(picture, geometry, fill),
      picture.bars.length > 0 && layers.attemptLayer(picture, geometry, fill),
      ...(styles.length > 0 ? layers.symbolLayers(picture, incidents, geometry, shape) : []),
      layers.axisLayer(),
    ].filter(Boolean);
    const scale = { domain: [0, rowCount], reverse: true, nice: false };
    const y = {
      field: 'height',
      type: 'quantitative',
      scale,
      axis: rowAxis(layout, 'Worker', picture.rowLabels, heightPx),
    };
    const view = { encoding: { x: timeEncoding(time, layout.plotPx), y }, layer };
    return { run: run.label, heightPx, view, rows: rowsOf(one), notes: notesOn(one, rowCores) };
  });
  const figure = composeFigure('timeline', 'Attempts by worker', layout, panels);
  return { ...figure, spec: { ...figure.spec, resolve: { scale: { shape: 'shared' } } } };
}
