import { figureOf, type RunRow } from '../sweep/row.js';
import { type Estimate, Sample } from '../sweep/statistics.js';

export function estimateOf(figures: Iterable<number | null>): Estimate | null {
  const sample = new Sample();
  for (const figure of figures) {
    if (figure !== null) {
      sample.add(figure);
    }
  }
  return sample.estimate();
}

/** The runs of one value, in the order of their seeds. */
export class PointRuns {
  /** `price` is for an hour of any worker, and replaces those of the groups. */
  constructor(
    readonly rows: readonly RunRow[],
    readonly metrics: readonly string[],
    private readonly price: number | undefined,
  ) {}

  /** Null if the run gave none. */
  figure(row: RunRow, metric: string): number | null {
    if (metric === 'cost' && this.price !== undefined) {
      const hours = this.figure(row, 'workerHours');
      return hours === null ? null : hours * this.price;
    }
    return figureOf(this, row, metric);
  }

  figures(metric: string): (number | null)[] {
    return this.rows.map((row) => this.figure(row, metric));
  }

  estimate(metric: string): Estimate | null {
    return estimateOf(this.figures(metric));
  }
}
