import { TimeBins } from '../../run/output/time-bins.js';
import { clampTo, type TimeWindow } from './time-axis.js';

/** How finely a level is followed, and how many bins of that are kept. */
export interface Resolution {
  readonly fine: number;
  readonly kept: number;
}

export const USUAL_BINS: Resolution = { fine: 20_000, kept: 5000 };
/** Enough to zoom from a year to a day, or from an hour's loop to the seconds that began it. */
export const ZOOMABLE_BINS: Resolution = { fine: 100_000, kept: 30_000 };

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
export function seriesOfSteps(
  steps: Iterable<Step>,
  window: TimeWindow,
  { fine, kept }: Resolution = USUAL_BINS,
): Series {
  const bins = new TimeBins(1, fine);
  bins.begin(window.startUs);
  for (const { startUs, endUs, value } of steps) {
    bins.change(0, clampTo(window, startUs), value);
    bins.change(0, clampTo(window, endUs), -value);
  }
  // Sums that should cancel leave a trace of rounding.
  return seriesOf(bins.cut(window.endUs, kept), ({ means: [mean = 0] }) => (mean < 1e-6 ? 0 : mean));
}

/** The narrowest round width that gives about `maxSteps` steps or fewer, and that each series can make of whole bins. */
export function commonWidthUs(all: readonly Series[], { startUs, endUs }: TimeWindow, maxSteps: number): number {
  const leastUs = (endUs - startUs) / maxSteps;
  // Only a series of one bin has a width that is not round.
  const binsUs = all.filter(({ values }) => values.length > 1).map(({ binUs }) => binUs);
  for (let decadeUs = 1; decadeUs < Number.MAX_SAFE_INTEGER; decadeUs *= 10) {
    const widthUs = ROUND_DIGITS.map((digit) => digit * decadeUs).find(
      (candidateUs) => candidateUs >= leastUs && binsUs.every((binUs) => candidateUs % binUs === 0),
    );
    if (widthUs !== undefined) {
      return widthUs;
    }
  }
  return endUs - startUs;
}

/** The same series in bins of this width, of which it fills the last with the level `after`. */
export function paddedTo(series: Series, widthUs: number, after: number): Series {
  const { startUs, binUs } = series;
  const lengthUs = series.endUs - startUs;
  const areas = new Array<number>(Math.ceil(lengthUs / widthUs)).fill(0);
  const add = (fromUs: number, toUs: number, value: number): void => {
    for (let bin = Math.floor(fromUs / widthUs); bin * widthUs < toUs; bin++) {
      (areas[bin] as number) += value * (Math.min(toUs, (bin + 1) * widthUs) - Math.max(fromUs, bin * widthUs));
    }
  };
  for (const [bin, value] of series.values.entries()) {
    add(bin * binUs, bin === series.values.length - 1 ? lengthUs : (bin + 1) * binUs, value);
  }
  add(lengthUs, areas.length * widthUs, after);
  return {
    startUs,
    endUs: startUs + areas.length * widthUs,
    binUs: widthUs,
    values: areas.map((area) => area / widthUs),
  };
}

/** The part of a series within a window, as means over steps of a width that `commonWidthUs` gave. */
export function stepsOfWidth(series: Series, window: TimeWindow, widthUs: number): Step[] {
  const { values, binUs } = series;
  const size = values.length > 1 ? Math.max(1, Math.round(widthUs / binUs)) : 1;
  const edgeUs = (bin: number): number => (bin < values.length ? series.startUs + bin * binUs : series.endUs);
  // A sliver at the end would show a wild rate, so it joins the step before it.
  const count = Math.max(1, Math.round(values.length / size));
  const steps: Step[] = [];
  for (let step = 0; step < count; step++) {
    const first = step * size;
    const end = step === count - 1 ? values.length : first + size;
    const [startUs, endUs] = [clampTo(window, edgeUs(first)), clampTo(window, edgeUs(end))];
    if (endUs > startUs) {
      let area = 0;
      for (let bin = first; bin < end; bin++) {
        area += (values[bin] as number) * (edgeUs(bin + 1) - edgeUs(bin));
      }
      steps.push({ startUs, endUs, value: Number((area / (edgeUs(end) - edgeUs(first))).toPrecision(DIGITS)) });
    }
  }
  return steps;
}

/** The part of a series within a window, as about `maxSteps` means or fewer. */
export function stepsIn(series: Series, window: TimeWindow, maxSteps: number): Step[] {
  return stepsOfWidth(series, window, commonWidthUs([series], window, maxSteps));
}
