import type { Place } from '../../input/data-document.js';
import { ImportTally } from '../readers/import-tally.js';
import type { LoggedJob } from '../readers/job-log.js';
import { type ImportedFile, isJobLog } from './imported-file.js';
import type { Source } from './source-schema.js';

/** The keys of a source that change its jobs' estimates and limits. */
export const RETIMING_KEYS = ['estimates', 'estimateFactor', 'maxLimit'] as const;

function withEstimate(job: LoggedJob, { estimates, estimateFactor = 1 }: Source, tally: ImportTally): LoggedJob {
  const { durationUs, limitUs } = job;
  const loggedUs = Math.min(job.estimateUs ?? Infinity, limitUs);
  const knownUs = estimates === 'perfect' ? Math.min(durationUs, limitUs) : loggedUs;
  const estimateUs = Math.max(1, Math.round(knownUs * estimateFactor));
  if (estimateUs === loggedUs) {
    return job;
  }
  tally.change('estimate replaced');
  // A plan never outlasts the limit, so that rises too. A job that its limit stopped still ends there.
  return estimateUs > limitUs
    ? { ...job, durationUs: Math.min(durationUs, limitUs), limitUs: estimateUs, estimateUs: undefined }
    : { ...job, estimateUs };
}

function withCap(job: LoggedJob, { maxLimit = Infinity }: Source, tally: ImportTally): LoggedJob {
  if (job.limitUs <= maxLimit) {
    return job;
  }
  tally.change(job.durationUs > maxLimit ? 'limit capped below its run time, so it fails' : 'limit capped');
  return { ...job, limitUs: maxLimit };
}

/** Gives a log's jobs the estimates that the source asks for, and then caps their limits. */
export function retimed(contents: ImportedFile, source: Source, place: Place): ImportedFile {
  const key = RETIMING_KEYS.find((each) => source[each] !== undefined);
  if (key === undefined) {
    return contents;
  }
  const { report } = contents;
  if (!isJobLog(contents)) {
    throw place.at(key).error(`"${key}" is for logs of jobs, and this is ${report.format}`, 'Remove it.');
  }
  const tally = new ImportTally(report.format);
  const jobs = contents.jobs.map((job) => withCap(withEstimate(job, source, tally), source, tally));
  return { ...contents, jobs, report: { ...report, changed: { ...report.changed, ...tally.report().changed } } };
}
