import type { LoggedJob } from '../job-log.js';

/** A batch system takes up to this long to notice that a job is at its limit, and to kill it. */
const KILL_DELAY_US = 120e6;

/** A job that outlived its limit by more than a kill takes was not bound by it, and its work must not be lost. */
export function timesWithin(
  durationUs: number,
  limitUs: number,
  changes: string[],
): Pick<LoggedJob, 'durationUs' | 'limitUs' | 'estimateUs'> {
  if (durationUs > limitUs + KILL_DELAY_US) {
    changes.push('ran far past its limit, so that is only an estimate');
    return { durationUs, limitUs: Infinity, estimateUs: limitUs };
  }
  if (durationUs > limitUs) {
    changes.push('ran past its limit, so it is cut to it');
  }
  return { durationUs: Math.min(durationUs, limitUs), limitUs, estimateUs: undefined };
}
