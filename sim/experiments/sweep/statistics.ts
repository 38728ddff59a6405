import tQuantile from '@stdlib/stats-base-dists-t-quantile';

/** How many standard errors a 95% interval reaches to each side, by Student's t. */
export function studentQuantile(degrees: number): number {
  return tQuantile(0.975, degrees);
}

/** A mean with its 95% interval. One value gives no spread and no interval. */
export interface Estimate {
  readonly n: number;
  readonly mean: number;
  readonly low: number | null;
  readonly high: number | null;
  readonly sd: number | null;
  readonly min: number;
  readonly max: number;
}

/** Takes values one at a time, by Welford's method. */
export class Sample {
  private n: number = 0;
  private mean: number = 0;
  private squares: number = 0;
  private min: number = Infinity;
  private max: number = -Infinity;

  add(value: number): void {
    const offset = value - this.mean;
    this.n += 1;
    this.mean += offset / this.n;
    this.squares += offset * (value - this.mean);
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
  }

  /** Null if there are no values. */
  estimate(): Estimate | null {
    const { n, mean, min, max } = this;
    if (n < 2) {
      return n === 0 ? null : { n, mean, low: null, high: null, sd: null, min, max };
    }
    const sd = Math.sqrt(this.squares / (n - 1));
    const reach = (studentQuantile(n - 1) * sd) / Math.sqrt(n);
    return { n, mean, low: mean - reach, high: mean + reach, sd, min, max };
  }
}
