import type { ImportTally } from '../import-tally.js';
import type { LoggedJob } from '../job-log.js';

export function earliestSubmitUs(jobs: readonly LoggedJob[]): number {
  return jobs.reduce((earliest, { submitUs }) => Math.min(earliest, submitUs), Infinity);
}

/** Counts time from `originUs`, and calls the second job with the id 7 "7#2". It changes the jobs themselves, since copies would double the memory. */
export function finishedJobs(
  jobs: readonly LoggedJob[],
  originUs: number,
  tally: ImportTally,
  keepsUnevenJobs: boolean = false,
): LoggedJob[] {
  const taken = new Set(jobs.map(({ id }) => id));
  const hasRepeats = taken.size < jobs.length;
  const lastNumbers = new Map<string, number>();
  return jobs.map((job) => {
    const { nodes = 1, gpus, holdsWholeNodes } = job.request;
    if ((!holdsWholeNodes && !keepsUnevenJobs && job.cores % nodes !== 0) || gpus % nodes !== 0) {
      tally.change('uneven over its nodes, so it takes another count of them, or rounded shares');
    }
    let { id } = job;
    let number = lastNumbers.get(id);
    if (number !== undefined) {
      while (taken.has(id)) {
        number += 1;
        id = `${job.id}#${number}`;
      }
      taken.add(id);
      tally.change('id repeated, so "#" and a number were added');
    }
    if (hasRepeats) {
      lastNumbers.set(job.id, number ?? 1);
    }
    return Object.assign(job, { id, submitUs: job.submitUs - originUs });
  });
}
