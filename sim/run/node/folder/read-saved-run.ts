import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { changedFiles } from './checksums.js';
import { RUN_FILES } from './file-names.js';
import { olderImportSettings } from './older-imports.js';
import { isPipedTrace } from './piped-trace.js';
import { readSummary, type SavedSummary } from './read-summary.js';
import { checkTrace } from './read-trace.js';
import { missing } from './refusals.js';
import { readSavedAnalysis, type SavedAnalysis } from './saved-analysis.js';

interface SavedRun {
  readonly summary: SavedSummary;
  readonly scenarioPath: string;
  /** Brings a scenario of an earlier version up to date, as `--set` would. */
  readonly set: readonly string[];
  /** Undefined for a simulated run. */
  readonly analysis: SavedAnalysis | undefined;
  /** The files that differ from what the run wrote. */
  readonly changed: readonly string[];
}

/** What a replay needs. It does not need the trace, which is large and so is often deleted or not passed on. */
export function readSavedRun(folder: string): SavedRun {
  const summary = readSummary(folder);
  const scenarioPath = join(folder, RUN_FILES.scenario);
  if (!existsSync(scenarioPath)) {
    throw missing(folder, RUN_FILES.scenario);
  }
  if (existsSync(join(folder, RUN_FILES.trace)) && !isPipedTrace(folder)) {
    checkTrace(folder);
  }
  return {
    summary,
    scenarioPath,
    set: olderImportSettings(folder),
    analysis: readSavedAnalysis(folder),
    changed: changedFiles(folder),
  };
}
