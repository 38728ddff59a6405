import { join } from 'node:path';
import { Place } from '../../../input/data-document.js';
import { SWEEP_MANIFEST } from '../../../input/file-marks.js';
import { InputError } from '../../../input/input-error.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { writeWholeFile } from '../../../input/node/write-whole.js';
import { validate } from '../../../input/validate.js';
import { type Manifest, manifestSchema } from '../manifest.js';
import { SWEEP_FORMAT_VERSION } from '../report.js';

export const SWEEP_FILES = {
  manifest: SWEEP_MANIFEST,
  journal: 'journal.jsonl',
  runs: 'runs.csv',
  summary: 'summary.csv',
  differences: 'differences.csv',
} as const;

const DAMAGE_HINT = 'Restore the file, or make the sweep again in another folder.';

export function readManifest(folder: string): Manifest {
  if (!holdsSweep(folder)) {
    throw new InputError('this folder holds no sweep', 'Name one that "sweep" wrote with --out.', { file: folder });
  }
  const file = join(folder, SWEEP_FILES.manifest);
  const data = readStoredJson(file);
  if (data === undefined) {
    throw new InputError('damaged: it is not valid JSON', DAMAGE_HINT, { file });
  }
  refuseNewerFormat(data, SWEEP_FORMAT_VERSION, file);
  try {
    return validate(manifestSchema, data, new Place(() => ({ file })));
  } catch (thrown) {
    throw thrown instanceof InputError ? new InputError(`damaged: ${thrown.problem}`, DAMAGE_HINT, { file }) : thrown;
  }
}

/** For those who need all of its runs. */
export function readFinishedManifest(folder: string): Manifest {
  const manifest = readManifest(folder);
  if (!manifest.complete) {
    const hint = 'Finish it: repeat the command that began it, or give the folder to "clustersim sweep".';
    throw new InputError('the sweep in this folder has not finished', hint, { file: folder });
  }
  return manifest;
}

/** A reader sees the old manifest or the new one, whole. The caller holds the folder's lock. */
export function writeManifest(folder: string, manifest: Manifest): void {
  writeWholeFile(folder, SWEEP_FILES.manifest, `${JSON.stringify(manifest, undefined, 2)}\n`);
}
