import { resolve } from 'node:path';
import { axisNames } from '../../../experiments/sweep/axis-title.js';
import { readSweep } from '../../../experiments/sweep/node/read-sweep.js';
import { describeShard } from '../../../experiments/sweep/shard.js';
import { InputError } from '../../../input/input-error.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import type { ReportedRun } from '../reported-run.js';
import type { ReportedSweep } from '../sweep-page.js';
import { readPlan } from './read-plan.js';
import { readRuns } from './read-run.js';

const MOST_RUNS = 4;

/** What a report or a set of figures is of. */
export type Subject = { readonly runs: readonly ReportedRun[] } | { readonly sweep: ReportedSweep };

function readWholeSweep(folder: string): ReportedSweep {
  const { manifest, report } = readSweep(folder);
  if (report.shard.count > 1) {
    const hint = 'Join the shards with "clustersim merge", and give that folder.';
    throw new InputError(`this is only shard ${describeShard(report.shard)} of a sweep`, hint, { file: folder });
  }
  return { folder, report, names: axisNames(manifest.sweep), plan: readPlan(folder) };
}

export function readSubject(folders: readonly string[], warn: (note: string) => void): Subject {
  const sweep = folders.find(holdsSweep);
  if (sweep !== undefined && folders.length > 1) {
    throw new InputError('a sweep cannot stand beside another folder', 'Give it alone.', { file: sweep });
  }
  if (folders.length > MOST_RUNS) {
    throw new InputError(
      `${folders.length} runs are too many to set side by side`,
      `Give at most ${MOST_RUNS}, or use "clustersim sweep".`,
    );
  }
  const repeated = folders.find(
    (folder, position) => folders.findIndex((other) => resolve(other) === resolve(folder)) < position,
  );
  if (repeated !== undefined) {
    throw new InputError('this folder is given twice', 'Give each once.', { file: repeated });
  }
  return sweep === undefined ? { runs: readRuns(folders, warn) } : { sweep: readWholeSweep(sweep) };
}
