import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../input-error.js';
import { parseJson } from '../json-document.js';
import { LIMITS } from '../limits.js';
import { checkFitsInHeap, MemoryError } from '../memory.js';
import { formatBytes } from '../text/quantities.js';
import { explainSystemError } from './system-error.js';

function dataIfJson(text: string, file: string): unknown {
  try {
    return parseJson(text, file).data;
  } catch (thrown) {
    if (thrown instanceof MemoryError) {
      throw thrown;
    }
    return undefined;
  }
}

/** Reads a JSON file that clustersim wrote, within the limits on any input. Undefined if it is not such JSON. */
export function readStoredJson(file: string): unknown {
  try {
    const status = statSync(file);
    if (!status.isFile() || status.size > LIMITS.fileBytes) {
      const problem = `damaged: this is not an ordinary file of at most ${formatBytes(LIMITS.fileBytes)}`;
      throw new InputError(problem, 'Restore it, or repeat the command that made it.', { file });
    }
    checkFitsInHeap({ textBytes: status.size });
    // The decoder drops the byte order mark that some editors add.
    return dataIfJson(new TextDecoder().decode(readFileSync(file)), file);
  } catch (error) {
    throw explainSystemError(error, 'read it', file);
  }
}

export function refuseNewerFormat(document: unknown, knownVersion: number, file: string): void {
  const version = (document as { formatVersion?: unknown } | null | undefined)?.formatVersion;
  if (typeof version === 'number' && version > knownVersion) {
    throw new InputError(
      `written in the newer format ${version}; this clustersim reads format ${knownVersion}`,
      'Upgrade clustersim to read it.',
      { file },
    );
  }
}
