import { join } from 'node:path';
import { explainSystemError } from '../../../input/node/system-error.js';
import type { Manifest } from '../manifest.js';
import type { SweepReport } from '../report.js';
import type { RowSource } from '../row.js';
import { Journal } from './journal.js';
import { readFinishedManifest, SWEEP_FILES } from './manifest-file.js';
import { reportOf } from './outputs.js';

export function withRows<Result>(folder: string, { sweep }: Manifest, read: (rowOf: RowSource) => Result): Result {
  const path = join(folder, SWEEP_FILES.journal);
  let journal: Journal;
  try {
    journal = new Journal(path, sweep, 'read');
  } catch (thrown) {
    throw explainSystemError(thrown, "read the sweep's runs", path);
  }
  try {
    return read(journal.rowOf);
  } finally {
    journal.close();
  }
}

/** Reads a finished sweep. The report's points have every metric. */
export function readSweep(folder: string): { manifest: Manifest; report: SweepReport } {
  const manifest = readFinishedManifest(folder);
  return { manifest, report: withRows(folder, manifest, (rowOf) => reportOf(manifest, rowOf, manifest.sweep.metrics)) };
}
