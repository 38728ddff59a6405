import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SWEEP_FORMAT, SWEEP_MANIFEST } from '../file-marks.js';
import { InputError } from '../input-error.js';

const MARK_WITHIN_BYTES = 64;
const MANIFEST_HEAD_BYTES = 256;

export function opensWith(path: string, mark: string, withinBytes: number = MARK_WITHIN_BYTES): boolean {
  const opening = Buffer.alloc(withinBytes);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, opening);
  } finally {
    closeSync(descriptor);
  }
  return opening.includes(mark);
}

/** Whether the folder has a sweep's manifest, be it finished or not. */
export function holdsSweep(folder: string): boolean {
  const path = join(folder, SWEEP_MANIFEST);
  try {
    return statSync(path).isFile() && opensWith(path, `"${SWEEP_FORMAT}"`, MANIFEST_HEAD_BYTES);
  } catch {
    return false;
  }
}

/** Other commands would take such a folder for the sweep alone, and overlook what was written beside it. */
export function refuseSweepFolder(folder: string): void {
  if (holdsSweep(folder)) {
    throw new InputError('this folder holds a sweep', 'Choose another folder for --out.', { file: folder });
  }
}
