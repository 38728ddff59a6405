import { createHash } from 'node:crypto';
import { closeSync, existsSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { ENTRY_ORDER, RUN_FILES } from './file-names.js';
import { isPipedTrace } from './piped-trace.js';

/** Enough to notice an edit by hand, without reading gigabytes of trace again. */
const HASHED_MEBIBYTES = 32;
const MEBIBYTE = 1 << 20;
const WRITER = 'clustersim';
const CHECKSUMS_FORMAT_VERSION = 1;

type Checksums = Readonly<Record<string, string | undefined>>;

function checksumOf(path: string): string {
  if (lstatSync(path).isDirectory()) {
    const entries = readdirSync(path, { withFileTypes: true });
    return entries
      .map((entry) => `${entry.name}=${entry.isFile() ? checksumOf(join(path, entry.name)) : ''}`)
      .sort()
      .join(' ');
  }
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(MEBIBYTE);
  const descriptor = openSync(path, 'r');
  try {
    for (let count = 0; count < HASHED_MEBIBYTES; count++) {
      hash.update(chunk.subarray(0, readSync(descriptor, chunk)));
    }
  } finally {
    closeSync(descriptor);
  }
  return `${lstatSync(path).size}:${hash.digest('hex')}`;
}

/** The content of `checksums.json` for the other files of a run. */
export function checksumsDocument(folder: string): string {
  const names = ENTRY_ORDER.filter((name) => name !== RUN_FILES.checksums && existsSync(join(folder, name)));
  const files = Object.fromEntries(names.map((name) => [name, checksumOf(join(folder, name))]));
  return jsonDocument({ writtenBy: WRITER, formatVersion: CHECKSUMS_FORMAT_VERSION, files });
}

function readChecksums(folder: string): Checksums | undefined {
  const path = join(folder, RUN_FILES.checksums);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined || !stats.isFile() || stats.size > MEBIBYTE) {
    return undefined;
  }
  const document = readStoredJson(path) as { writtenBy?: unknown; files?: Checksums } | undefined;
  if (document?.writtenBy !== WRITER) {
    return undefined;
  }
  refuseNewerFormat(document, CHECKSUMS_FORMAT_VERSION, path);
  return document.files ?? undefined;
}

/** The files in a folder that have the name of a run's file, but that no run is known to have written as they are. */
export function unownedFiles(folder: string): string[] {
  const checksums = readChecksums(folder);
  return ENTRY_ORDER.filter((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined || isPipedTrace(folder, name)) {
      return false;
    }
    if (checksums === undefined || !(stats.isFile() || stats.isDirectory())) {
      return true;
    }
    return name !== RUN_FILES.checksums && checksums[name] !== checksumOf(path);
  });
}

/** The files that differ from what the folder's run wrote. None, if the folder has no checksums to tell by. */
export function changedFiles(folder: string): string[] {
  try {
    return readChecksums(folder) === undefined ? [] : unownedFiles(folder);
  } catch (error) {
    throw explainSystemError(error, "read the run's files", folder);
  }
}
