import type { ImportReport, JobLog } from '../readers/job-log.js';
import type { ImportedWorkload } from './imported-workload.js';
import { notesOnShares } from './job-layout.js';

export interface ImportedTasks extends ImportedWorkload {
  readonly report: ImportReport;
}

/** What a reader makes of a file: independent jobs, or tasks that may have files and dependencies. */
export type ImportedFile = JobLog | ImportedTasks;

/** The contents of a `file` source, and the file as messages name it. */
export interface ImportedSource {
  readonly file: string;
  readonly contents: ImportedFile;
}

export function isJobLog(contents: ImportedFile): contents is JobLog {
  return 'jobs' in contents;
}

/** What was assumed in reading the file, and will be in running it. */
export function notesOn(contents: ImportedFile): readonly string[] {
  return isJobLog(contents) ? [...contents.notes, ...notesOnShares(contents)] : contents.notes;
}
