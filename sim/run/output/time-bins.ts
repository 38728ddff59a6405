import { NONE } from '../../../src/protocol/ids.js';

const DEFAULT_FINE_BINS = 2000;
const WIDENING = 10;
/** How many fine bins may make one bin of the result. Each gives a round width. */
const GROUP_SIZES: readonly number[] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];

export interface Bin {
  readonly startUs: number;
  readonly endUs: number;
  /** For each series, the sum of its changes in this bin. */
  readonly changes: readonly number[];
  /** For each series, its level averaged over the bin's time. */
  readonly means: readonly number[];
}

/**
 * Follows the levels of several series over a run of unknown length, in fixed memory: when time outgrows the bins,
 * they become ten times as wide. Changes may come in any order, but none before the first.
 */
export class TimeBins {
  private originUs: number = NONE;
  private widthUs: number = 1;
  private changes: Float64Array;
  /** Each change times its distance from its bin's start. With `changes`, this gives exact means. */
  private moments: Float64Array;

  constructor(
    private readonly seriesCount: number,
    private readonly fineBins: number = DEFAULT_FINE_BINS,
  ) {
    this.changes = new Float64Array(fineBins * seriesCount);
    this.moments = new Float64Array(fineBins * seriesCount);
  }

  get startUs(): number {
    return Math.max(0, this.originUs);
  }

  /** Fixes the start of the first bin, unless an earlier call or change has. */
  begin(timeUs: number): void {
    if (this.originUs === NONE) {
      this.originUs = timeUs;
    }
  }

  change(series: number, timeUs: number, amount: number): void {
    this.begin(timeUs);
    const offsetUs = timeUs - this.originUs;
    this.widenToHold(offsetUs);
    const bin = Math.floor(offsetUs / this.widthUs);
    const cell = bin * this.seriesCount + series;
    (this.changes[cell] as number) += amount;
    (this.moments[cell] as number) += amount * (offsetUs - bin * this.widthUs);
  }

  /**
   * At most `maxBins` bins up to `endUs`, which no change may follow. They are equally wide but for the last, which
   * is between a half and one and a half times as wide, since a sliver would show a wild rate.
   */
  cut(endUs: number, maxBins: number): Bin[] {
    if (this.originUs === NONE) {
      return [];
    }
    const spanUs = endUs - this.originUs;
    this.widenToHold(spanUs);
    const groupSize = GROUP_SIZES.find((size) => spanUs / (size * this.widthUs) <= maxBins) ?? this.fineBins;
    const count = Math.max(1, Math.round(spanUs / (groupSize * this.widthUs)));
    const levels = new Array<number>(this.seriesCount).fill(0);
    return Array.from({ length: count }, (_, index) => {
      const first = index * groupSize;
      if (index === count - 1) {
        return this.gather(first, this.fineBins, spanUs - first * this.widthUs, levels);
      }
      return this.gather(first, first + groupSize, groupSize * this.widthUs, levels);
    });
  }

  /** Makes one bin of the fine bins from `first` up to `end`, and moves `levels` on to its end. */
  private gather(first: number, end: number, lengthUs: number, levels: number[]): Bin {
    const changes: number[] = [];
    const means: number[] = [];
    for (const [series, levelBefore] of levels.entries()) {
      let total = 0;
      let area = levelBefore * lengthUs;
      for (let bin = first; bin < end; bin++) {
        const cell = bin * this.seriesCount + series;
        const change = this.changes[cell] as number;
        total += change;
        area += change * (lengthUs - (bin - first) * this.widthUs) - (this.moments[cell] as number);
      }
      levels[series] = levelBefore + total;
      changes.push(total);
      means.push(lengthUs === 0 ? 0 : Math.max(0, area / lengthUs));
    }
    const startUs = this.originUs + first * this.widthUs;
    return { startUs, endUs: startUs + lengthUs, changes, means };
  }

  private widenToHold(offsetUs: number): void {
    while (offsetUs >= this.widthUs * this.fineBins) {
      this.widen();
    }
  }

  private widen(): void {
    const changes = new Float64Array(this.changes.length);
    const moments = new Float64Array(this.moments.length);
    for (let bin = 0; bin < this.fineBins; bin++) {
      const shiftUs = (bin % WIDENING) * this.widthUs;
      for (let series = 0; series < this.seriesCount; series++) {
        const from = bin * this.seriesCount + series;
        const to = Math.floor(bin / WIDENING) * this.seriesCount + series;
        const change = this.changes[from] as number;
        (changes[to] as number) += change;
        (moments[to] as number) += (this.moments[from] as number) + change * shiftUs;
      }
    }
    this.changes = changes;
    this.moments = moments;
    this.widthUs *= WIDENING;
  }
}
