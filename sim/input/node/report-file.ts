import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXPORT_MARK } from '../file-marks.js';
import { opensWith } from './own-files.js';

export const REPORT_FILE = 'report.html';
export const REPORT_MARK = `${EXPORT_MARK} report`;

export function isReport(path: string): boolean {
  return lstatSync(path).isFile() && opensWith(path, REPORT_MARK);
}

/** Whose the folder's `report.html` is. */
export function reportOwner(folder: string): 'nobody' | 'clustersim' | 'user' {
  const path = join(folder, REPORT_FILE);
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) {
    return 'nobody';
  }
  return isReport(path) ? 'clustersim' : 'user';
}

/** For when the folder's results change, so that no report tells of the earlier ones. */
export function withdrawReport(folder: string): void {
  if (reportOwner(folder) === 'clustersim') {
    rmSync(join(folder, REPORT_FILE), { force: true });
  }
}
