import { escapeControls } from '../../input/quote.js';
import {
  composeFigure,
  type Figure,
  type Frame,
  layoutPanels,
  leftAxis,
  legendFor,
  type PanelLayout,
  rowAxis,
} from './figure.js';
import type { PlottedRun } from './run-plotter.js';
import { shortened } from './text-width.js';
import { FONT_PX } from './theme.js';
import { overlaps, type TimeAxis, type TimeWindow, timeEncoding } from './time-axis.js';
import { attemptLayers, type Look, stripLayer, sumLayer, sumTipLayer } from './timeline-bars.js';
import { type GroupOf, TimelineColours } from './timeline-colours.js';
import { gaugeForLanes, gaugeLayers } from './timeline-gauge.js';
import { type Geometry, heightOf } from './timeline-geometry.js';
import * as layers from './timeline-layers.js';
import type { TimelinePicture } from './timeline-picture.js';
import { type Drawn, notesOn, rowsOf } from './timeline-text.js';
import { distinct, type PictureOptions, timelinePicture } from './timeline-window.js';

const MOST_MARKS_UNTHINNED = 100;
const MOST_WAITS_DRAWN = 20;
/** Single attempts that never fill this much of a worker would be too thin to see on its scale. */
const LEAST_SHARE_OF_WORKER = 0.25;
const PIXELS = {
  core: 12,
  strip: 8,
  lane: 16,
  mark: 24,
  lowestRow: 22,
  lowestChart: 140,
  highestChart: 400,
  thinnestRuledRow: 8,
};

/** A run, with what is known of its tasks beyond their attempts. */
export interface TimelineRun extends PlottedRun {
  /** To colour by, in place of how each attempt ended. */
  readonly groupOf?: GroupOf | undefined;
  /** For a task's tooltip. */
  describe?(task: string): string | undefined;
  queuedDuring?(task: string): TimeWindow | undefined;
}

function draw(run: PlottedRun, time: TimeAxis, plotPx: number, options: PictureOptions): Drawn {
  // A fault may begin before the first task is submitted, or end after the last has ended.
  const reach = { startUs: time.startUs <= run.startUs ? 0 : time.startUs, endUs: time.endUs };
  const incidents = run.timeline.incidents.kept.filter(({ timeUs }) => overlaps(reach, timeUs, timeUs));
  const picture = timelinePicture(run.timeline, time, plotPx, options);
  const markUs = ((time.endUs - time.startUs) * PIXELS.mark) / plotPx;
  const apart = distinct(incidents, ({ timeUs, worker, phase }) => [
    timeUs / markUs,
    picture.rowOf(worker) ?? -1,
    Number(phase === 'hit'),
  ]);
  const isThinned = incidents.length > MOST_MARKS_UNTHINNED && apart.length < incidents.length;
  return { run, picture, isThinned, incidents: isThinned ? apart : incidents, gauge: gaugeForLanes(run, picture) };
}

/** The most cores that each row shows, or that its workers have if that is more. Undefined if that is not known. */
function capacitiesOf({ rowCapacities, aggregation, sums, bars }: TimelinePicture): number[] | undefined {
  if (rowCapacities === undefined) {
    return undefined;
  }
  const cores = rowCapacities.map((capacity) => capacity || 1);
  for (const { row, high } of aggregation === undefined ? bars : sums) {
    // A mean has five digits, so a sum of means can pass a full row by a trace.
    cores[row] = Math.max(cores[row] ?? 1, Math.floor(high));
  }
  return cores;
}

/** A row is full when its workers are, unless its single attempts would then be too thin to see. */
function rowCoresOf(picture: TimelinePicture, all: readonly TimelinePicture[]): number[] {
  const alike = all.filter((other) => (other.aggregation === undefined) === (picture.aggregation === undefined));
  const areVisible = ({ bars, rowCapacities }: TimelinePicture): boolean =>
    bars.some(({ row, high }) => high >= LEAST_SHARE_OF_WORKER * (rowCapacities?.[row] ?? Infinity));
  const capacities = picture.aggregation !== undefined || alike.some(areVisible) ? capacitiesOf(picture) : undefined;
  const peak = Math.max(...alike.map(({ peakCores }) => peakCores));
  return capacities ?? picture.rowLabels.map(() => peak);
}

function chartHeight(
  { picture: { rowLabels, strips, aggregation }, gauge }: Drawn,
  rowCores: readonly number[],
): number {
  const cores = rowCores.reduce((most, each) => Math.max(most, each), 1);
  const extraPx = (strips.length > 0 ? PIXELS.strip : 0) + (gauge === undefined ? 0 : PIXELS.lane);
  const rowPx = Math.max(PIXELS.lowestRow, aggregation === undefined ? cores * PIXELS.core + 4 : 0) + extraPx;
  const lowest = aggregation === undefined ? PIXELS.lowestChart : 2 * PIXELS.lowestChart;
  const highest = PIXELS.highestChart + Math.min(rowLabels.length * extraPx, PIXELS.highestChart / 2);
  return Math.min(highest, Math.max(lowest, rowLabels.length * rowPx));
}

/** A machine that is one row has its cores on the axis. */
function verticalAxis(
  { rowLabels }: TimelinePicture,
  geometry: Geometry,
  layout: PanelLayout,
  heightPx: number,
): object {
  const [cores = 1] = geometry.rowCores;
  if (rowLabels.length !== 1 || cores < 4) {
    return rowAxis(layout, 'Worker', rowLabels, heightPx);
  }
  const [floor, ceiling] = [heightOf(geometry, 0, 0), heightOf(geometry, 0, cores)];
  return {
    ...leftAxis(layout, shortened(`Cores of ${escapeControls(rowLabels[0] ?? '')}`, heightPx, FONT_PX.label)),
    values: [0, 1, 2, 3, 4].map((quarter) => heightOf(geometry, 0, Math.round((quarter * cores) / 4))),
    labelExpr: `format(abs(${cores} * (${floor} - datum.value) / ${floor - ceiling}), ',d')`,
  };
}

function shapeEncoding(drawn: readonly Drawn[], layout: PanelLayout): object | undefined {
  const kinds = drawn.flatMap(({ picture, incidents }) => [
    ...(picture.crosses.length > 0 ? (['forsaken'] as const) : []),
    ...incidents.map(({ phase }) => phase),
  ]);
  const styles = [...new Set(kinds)].map((kind) => layers.SYMBOL_STYLES[kind]);
  const scale = { domain: styles.map(({ label }) => label), range: styles.map(({ shape }) => shape) };
  const legend = { ...legendFor(layout, scale.domain), symbolSize: 50 };
  return styles.length === 0 ? undefined : { field: 'symbol', type: 'nominal', scale, legend };
}

function layersOf(one: Drawn, geometry: Geometry, look: Look, shape: object | undefined, frame: Frame): object[] {
  const { picture, incidents, gauge } = one;
  const run: TimelineRun = one.run;
  const rowCount = Math.max(1, picture.rowLabels.length);
  const { stillFromUs = Infinity } = run;
  const queued = [...(look.highlighted.size <= MOST_WAITS_DRAWN ? look.highlighted : [])].flatMap((task) => {
    const during = run.queuedDuring?.(task);
    return during === undefined ? [] : { ...during, task };
  });
  const hasSums = picture.sums.length > 0;
  return [
    layers.rowLineLayer(geometry.rowPx >= PIXELS.thinnestRuledRow ? rowCount : 1, geometry),
    stillFromUs < geometry.time.endUs ? layers.stillnessLayer(stillFromUs, rowCount, geometry) : [],
    hasSums ? sumLayer(picture, geometry, look) : [],
    hasSums && frame.hasTooltips ? sumTipLayer(picture, geometry, look) : [],
    gauge === undefined ? [] : gaugeLayers(gauge, run, picture, geometry),
    picture.strips.length > 0 ? stripLayer(picture, geometry, look) : [],
    picture.bars.length > 0 ? attemptLayers(picture, geometry, look) : [],
    queued.length > 0 ? layers.queuedLayers(queued, picture, geometry) : [],
    shape === undefined ? [] : layers.symbolLayers(picture, incidents, geometry, shape),
    layers.axisLayer(),
  ].flat();
}

/** Attempts by worker over time. A mark of one task has its name as `datum.task`. */
export function timelineFigure(
  runs: readonly TimelineRun[],
  time: TimeAxis,
  frame: Frame,
  highlighted: ReadonlySet<string> = new Set(),
): Figure {
  const layout = layoutPanels(frame, runs.length);
  const colours = new TimelineColours(
    runs.flatMap(({ timeline: { attempts }, groupOf }) => (groupOf === undefined ? [] : { attempts, groupOf })),
    time,
  );
  const drawAll = (binUs?: number): Drawn[] =>
    runs.map((run) => {
      const of = (task: string): number => colours.positionOf(run.groupOf?.(task));
      const groups = run.groupOf && { count: colours.groups.length, of };
      return draw(run, time, layout.plotPx, { groups, highlighted, binUs });
    });
  const tried = drawAll();
  const binsUs = new Set(tried.flatMap(({ picture }) => picture.aggregation?.binUs ?? []));
  const drawn = binsUs.size > 1 ? drawAll(commonMultiple([...binsUs])) : tried;
  const pictures = drawn.map(({ picture }) => picture);
  const rowCores = pictures.map((picture) => rowCoresOf(picture, pictures));
  const heightPx = Math.max(...drawn.map((one, index) => chartHeight(one, rowCores[index] ?? [])));

  const shades = colours.legendOf(
    pictures.flatMap(({ bars, sums, strips }, index) =>
      [...bars, ...sums, ...strips].map((mark) => colours.shadeOf(mark, runs[index]?.groupOf)),
    ),
  );
  const scale = { domain: shades.map(({ label }) => label), range: shades.map(({ colour }) => colour) };
  const legend = { ...legendFor(layout, scale.domain), symbolType: 'square', symbolStrokeWidth: 0, symbolOpacity: 1 };
  const fill = { field: 'shade', type: 'nominal', scale, legend };
  const shape = shapeEncoding(drawn, layout);

  const panels = drawn.map((one, index) => {
    const run: TimelineRun = one.run;
    const rowCount = Math.max(1, one.picture.rowLabels.length);
    const geometry: Geometry = {
      time,
      plotPx: layout.plotPx,
      rowPx: heightPx / rowCount,
      rowCores: rowCores[index] ?? [],
      hasStrips: pictures.some(({ strips }) => strips.length > 0),
      hasLanes: drawn.some(({ gauge }) => gauge !== undefined),
    };
    const look: Look = {
      fill,
      highlighted,
      shadeOf: (mark) => colours.shadeOf(mark, run.groupOf),
      describe: (task) => run.describe?.(task),
    };
    const y = {
      field: 'height',
      type: 'quantitative',
      scale: { domain: [0, rowCount], reverse: true, nice: false },
      axis: verticalAxis(one.picture, geometry, layout, heightPx),
    };
    const view = {
      encoding: { x: timeEncoding(time, layout.plotPx), y },
      layer: layersOf(one, geometry, look, shape, frame),
    };
    return { run: run.label, heightPx, view, rows: rowsOf(one, look), notes: notesOn(one, geometry.rowCores) };
  });
  const figure = composeFigure('timeline', 'Attempts by worker', layout, panels);
  return { ...figure, spec: { ...figure.spec, resolve: { scale: { shape: 'shared' } } } };
}

/** Of round widths. Twice the widest is a power of ten, if the widest itself will not do. */
function commonMultiple(widthsUs: readonly number[]): number {
  const widestUs = Math.max(...widthsUs);
  return widthsUs.every((widthUs) => widestUs % widthUs === 0) ? widestUs : 2 * widestUs;
}
