import type { ImportReport, JobLog } from '../readers/job-log.js';
import type { ImportedWorkload } from './imported-workload.js';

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

/** The share of the file's jobs, or of their core time if that is more, that the import dropped or cut. */
export function shareLeftOut(contents: ImportedFile): number {
  const { leftOut = [], report } = contents;
  const share = (key: 'jobs' | 'coreUs', kept: number): number => {
    const lost = leftOut.reduce((sum, each) => sum + each[key], 0);
    return lost === 0 ? 0 : lost / (lost + kept);
  };
  const jobs = isJobLog(contents) ? contents.jobs : [];
  const keptCoreUs = jobs.reduce((sum, { cores, durationUs }) => sum + cores * durationUs, 0);
  return Math.max(share('jobs', report.kept), share('coreUs', keptCoreUs));
}

export function recordsWaits(contents: ImportedFile): boolean {
  return isJobLog(contents)
    ? contents.jobs.some(({ recordedWaitUs }) => recordedWaitUs !== undefined)
    : (contents.recordedWaitsUs?.some((waitUs) => waitUs !== undefined) ?? false);
}
