import { formatCount, formatDuration } from '../../../input/text/quantities.js';
import type { RunDriver, StagedFolder } from '../../../run/node/folder/run-writer.js';
import { LiveRun } from '../../../run/node/live/live-run.js';
import { liveNotes } from '../../../run/node/live/live-scenario.js';
import { refuseUnreal } from '../../../run/node/live/refusals.js';
import type { LoadedScenario } from '../../../scenario/node/load-scenario.js';
import type { RunResult } from '../../../verdict/result.js';
import { Progress } from '../../printing/progress.js';
import { printNote } from '../../printing/terminal.js';

async function play(run: LiveRun, checkFiles?: () => void, staged?: StagedFolder): Promise<RunResult> {
  const progress = new Progress();
  const describe = (): string =>
    `${formatCount(run.endedTasks)} of ${formatCount(run.taskCount)} tasks, ${formatDuration(run.nowUs)}`;
  try {
    return await run.play(() => {
      checkFiles?.();
      return progress.show(run.endedTasks / run.taskCount, describe);
    }, staged);
  } finally {
    progress.stop();
  }
}

/** Runs a loaded scenario under the real clock and, given a folder, writes its files. */
export async function playLive(loaded: LoadedScenario, folder: string | undefined, file: string): Promise<RunResult> {
  refuseUnreal(loaded.scenario, file);
  for (const note of [...loaded.notes, ...liveNotes(loaded.scenario)]) {
    printNote(note);
  }
  const run = new LiveRun(loaded);
  if (folder === undefined) {
    return play(run);
  }
  const { saveRun } = await import('../../../views/charts/node/save-run.js');
  const drive: RunDriver = (checkFiles, staged) => play(run, checkFiles, staged);
  return saveRun(folder, run, loaded.saved, drive);
}
