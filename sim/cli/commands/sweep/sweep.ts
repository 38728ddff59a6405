import { readManifest } from '../../../experiments/sweep/node/manifest-file.js';
import { replaySweep } from '../../../experiments/sweep/node/replay.js';
import { runSweep, type SweepProgress } from '../../../experiments/sweep/node/run-sweep.js';
import type { SweepReport } from '../../../experiments/sweep/report.js';
import { sweepReplayLines, sweepReportLines } from '../../../experiments/sweep/report-lines.js';
import { InputError } from '../../../input/input-error.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import { counted, formatCount, formatDuration } from '../../../input/text/quantities.js';
import { sweepChartFiles } from '../../../views/charts/chart-files.js';
import { setOutcome } from '../../exit-status.js';
import { Progress } from '../../printing/progress.js';
import { printJson, printLines, printNote } from '../../printing/terminal.js';
import type { ReplayArguments } from '../replay/command.js';
import type { SweepArguments } from './command.js';
import { openSweepTarget } from './sweep-target.js';

type OnProgress = (progress: SweepProgress) => Promise<void>;

/** Shows a bar, with the time that is left, while `work` lasts. */
export async function withSweepProgress<Result>(work: (onProgress: OnProgress) => Promise<Result>): Promise<Result> {
  const bar = new Progress();
  const startMs = performance.now();
  let shown = Promise.resolve();
  const onProgress: OnProgress = ({ kept, done, total }) => {
    if (done === kept) {
      if (kept > 0) {
        printNote(`the folder already has ${formatCount(kept)} of ${counted(total, 'run')}`);
      }
      return shown;
    }
    const describe = (): string => {
      const leftSeconds = Math.ceil(((performance.now() - startMs) * (total - done)) / (done - kept) / 1000);
      return `${formatCount(done)} of ${formatCount(total)} runs, ${formatDuration(leftSeconds * 1_000_000)} left`;
    };
    // Rows come from several threads at once, and the first to show the bar must finish making it.
    shown = shown.then(() => bar.show(done / total, describe));
    return shown;
  };
  try {
    return await work(onProgress);
  } finally {
    bar.stop();
  }
}

export function printSweep(report: SweepReport, json: boolean, out: string | undefined): void {
  setOutcome(report.unexpectedRuns === 0);
  if (json) {
    printJson(report);
    return;
  }
  const whole =
    out === undefined ? 'Add --out DIR to keep the tables and charts.' : `The tables and charts are in ${out}`;
  const part = `The shard is in ${out}. Join all the shards with "clustersim merge".`;
  printLines([...sweepReportLines(report), '', report.shard.count === 1 ? whole : part]);
}

export function isFinished(out: string | undefined): boolean {
  return out !== undefined && holdsSweep(out) && readManifest(out).complete;
}

export async function sweep(given: SweepArguments): Promise<void> {
  const { sweep: defined, ...target } = openSweepTarget(given);
  if (given.executor !== undefined && !isFinished(target.out)) {
    const { sweepOnSlurm } = await import('./sweep-on-slurm.js');
    printSweep(await sweepOnSlurm(given, { sweep: defined, ...target }), given.json, target.out);
    return;
  }
  const { jobs, timeout: timeoutMs, retry: retries, schedulerCommand, schedulerTimeoutMs } = given;
  const options = { ...target, jobs, timeoutMs, retries, schedulerCommand, schedulerTimeoutMs };
  const report = await withSweepProgress((onProgress) =>
    runSweep(defined, { ...options, drawCharts: sweepChartFiles, onProgress }),
  );
  printSweep(report, given.json, target.out);
}

export async function replaySweepFolder({ dir, json, scheduler, timeout, ...options }: ReplayArguments): Promise<void> {
  if (scheduler !== undefined) {
    const hint = 'To try another, make a new sweep with --scheduler.';
    throw new InputError('a sweep is replayed with the scheduler that it had', hint, { file: dir });
  }
  if (options.out !== undefined && holdsSweep(options.out)) {
    const problem = 'this folder holds a sweep already, and a replay must make every run afresh';
    throw new InputError(problem, 'Choose another folder for --out.', { file: options.out });
  }
  const comparison = await withSweepProgress((onProgress) =>
    replaySweep(dir, { ...options, timeoutMs: timeout, onProgress }),
  );
  setOutcome(comparison.same);
  if (json) {
    printJson(comparison);
  } else {
    printLines(sweepReplayLines(comparison));
  }
}
