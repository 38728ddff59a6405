import { existsSync, realpathSync } from 'node:fs';
import type { CommandModule } from 'yargs';
import { InputError } from '../../../input/input-error.js';
import type { SavedAnalysis } from '../../../run/node/folder/saved-analysis.js';
import type { RunResult } from '../../../verdict/result.js';
import { setOutcome } from '../../exit-status.js';
import { JOBS, RUN_TIMEOUT } from '../../flags/batch-options.js';
import { exampleLines } from '../../flags/examples.js';
import {
  type CommonArguments,
  type FolderArguments,
  OUT_FOLDER,
  type SchedulerArguments,
  systemSettings,
  withFolder,
  withScheduler,
} from '../../flags/options.js';
import { commandLine, printJson, printLines, printNote } from '../../printing/terminal.js';

export interface ReplayArguments extends FolderArguments, SchedulerArguments {
  readonly out: string | undefined;
  readonly jobs: number | undefined;
  readonly timeout: number | undefined;
}

async function simulateAgain(
  scenario: string,
  set: readonly string[],
  flags: SchedulerArguments,
  out: string | undefined,
): Promise<RunResult> {
  const [{ openRequest }, { simulate }] = await Promise.all([
    import('../../../run/node/scenario-request.js'),
    import('../run/simulate.js'),
  ]);
  const system = flags.system === undefined ? [] : systemSettings(flags.system);
  return simulate(openRequest({ ...flags, scenario }).load({ set: [...set, ...system] }), { out });
}

async function analyzeAgain(analysis: SavedAnalysis, out: string | undefined): Promise<RunResult> {
  const [{ reloadLog }, { analyzeLog }] = await Promise.all([
    import('../../../run/node/folder/saved-analysis.js'),
    import('../analyze/analyze-log.js'),
  ]);
  const { path, log } = reloadLog(analysis);
  return analyzeLog(path, log, { out });
}

function refuseMisuse(dir: string, out: string | undefined, hasSchedulerForLog: boolean): void {
  if (out !== undefined && existsSync(out) && realpathSync(out) === realpathSync(dir)) {
    throw new InputError('--out would replace the run that is being replayed', 'Name another folder.');
  }
  if (hasSchedulerForLog) {
    const hint = 'To run the tasks of a log under your scheduler, give the log to "clustersim run".';
    throw new InputError('this folder holds the analysis of a log, in which no scheduler runs', hint, { file: dir });
  }
}

function diffAdvice(dir: string, out: string | undefined): string[] {
  const step = out === undefined ? 'replay it again with --out OTHER, and then run' : 'run';
  return ['', `To see where they part, ${step}:`, `  ${commandLine(['diff', dir, out ?? 'OTHER'])}`];
}

async function replayRun({ dir, out, json, ...flags }: ReplayArguments): Promise<void> {
  const [{ readSavedRun }, { compareRuns, replayReport }] = await Promise.all([
    import('../../../run/node/folder/read-saved-run.js'),
    import('../../../run/output/replay-report.js'),
  ]);
  const { summary, scenarioPath, set, analysis, changed } = readSavedRun(dir);
  refuseMisuse(
    dir,
    out,
    analysis !== undefined && (flags.scheduler ?? flags.schedulerCommand ?? flags.system) !== undefined,
  );
  for (const name of changed) {
    printNote(`${name} has changed since the run wrote it`);
  }
  if (summary.live) {
    const { replayLiveFolder } = await import('./replay-live.js');
    return replayLiveFolder({ dir, out, json, ...flags });
  }
  const comparison = compareRuns(
    summary,
    await (analysis === undefined ? simulateAgain(scenarioPath, set, flags, out) : analyzeAgain(analysis, out)),
  );
  setOutcome(comparison.same);
  if (json) {
    printJson(comparison);
  } else {
    printLines([...replayReport(comparison), ...(comparison.same ? [] : diffAdvice(dir, out))]);
  }
}

async function replay(given: ReplayArguments): Promise<void> {
  const { holdsSweep } = await import('../../../input/node/own-files.js');
  if (holdsSweep(given.dir)) {
    const { replaySweepFolder } = await import('../sweep/sweep.js');
    return replaySweepFolder(given);
  }
  if ((given.jobs ?? given.timeout) !== undefined) {
    throw new InputError('--jobs and --timeout are for a sweep, and this is none', 'Leave them out.', {
      file: given.dir,
    });
  }
  return replayRun(given);
}

const EXAMPLES = exampleLines(['Check that a run repeats exactly', 'run stuck-task-loop --out loop', 'replay loop']);

export const replayCommand: CommandModule<CommonArguments, ReplayArguments> = {
  command: 'replay <dir>',
  describe: 'Run a saved scenario or sweep again and compare the digests',
  builder: (yargs) =>
    withScheduler(withFolder(yargs))
      .describe('dir', 'A folder that "run", "live", "analyze", "sweep" or "plan" wrote with --out')
      .option('out', OUT_FOLDER)
      .option('jobs', JOBS)
      .option('timeout', RUN_TIMEOUT)
      .example(EXAMPLES),
  handler: replay,
};
