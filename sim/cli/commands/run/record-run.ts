import type { ObservedRun } from '../../../run/observed-run.js';
import type { RunResult } from '../../../verdict/result.js';
import { type RecordArguments, STANDARD_OUTPUT } from '../../flags/options.js';
import { drive } from './drive.js';

/** Drives a run to its end, and writes what was asked for. `saved` gives the content of `scenario.json`. */
export async function recordRun(
  run: ObservedRun,
  { out, trace }: RecordArguments,
  saved: () => unknown,
): Promise<RunResult> {
  async function driveIntoFolder(afterTurn?: () => void): Promise<RunResult> {
    if (out === undefined) {
      return drive(run, afterTurn);
    }
    const { saveRun } = await import('../../../views/charts/node/save-run.js');
    return saveRun(out, run, saved(), (checkFiles) =>
      drive(run, () => {
        checkFiles();
        afterTurn?.();
      }),
    );
  }

  if (trace === undefined) {
    return driveIntoFolder();
  }
  const { streamTrace } = await import('../../../run/node/folder/trace-stream.js');
  return streamTrace(trace === STANDARD_OUTPUT ? undefined : trace, run, driveIntoFolder);
}
