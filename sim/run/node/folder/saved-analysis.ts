import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { valueAt } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { readStoredJson } from '../../../input/node/stored-json.js';
import { type LoadedLog, loadLog } from '../../../scenario/node/load-log.js';
import { RUN_FILES } from './file-names.js';

const MAX_BYTES = 1 << 16;

/** What `scenario.json` holds, under `analysis`, in the folder of an analysed log. */
export interface SavedAnalysis {
  /** Null for a log that came through a pipe. */
  readonly log: string | null;
  readonly sha256: string;
}

export function savedAnalysisOf(path: string, { sha256, canBeReopened }: LoadedLog): unknown {
  const analysis: SavedAnalysis = { log: canBeReopened ? resolve(path) : null, sha256 };
  return { version: 1, analysis };
}

function smallDocumentAt(path: string): unknown {
  try {
    return statSync(path).size > MAX_BYTES ? undefined : readStoredJson(path);
  } catch {
    // Loading it as a scenario will say what is wrong.
    return undefined;
  }
}

/** Undefined for the folder of a simulated run. */
export function readSavedAnalysis(folder: string): SavedAnalysis | undefined {
  const document = smallDocumentAt(join(folder, RUN_FILES.scenario));
  const log = valueAt(document, ['analysis', 'log']);
  const sha256 = valueAt(document, ['analysis', 'sha256']);
  if (typeof sha256 !== 'string') {
    return undefined;
  }
  return { log: typeof log === 'string' ? resolve(folder, log) : null, sha256 };
}

/** Refuses a log that is no longer the one that was analysed. */
export function reloadLog({ log: path, sha256 }: SavedAnalysis): { path: string; log: LoadedLog } {
  const hint = 'Make the folder again with "clustersim analyze LOG --out DIR".';
  if (path === null) {
    throw new InputError('the log came through a pipe, and was not kept', hint);
  }
  const log = loadLog(path);
  if (log.sha256 !== sha256) {
    throw new InputError('the log has changed since it was analysed', hint, { file: path });
  }
  return { path, log };
}
