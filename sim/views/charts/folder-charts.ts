import type { TopLevelSpec } from 'vega-lite';
import { describeVerdict } from '../../run/output/verdict-text.js';
import type { RunResult } from '../../verdict/result.js';
import { FOLDER_FRAME, stackFigures } from './figure.js';
import { queueFigure, throughputFigure, utilizationFigure } from './load-charts.js';
import type { PlottedRun } from './run-plotter.js';
import { timeAxis } from './time-axis.js';
import { timelineFigure } from './timeline-chart.js';

/** The two charts that every run's folder has. */
export function folderCharts(run: PlottedRun, result: RunResult): Record<'timeline' | 'throughput', TopLevelSpec> {
  const verdict = describeVerdict(result);
  const time = timeAxis(result.live ? 'Time' : 'Simulated time', run);
  const part = { ...FOLDER_FRAME, isTitled: false };
  const load = [throughputFigure, queueFigure, utilizationFigure].map((figure) => figure([run], time, part));
  return {
    timeline: stackFigures(FOLDER_FRAME, `Attempts by worker in ${run.label}: ${verdict}`, [
      timelineFigure([run], time, part),
    ]),
    throughput: stackFigures(FOLDER_FRAME, `Throughput and load in ${run.label}: ${verdict}`, load),
  };
}
