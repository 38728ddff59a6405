import { InputError } from '../../../input/input-error.js';
import { VERSION } from '../../../version.js';
import { METRIC_NAMES } from '../row.js';
import { jsonWithPaths, type Sweep } from '../sweep.js';
import { commandSha256, sweepId } from './define.js';
import { findInput } from './find-input.js';

/** On another machine, or after a move, the inputs lie elsewhere. */
export function withInputsFound(sweep: Sweep, folder: string): Sweep {
  const places = sweep.inputs.map((input): [string, string] => [input.path, findInput(input, folder)]);
  const moves = new Map(places.filter(([recorded, found]) => recorded !== found));
  return moves.size === 0 ? sweep : { ...(JSON.parse(jsonWithPaths(sweep, moves)) as Sweep), axes: sweep.axes };
}

export function checkCommandGiven(sweep: Sweep, command: string | undefined, folder: string): void {
  if (sweep.commandSha256 !== null && command === undefined) {
    const hint = 'Give it again with --scheduler-command. A command is never taken from a file.';
    throw new InputError("this sweep's scheduler is a command, and none was given", hint, { file: folder });
  }
  if (sweep.commandSha256 === null && command !== undefined) {
    throw new InputError('this sweep had no --scheduler-command', 'Leave it out.', { file: folder });
  }
}

export function isOfThisBuild({ version, metrics }: Sweep): boolean {
  return version === VERSION && metrics.join() === METRIC_NAMES.join();
}

/** A saved sweep, ready for more of its runs. They must be made just as the others are. */
export function continueSweep(sweep: Sweep, folder: string, command: string | undefined): Sweep {
  const location = { file: folder };
  if (!isOfThisBuild(sweep)) {
    const problem = `clustersim ${sweep.version} began this sweep, and this is another build, of ${VERSION}`;
    throw new InputError(problem, 'Go on with that one, or begin again in another folder.', location);
  }
  if (sweepId(sweep) !== sweep.id) {
    throw new InputError('the manifest has been edited', 'Restore it, or begin again in another folder.', location);
  }
  checkCommandGiven(sweep, command, folder);
  if (sweep.commandSha256 !== commandSha256(command)) {
    throw new InputError('this sweep had another --scheduler-command', 'Give the same one.', location);
  }
  return withInputsFound(sweep, folder);
}
