import type { PlanReport } from '../../experiments/plan/report.js';
import type { AxisNames } from '../../experiments/sweep/axis-title.js';
import type { NamedReport } from '../../experiments/sweep/report.js';
import { jsonDocument } from '../../input/text/escapes.js';
import type { Figure } from './figure.js';
import { planFigure } from './plan/chart.js';
import { renderSvg } from './render.js';
import { differenceFigure, metricFigure } from './sweep/chart.js';

async function filesOf(name: string, spec: Figure['spec']): Promise<[string, string][]> {
  return [
    [`${name}.svg`, await renderSvg(spec)],
    [`${name}.vl.json`, jsonDocument(spec)],
  ];
}

export async function* sweepChartFiles(sweep: NamedReport): AsyncIterable<[string, string]> {
  const { report } = sweep;
  for (const metric of report.points.length === 0 ? [] : report.view.metrics) {
    for (const figure of [metricFigure(sweep, metric), differenceFigure(sweep, metric)]) {
      yield* figure === undefined ? [] : await filesOf(figure.name, figure.spec);
    }
  }
}

export function planChartFiles(report: PlanReport, names: AxisNames): Promise<[string, string][]> {
  return filesOf('plan', planFigure(report, names).spec);
}
