import { commonWidthUs, type Step, stepsOfWidth } from './series.js';
import { overlaps, type TimeWindow } from './time-axis.js';
import { TimelineAggregate } from './timeline-aggregate.js';
import { Activity, type Attempt, Ending, type Level, type TimelineData, type TimelineSums } from './timeline-data.js';
import { barsOf, detailedPicture } from './timeline-detail.js';
import { type Bar, type Cross, joinStrips, type TimelinePicture } from './timeline-picture.js';

/** With more attempts than this in view, a timeline shows their sums. */
const MAX_ATTEMPTS_DRAWN = 2000;

const PIXELS_PER_BIN = 4;
/** An activity that never fills more of its row than this would show only in the legend. */
const FAINTEST_SHARE = 0.001;

/** What a picture must respect beside its window. */
export interface PictureOptions {
  /** Sums go by these, if the data has every attempt. */
  readonly groups?: { readonly count: number; of(task: string): number } | undefined;
  /** They are drawn over sums, as the featured tasks are. */
  readonly highlighted?: ReadonlySet<string> | undefined;
  /** So that all the runs of a figure get the same bins. */
  readonly binUs?: number | undefined;
}

function sumWithin(
  data: TimelineData,
  shown: readonly Attempt[],
  window: TimeWindow,
  maxBins: number,
  { groups }: PictureOptions,
): TimelineSums {
  const aggregate = new TimelineAggregate(data.workerNames.length, groups?.count);
  aggregate.begin(window.startUs, window.endUs);
  for (const attempt of shown) {
    aggregate.addAttempt(attempt, groups?.of(attempt.task));
  }
  for (const transfer of data.transfers) {
    aggregate.addTransfer(transfer);
  }
  return aggregate.sums(window.endUs, maxBins);
}

/** The levels come in the order of their stacks. */
function stack(levels: readonly (Omit<Level, 'series'> & { steps: Step[] })[]): Bar[][] {
  let floors: number[] = [];
  return levels.map(({ row, activity, group, steps }, position) => {
    floors = levels[position - 1]?.row === row ? floors : [];
    return steps.map(({ startUs, endUs, value }, bin) => {
      const low = floors[bin] ?? 0;
      floors[bin] = low + value;
      return { activity, group, row, startUs, endUs, low, high: low + value };
    });
  });
}

/** Of marks that would fall on the same pixels, one is enough. */
export function distinct<Mark>(marks: readonly Mark[], placeOf: (mark: Mark) => number[]): Mark[] {
  return [...new Map(marks.map((mark) => [placeOf(mark).map(Math.round).join(), mark])).values()];
}

function capacitiesOf({ workerCores }: TimelineData, rowWorkers: number, rowCount: number): number[] | undefined {
  const ofRow = (row: number): readonly number[] => workerCores?.slice(row * rowWorkers, (row + 1) * rowWorkers) ?? [];
  return workerCores && Array.from({ length: rowCount }, (_, row) => ofRow(row).reduce((sum, cores) => sum + cores, 0));
}

function summedPicture(
  data: TimelineData,
  shown: readonly Attempt[],
  window: TimeWindow,
  plotPx: number,
  options: PictureOptions,
): TimelinePicture {
  const maxBins = plotPx / PIXELS_PER_BIN;
  const pixelUs = (window.endUs - window.startUs) / plotPx;
  const { rowWorkers, levels, forsaken } = data.sums ?? sumWithin(data, shown, window, maxBins, options);
  const binUs =
    options.binUs ??
    commonWidthUs(
      [...levels, ...forsaken].map(({ series }) => series),
      window,
      maxBins,
    );
  const rowOf = (worker: number): number => Math.floor(worker / rowWorkers);
  const stepped = levels.map(({ series, ...level }) => ({ ...level, steps: stepsOfWidth(series, window, binUs) }));
  const stacks = stack(stepped.filter(({ activity }) => activity < Activity.Transfer));
  const peakCores = stacks.flat().reduce((most, { high }) => Math.max(most, high), 0) || 1;
  const strips = stepped
    .filter(({ activity }) => activity >= Activity.Transfer)
    .flatMap(({ row, activity, steps }) =>
      steps.filter(({ value }) => value > 0).map((step) => ({ ...step, row, activity, transfers: [] })),
    );

  const featured = new Set(data.featured);
  const own = shown.filter(({ task }) => featured.has(task) || options.highlighted?.has(task));
  const rowLabels = data.workerNames.filter((_, worker) => worker % rowWorkers === 0);
  const rowCapacities = capacitiesOf(data, rowWorkers, rowLabels.length);
  const ownBars = own.flatMap((attempt) => {
    const row = rowOf(attempt.worker);
    const cores = rowCapacities?.[row] || peakCores;
    return barsOf(attempt, row, { low: 0.3 * cores, high: 0.7 * cores }, pixelUs);
  });
  const crosses: Cross[] = [
    ...forsaken.flatMap(({ row, series }) =>
      stepsOfWidth(series, window, binUs).flatMap(({ startUs, endUs, value }) =>
        value > 0 ? [{ timeUs: (startUs + endUs) / 2, row }] : [],
      ),
    ),
    ...own
      .filter(({ ending }) => ending === Ending.Forsaken)
      .map(({ task, worker, endUs }) => ({ timeUs: endUs, row: rowOf(worker), task, isFeatured: featured.has(task) })),
  ];
  return {
    rowLabels,
    rowCapacities,
    rowOf,
    peakCores,
    bars: distinct(ownBars, ({ row, startUs, endUs }) => [row, startUs / pixelUs, endUs / pixelUs]).map((bar) => ({
      ...bar,
      isFeatured: featured.has(bar.task ?? ''),
    })),
    sums: stacks.filter((bars) => bars.some(({ low, high }) => high - low > FAINTEST_SHARE * peakCores)).flat(),
    crosses: distinct(crosses, ({ row, timeUs }) => [row, timeUs / pixelUs / PIXELS_PER_BIN]),
    strips: joinStrips(strips, 0),
    aggregation: { binUs, rowWorkers },
  };
}

/** Single attempts, if the data has them and few enough are in view; or else their sums. */
export function timelinePicture(
  data: TimelineData,
  window: TimeWindow,
  plotPx: number,
  options: PictureOptions = {},
): TimelinePicture {
  const shown = data.attempts.filter(({ sentUs, endUs }) => overlaps(window, sentUs, endUs));
  if (data.sums === undefined && shown.length <= MAX_ATTEMPTS_DRAWN) {
    return detailedPicture(data, shown, window, (window.endUs - window.startUs) / plotPx);
  }
  return summedPicture(data, shown, window, plotPx, options);
}
