import type { RunCharts, RunDriver } from '../../../run/node/folder/run-writer.js';
import { writeRunFolder } from '../../../run/node/folder/run-writer.js';
import type { ObservedRun } from '../../../run/observed-run.js';
import type { RunResult } from '../../../verdict/result.js';
import { folderCharts } from '../folder-charts.js';
import { renderSvg } from '../render.js';
import { RunPlotter } from '../run-plotter.js';

/** Records a run that has not begun in a folder, with its charts. */
export function saveRun(
  folder: string,
  run: ObservedRun,
  savedScenario: unknown,
  drive: RunDriver,
): Promise<RunResult> {
  const plotter = new RunPlotter(run, { workerCores: run.workerCores });
  const charts: RunCharts = {
    throughput: plotter.throughput,
    async draw(result: RunResult): ReturnType<RunCharts['draw']> {
      const { throughput, timeline } = folderCharts(plotter.finish(result), result);
      return { throughputSvg: await renderSvg(throughput), timelineSvg: await renderSvg(timeline) };
    },
  };
  return writeRunFolder(folder, { run, savedScenario, charts }, drive);
}
