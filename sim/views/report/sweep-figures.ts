import type { PlanReport } from '../../experiments/plan/report.js';
import type { NamedReport } from '../../experiments/sweep/report.js';
import type { Figure, Frame } from '../charts/figure.js';
import { planFigure } from '../charts/plan/chart.js';
import { differenceFigure, metricFigure } from '../charts/sweep/chart.js';

export interface SweepResults extends NamedReport {
  /** If the sweep was a plan's. */
  readonly plan: PlanReport | undefined;
}

/** A plan's curve; then each metric of the sweep's view, with its differences from the baseline. */
export function sweepFigures(sweep: SweepResults, frame: Frame): Figure[] {
  const { report, names, plan } = sweep;
  const figures = report.view.metrics.flatMap((metric) => [
    metricFigure(sweep, metric, frame),
    differenceFigure(sweep, metric, frame),
  ]);
  return [plan && planFigure(plan, names, frame), ...figures].filter((figure) => figure !== undefined);
}
