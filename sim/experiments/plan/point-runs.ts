import { figureOf, type RunRow } from '../sweep/row.js';
import { type Estimate, Sample } from '../sweep/statistics.js';
import { groupFigureOf, splitGroupMetric } from './group.js';

export function estimateOf(figures: Iterable<number | null>): Estimate | null {
  const sample = new Sample();
  for (const figure of figures) {
    if (figure !== null) {
      sample.add(figure);
    }
  }
  return sample.estimate();
}

/** What a point's cost is made of, beside its groups' prices. */
export interface Tariff {
  /** Replaces the groups' prices. */
  readonly perWorkerHour?: number | undefined;
  readonly perKwh?: number | undefined;
  /** An option's own price, which counts once in each run. */
  readonly upFront?: number;
}

/** The runs of one value, in the order of their seeds. */
export class PointRuns {
  constructor(
    readonly rows: readonly RunRow[],
    readonly metrics: readonly string[],
    readonly tariff: Tariff,
  ) {}

  /** Null if the run gave none. */
  figure(row: RunRow, metric: string): number | null {
    const ofGroup = splitGroupMetric(metric);
    if (ofGroup !== undefined) {
      return groupFigureOf(row, ofGroup);
    }
    return metric === 'cost' ? this.costOf(row) : figureOf(this, row, metric);
  }

  figures(metric: string): (number | null)[] {
    return this.rows.map((row) => this.figure(row, metric));
  }

  estimate(metric: string): Estimate | null {
    return estimateOf(this.figures(metric));
  }

  /** Of this point's figure less the other's, seed by seed. */
  changeFrom(other: PointRuns, metric: string): Estimate | null {
    const before = other.figures(metric);
    const differences = this.figures(metric).map((figure, seed) => {
      const earlier = before[seed] ?? null;
      return figure === null || earlier === null ? null : figure - earlier;
    });
    return estimateOf(differences);
  }

  private costOf(row: RunRow): number | null {
    const { perWorkerHour, perKwh = 0, upFront = 0 } = this.tariff;
    const figure = (metric: string): number => figureOf(this, row, metric) ?? 0;
    const ofWorkers = perWorkerHour === undefined ? figure('cost') : perWorkerHour * figure('workerHours');
    return row.digest === null ? null : upFront + ofWorkers + perKwh * figure('energyKwh');
  }
}
