import { basename, dirname, resolve } from 'node:path';
import { printable } from '../../../input/quote.js';
import { LogRun } from '../../../run/logs/log-run.js';
import { savedAnalysisOf } from '../../../run/node/folder/saved-analysis.js';
import type { LoadedLog } from '../../../scenario/node/load-log.js';
import type { RunResult } from '../../../verdict/result.js';
import type { RecordArguments } from '../../flags/options.js';
import { printNote } from '../../printing/terminal.js';
import { recordRun } from '../run/record-run.js';

/** Names that every run's log has, so that only the folder tells runs apart. */
const COMMON_NAME = /^(transactions|eventlog|vine-logs)(\.gz)?$/;

function nameOf(path: string): string {
  const name = basename(path);
  return COMMON_NAME.test(name) ? nameOf(dirname(path)) : printable(name);
}

/** Judges a loaded log, and writes what was asked for. */
export async function analyzeLog(path: string, log: LoadedLog, files: RecordArguments): Promise<RunResult> {
  for (const note of log.history.notes) {
    printNote(note);
  }
  const run = new LogRun(log.history, log.canBeReopened ? nameOf(resolve(path)) : 'stdin');
  return recordRun(run, files, () => savedAnalysisOf(path, log));
}
