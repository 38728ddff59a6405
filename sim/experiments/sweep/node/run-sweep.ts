import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainSystemError } from '../../../input/node/system-error.js';
import { runCount } from '../grid.js';
import { type Manifest, newManifest } from '../manifest.js';
import type { SweepReport } from '../report.js';
import { isWorthRetrying, type RowSource, type RunRow } from '../row.js';
import { runsOfShard, type Shard, sizeOfShard, WHOLE } from '../shard.js';
import type { Sweep } from '../sweep.js';
import { defaultView, type View } from '../view.js';
import { withSweepFolder } from './folder.js';
import { Journal } from './journal.js';
import { SWEEP_FILES } from './manifest-file.js';
import type { DrawCharts } from './outputs.js';
import { reportOf } from './outputs.js';
import { type GridOptions, runGrid } from './run-grid.js';

export interface SweepProgress {
  /** Runs that the folder had already. */
  readonly kept: number;
  /** With those. */
  readonly done: number;
  readonly total: number;
}

export interface SweepOptions extends GridOptions {
  /** A folder to write or resume. With none, nothing is left on disk. */
  readonly out?: string;
  /** Without it, the folder gets only tables. */
  readonly drawCharts?: DrawCharts;
  readonly view?: View;
  readonly shard?: Shard;
  /** Repeats the runs that the folder has as timed out, out of memory or ended by an error. */
  readonly retries?: boolean;
  /** Called before the first run, and after each. */
  readonly onProgress?: (progress: SweepProgress) => void | Promise<void>;
  /** Called once all runs are done. The rows, with those of an earlier start, can be read until it returns. */
  readonly onRows?: (rowOf: RowSource) => void;
}

async function fill(
  manifest: Manifest,
  journal: Journal,
  options: SweepOptions,
  add: (row: RunRow) => void,
): Promise<void> {
  const { sweep, shard } = manifest;
  const { retries, onProgress, onRows } = options;
  const total = sizeOfShard(runCount(sweep), shard);
  const isDue = (run: number): boolean =>
    !journal.has(run) || (retries === true && isWorthRetrying(journal.rowOf(run)));
  const due = Uint32Array.from(runsOfShard(runCount(sweep), shard)).filter(isDue);
  const kept = total - due.length;
  let done = kept;
  await onProgress?.({ kept, done, total });
  await runGrid(sweep, due, options, (row) => {
    add(row);
    done += 1;
    return onProgress?.({ kept, done, total });
  });
  onRows?.(journal.rowOf);
}

/** Its file has no name once it is open, so nothing is left behind however the process ends. */
function temporaryJournal(sweep: Sweep): Journal {
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-'));
  const journal = new Journal(join(folder, SWEEP_FILES.journal), sweep, 'write');
  rmSync(folder, { recursive: true });
  return journal;
}

/** Carries out a sweep from `defineSweep`, or the part of it that its folder lacks. */
export async function runSweep(sweep: Sweep, options: SweepOptions = {}): Promise<SweepReport> {
  const manifest = newManifest(sweep, options.view ?? defaultView(sweep.axes), options.shard ?? WHOLE);
  if (options.out !== undefined) {
    return withSweepFolder(options.out, manifest, async (folder) => {
      await fill(manifest, folder.journal, options, (row) => folder.add(row));
      return folder.finish(options.drawCharts);
    });
  }
  let journal: Journal | undefined;
  try {
    journal = temporaryJournal(sweep);
    await fill(manifest, journal, options, journal.add.bind(journal));
    return reportOf(manifest, journal.rowOf, manifest.view.metrics);
  } catch (thrown) {
    throw explainSystemError(thrown, 'keep the runs in a temporary file', tmpdir());
  } finally {
    journal?.close();
  }
}

/** Writes only the manifest. `clustersim sweep FOLDER --shard i/n --out OTHER` then runs a part of it, anywhere. */
export function prepareSweep(folder: string, sweep: Sweep, view: View): Promise<void> {
  return withSweepFolder(folder, newManifest(sweep, view, WHOLE), () => Promise.resolve());
}

/** Undoes `prepareSweep`, so that the folder is free for another sweep, unless it has got runs since. */
export function withdrawSweep(folder: string, sweep: Sweep, view: View): Promise<void> {
  return withSweepFolder(folder, newManifest(sweep, view, WHOLE), (opened) => {
    if (![...runsOfShard(runCount(sweep), WHOLE)].some((run) => opened.journal.has(run))) {
      opened.remove();
    }
    return Promise.resolve();
  });
}
