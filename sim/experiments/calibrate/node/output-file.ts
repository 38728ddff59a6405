import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { writeWholeFile } from '../../../input/node/write-whole.js';

const LARGEST_OUTPUT_BYTES = 1 << 24;
const CHECKSUM_DIGITS = 12;

/** The first line vouches for the rest, so that a file which has been edited since is not overwritten either. */
function withHeading(body: string): string {
  const checksum = createHash('sha256').update(body).digest('hex').slice(0, CHECKSUM_DIGITS);
  return `# Written by clustersim calibrate (${checksum})\n${body}`;
}

function isUnchanged(path: string): boolean {
  const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  return text === '' || text === withHeading(text.slice(text.indexOf('\n') + 1));
}

export function checkOutput(path: string, isForced: boolean, logs: readonly string[]): void {
  if (logs.some((log) => resolve(log) === resolve(path))) {
    throw new InputError('this is one of the logs', 'Choose another file for --out.', { file: path });
  }
  try {
    const status = lstatSync(path, { throwIfNoEntry: false });
    if (status === undefined) {
      return;
    }
    if (!status.isFile()) {
      throw new InputError('this is not a plain file', 'Give --out a file, such as profile.yaml.', { file: path });
    }
    if (!isForced && !(status.size <= LARGEST_OUTPUT_BYTES && isUnchanged(path))) {
      const problem = 'will not overwrite this: calibrate did not write it, or it has been edited since';
      throw new InputError(problem, 'Choose another file for --out, or add --force.', { file: path });
    }
  } catch (error) {
    throw explainSystemError(error, 'write it', path);
  }
}

export function writeOutput(path: string, document: DataObject): void {
  try {
    writeWholeFile(dirname(path), basename(path), withHeading(stringify(document)));
  } catch (error) {
    throw explainSystemError(error, 'write it', path);
  }
}
