import { InputError } from '../../../input/input-error.js';
import { counted, formatDuration } from '../../../input/text/quantities.js';
import { table, wrap } from '../../../input/text/text-layout.js';
import { excerpt } from '../../../plugins/excerpt.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import type { StepAction } from '../../../run/node/live/recording.js';
import { type LiveReplay, replayLive } from '../../../run/node/live/replay.js';
import { setOutcome } from '../../exit-status.js';
import type { FolderArguments, SchedulerArguments } from '../../flags/options.js';
import { printJson, printLines } from '../../printing/terminal.js';

function describeAction(action: StepAction | null, error: string | null): string {
  if (action === null) {
    return 'nothing more';
  }
  if ('threw' in action) {
    return error === null ? 'threw' : `threw: ${error}`;
  }
  return 'draw' in action ? 'a random draw' : excerpt(action.output);
}

function report({ sameVersion, inputs, outputs, difference, error }: LiveReplay): string[] {
  if (difference === null) {
    const counts = `${counted(inputs, 'input')} of the live manager gave the same ${counted(outputs, 'output')}`;
    return wrap(`The replay is the same: ${counts}.${error === null ? '' : ` It threw again: ${error}`}`);
  }
  const { line, atUs, input, recorded, replayed } = difference;
  const cause = sameVersion
    ? 'Either the folder or the scheduler was changed, or the scheduler is not deterministic.'
    : 'Another version of clustersim made the folder.';
  const rows = [
    ['input', input === null ? 'none: the manager was being built' : excerpt(input)],
    ['recorded', describeAction(recorded, null)],
    ['replayed', describeAction(replayed, error)],
  ];
  const place = `${formatDuration(atUs)}, on line ${line} of ${RUN_FILES.recording}`;
  return [...wrap(`The replay differs at ${place}. ${cause}`), ...table(rows, '  ')];
}

export function replayLiveFolder(given: FolderArguments & SchedulerArguments & { readonly out?: string }): void {
  const { dir, out, json, scheduler, schedulerCommand, schedulerTimeoutMs } = given;
  if (out !== undefined) {
    const hint = `Leave it out. To simulate the same scenario, give its ${RUN_FILES.scenario} to "clustersim run".`;
    throw new InputError('the replay of a live run has no files for --out', hint, { file: dir });
  }
  const replay = replayLive(dir, { scheduler, schedulerCommand, schedulerTimeoutMs });
  setOutcome(replay.same);
  if (json) {
    printJson(replay);
  } else {
    printLines(report(replay));
  }
}
