import { getOrCreate } from '../../../src/support/maps.js';

const CONFIDENCE = 0.95;
const NORMAL_QUANTILE = 1.959963984540054;
/** From here up, the first terms of the expansion about the normal quantile are right to nine digits. */
const MANY_DEGREES = 2000;
const BISECTIONS = 60;

const quantiles: Map<number, number> = new Map();

/** P(|T| < t) for whole degrees of freedom, with t = sqrt(degrees) tan(angle). It is a finite series in the cosine. */
function centralShare(angle: number, degrees: number): number {
  const cosine = Math.cos(angle);
  const isOdd = degrees % 2 === 1;
  let sum = 0;
  let term = isOdd ? cosine : 1;
  for (let power = isOdd ? 1 : 0; power <= degrees - 2; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? ((angle + Math.sin(angle) * sum) * 2) / Math.PI : Math.sin(angle) * sum;
}

function solveQuantile(degrees: number): number {
  if (degrees >= MANY_DEGREES) {
    const z = NORMAL_QUANTILE;
    const square = z * z;
    return z + (z * (square + 1)) / (4 * degrees) + (z * ((5 * square + 16) * square + 3)) / (96 * degrees * degrees);
  }
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    [low, high] = centralShare(middle, degrees) < CONFIDENCE ? [middle, high] : [low, middle];
  }
  return (Math.sqrt(degrees) * Math.sin(low)) / Math.cos(low);
}

/** How many standard errors a 95% interval reaches to each side, by Student's t. */
export function studentQuantile(degrees: number): number {
  return getOrCreate(quantiles, degrees, () => solveQuantile(degrees));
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
