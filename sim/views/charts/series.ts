import { TimeBins } from '../../run/output/time-bins.js';
import { clampTo, type TimeWindow } from './time-axis.js';

/** How finely a report follows a level, and how many bins of that it keeps for zooming. */
export const ZOOMABLE_BINS = { fine: 20_000, kept: 5000 } as const;

const DIGITS = 5;
const ROUND_DIGITS: readonly number[] = [1, 2, 5];

/** A level's means over bins of time. The bins are equally wide but for the last, which ends at `endUs`. */
export interface Series extends TimeWindow {
  readonly binUs: number;
  readonly values: readonly number[];
}

export interface NamedSeries {
  readonly name: string;
  readonly series: Series;
}

export interface Step extends TimeWindow {
  readonly value: number;
}

export function seriesOf<Bin extends TimeWindow>(bins: readonly Bin[], meanOf: (bin: Bin) => number): Series {
  const { startUs = 0, endUs: firstEndUs = 0 } = bins[0] ?? {};
  const values = bins.map((bin) => Number(meanOf(bin).toPrecision(DIGITS)));
  return { startUs, endUs: bins.at(-1)?.endUs ?? 0, binUs: firstEndUs - startUs, values };
}

/** The sum of some levels, each of which holds for a time. */
export function seriesOfSteps(steps: Iterable<Step>, window: TimeWindow): Series {
  const bins = new TimeBins(1, ZOOMABLE_BINS.fine);
  bins.begin(window.startUs);
  for (const { startUs, endUs, value } of steps) {
    bins.change(0, clampTo(window, startUs), value);
    bins.change(0, clampTo(window, endUs), -value);
  }
  // Sums that should cancel leave a trace of rounding.
  return seriesOf(bins.cut(window.endUs, ZOOMABLE_BINS.kept), ({ means: [mean = 0] }) => (mean < 1e-6 ? 0 : mean));
}

/** How many bins make a step of a round width, so that series with different bins tend to get the same steps. */
function groupSize({ binUs }: Series, { startUs, endUs }: TimeWindow, maxSteps: number): number {
  const leastUs = (endUs - startUs) / maxSteps;
  if (binUs === 0 || binUs >= leastUs) {
    return 1;
  }
  for (let decadeUs = 1; decadeUs < Number.MAX_SAFE_INTEGER; decadeUs *= 10) {
    const digit = ROUND_DIGITS.find((one) => one * decadeUs >= leastUs && (one * decadeUs) % binUs === 0);
    if (digit !== undefined) {
      return (digit * decadeUs) / binUs;
    }
  }
  // Only a series of one bin has a width that is not round.
  return 1;
}

/** The width of the steps that `stepsIn` gives. */
export function stepWidthUs(series: Series, window: TimeWindow, maxSteps: number): number {
  return Math.min(series.binUs * groupSize(series, window, maxSteps), series.endUs - series.startUs);
}

/** The part of a series within a window, as about `maxSteps` means or fewer. */
export function stepsIn(series: Series, window: TimeWindow, maxSteps: number): Step[] {
  const { values, binUs } = series;
  const size = groupSize(series, window, maxSteps);
  const edgeUs = (bin: number): number => (bin < values.length ? series.startUs + bin * binUs : series.endUs);
  // A sliver at the end would show a wild rate, so it joins the step before it.
  const count = Math.max(1, Math.round(values.length / size));
  const steps: Step[] = [];
  for (let step = 0; step < count; step++) {
    const first = step * size;
    const end = step === count - 1 ? values.length : first + size;
    const [startUs, endUs] = [clampTo(window, edgeUs(first)), clampTo(window, edgeUs(end))];
    let area = 0;
    for (let bin = first; bin < end; bin++) {
      area += (values[bin] as number) * (edgeUs(bin + 1) - edgeUs(bin));
    }
    if (endUs > startUs) {
      steps.push({ startUs, endUs, value: Number((area / (edgeUs(end) - edgeUs(first))).toPrecision(DIGITS)) });
    }
  }
  return steps;
}
