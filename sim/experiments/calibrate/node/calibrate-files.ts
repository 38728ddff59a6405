import { dirname, relative, resolve } from 'node:path';
import { type DataObject, isDataObject, Place } from '../../../input/data-document.js';
import { counted } from '../../../input/text/quantities.js';
import { validate } from '../../../input/validate.js';
import { isFilePath, PROJECT_PREFIX } from '../../../scenario/environment.js';
import { NodeEnvironment } from '../../../scenario/node/load-environment.js';
import { profileSchema, SCENARIO_VERSION } from '../../../scenario/schema.js';
import { type Calibration, calibrate } from '../calibration.js';
import { checkOutput, writeOutput } from './output-file.js';
import { openRuns } from './read-runs.js';

const TASKVINE_PROFILE = 'taskvine';

interface CalibrationRequest {
  readonly logs: readonly string[];
  /** The profile whose `scheduler` and `parts` are kept. */
  readonly profile?: string;
  readonly out?: string;
  readonly force?: boolean;
}

/** A part's path is relative to its profile, so it changes with the folder. */
function movedPart(part: unknown, fromFolder: string, toFolder: string): unknown {
  if (isDataObject(part)) {
    return { ...part, use: movedPart(part.use, fromFolder, toFolder) };
  }
  const isRelative = typeof part === 'string' && isFilePath(part) && !part.startsWith(PROJECT_PREFIX);
  return isRelative ? `./${relative(toFolder, resolve(fromFolder, part))}` : part;
}

function keptKeys(profile: string, outFolder: string): DataObject {
  const environment = new NodeEnvironment();
  const place = new Place(() => ({ file: '--profile' }));
  const {
    data,
    locate,
    folder = '.',
  } = isFilePath(profile)
    ? environment.profileFile({ path: profile, folder: undefined, sha256: undefined, place })
    : environment.bundledProfile(profile, place);
  const { scheduler, parts } = validate(profileSchema, data, new Place(locate));
  const moved = Object.entries(parts ?? {}).map(([seam, part]) => [seam, movedPart(part, folder, outFolder)]);
  return { scheduler, parts: parts && Object.fromEntries(moved) };
}

/** Fits the costs to logs and runs' folders and, given `out`, writes them as a profile. */
export function calibrateFiles(request: CalibrationRequest): Calibration & { readonly profile: string | null } {
  const { logs, out, force = false } = request;
  if (out !== undefined) {
    checkOutput(out, force, logs);
  }
  const sources = openRuns(logs);
  const profile = request.profile ?? (sources.every(({ isTaskVine }) => isTaskVine) ? TASKVINE_PROFILE : undefined);
  const kept = profile === undefined ? {} : keptKeys(profile, dirname(out ?? '.'));
  const overrides = { set: profile === undefined ? [] : [`profile=${JSON.stringify(profile)}`] };
  const calibration = calibrate(sources.map((source) => source.time(overrides)));
  if (out !== undefined) {
    const description = `Overheads fitted to ${counted(sources.length, 'run')}.`;
    writeOutput(out, { version: SCENARIO_VERSION, description, ...kept, costs: calibration.costs });
  }
  return { ...calibration, profile: profile ?? null };
}
