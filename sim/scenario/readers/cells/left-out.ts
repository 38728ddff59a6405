import type { LeftOut, LoggedJob } from '../job-log.js';

/** A job that was withdrawn sooner says nothing of the queue. */
export const LEAST_TELLING_WAIT_US = 60e6;

/** A dropped record of a job, in the log's own times. */
export interface DroppedJob {
  readonly id: string | undefined;
  readonly submitUs: number | undefined;
  /** An array's range stands for several. */
  readonly jobs: number;
  readonly cores: number;
  /** Of one that never started. `untilUs` is undefined if it is still in the queue. */
  readonly queued?: { readonly untilUs: number | undefined; readonly limitUs: number };
  readonly durationUs?: number;
}

/** A job that never started counts for the work that it could have done while it waited. */
export function leftOutOf(dropped: readonly DroppedJob[], kept: readonly LoggedJob[], originUs: number): LeftOut[] {
  const keptIds = new Set(dropped.length === 0 ? [] : kept.map(({ id }) => id));
  const endsUs = [
    ...kept.map(({ submitUs, recordedWaitUs = 0, durationUs }) => submitUs + recordedWaitUs + durationUs),
    ...dropped.map(({ submitUs = 0 }) => submitUs),
  ];
  const endUs = endsUs.reduce((last, timeUs) => Math.max(last, timeUs), 0);
  return dropped.flatMap(({ id = '', submitUs, jobs, cores, queued, durationUs = 0 }) => {
    const waitUs = (queued?.untilUs ?? endUs) - (submitUs ?? 0);
    if (keptIds.has(id) || (queued !== undefined && waitUs <= LEAST_TELLING_WAIT_US)) {
      return [];
    }
    const runUs = queued === undefined || submitUs === undefined ? durationUs : Math.min(waitUs, queued.limitUs);
    const coreUs = jobs * cores * Math.max(0, runUs);
    return [{ submitUs: submitUs === undefined ? undefined : submitUs - originUs, jobs, coreUs }];
  });
}
