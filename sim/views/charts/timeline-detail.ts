import { NONE } from '../../../src/protocol/ids.js';
import { append } from '../../../src/support/maps.js';
import { type CoreRange, packCores } from './core-packing.js';
import { overlaps, type TimeWindow } from './time-axis.js';
import { Activity, type Attempt, activityOf, Ending, type TimelineData, waitEndUs } from './timeline-data.js';
import { type Bar, type Cross, joinStrips, type TimelinePicture } from './timeline-picture.js';

/** A wait narrower than this part of a pixel would not show, and so is not worth a mark. */
const NARROWEST_WAIT_PIXELS = 0.1;

export function barsOf(attempt: Attempt, row: number, range: CoreRange, pixelUs: number): Bar[] {
  const { task, sentUs, endUs } = attempt;
  const bars: Bar[] = [];
  const startUs = waitEndUs(attempt);
  if (startUs - sentUs > pixelUs * NARROWEST_WAIT_PIXELS) {
    bars.push({ activity: Activity.Waiting, row, startUs: sentUs, endUs: startUs, ...range, task });
  }
  if (attempt.startUs !== NONE || startUs < endUs) {
    bars.push({ activity: activityOf(attempt), row, startUs, endUs, ...range, task });
  }
  return bars;
}

/** Draws each of `shown`, in a row for each worker that had anything to do in the run. */
export function detailedPicture(
  data: TimelineData,
  shown: readonly Attempt[],
  window: TimeWindow,
  pixelUs: number,
): TimelinePicture {
  const involved = [...data.attempts, ...data.transfers, ...data.incidents.kept].map(({ worker }) => worker);
  const workers = [...new Set(involved)].filter((worker) => worker >= 0).sort((a, b) => a - b);
  const rows = new Map(workers.map((worker, row) => [worker, row]));
  const featured = new Set(data.featured);
  const byRow = new Map<number, Attempt[]>();
  for (const attempt of shown) {
    append(byRow, rows.get(attempt.worker) ?? 0, attempt);
  }
  const rowCapacities = data.workerCores && workers.map((worker) => data.workerCores?.[worker] ?? 0);
  const bars: Bar[] = [];
  const crosses: Cross[] = [];
  let peakCores = 1;
  for (const [row, attempts] of byRow) {
    for (const [attempt, ranges] of packCores(attempts, rowCapacities?.[row])) {
      const { task, ending, endUs } = attempt;
      const isFeatured = featured.has(task);
      const { low = 0, high = 1 } = ranges.at(-1) ?? {};
      peakCores = Math.max(peakCores, high);
      bars.push(
        ...ranges.flatMap((range) => barsOf(attempt, row, range, pixelUs)).map((bar) => ({ ...bar, isFeatured })),
      );
      if (ending === Ending.Forsaken && endUs <= window.endUs) {
        crosses.push({ timeUs: endUs, row, height: (low + high) / 2, task, isFeatured });
      }
    }
  }
  const strips = data.transfers
    .filter(({ startUs, endUs }) => overlaps(window, startUs, endUs))
    .map((transfer) => ({ ...transfer, row: rows.get(transfer.worker) ?? 0, transfers: [transfer] }));
  return {
    rowLabels: workers.map((worker) => data.workerNames[worker] ?? ''),
    rowOf: (worker): number | undefined => rows.get(worker),
    peakCores,
    rowCapacities,
    bars,
    sums: [],
    crosses,
    strips: joinStrips(strips, pixelUs),
    aggregation: undefined,
  };
}
