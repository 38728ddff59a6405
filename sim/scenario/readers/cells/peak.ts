import type { LoggedJob } from '../job-log.js';

/** A job, and when it began to hold its resources without a break. */
export interface Holding {
  readonly job: LoggedJob;
  readonly startUs: number | undefined;
}

/** The most that was surely held at once. A job with no start time is not known to overlap any other. */
export function peakHeld(holdings: readonly Holding[], amountOf: (job: LoggedJob) => number): number {
  const changeByTimeUs = new Map<number, number>();
  const add = (timeUs: number, amount: number): void => {
    changeByTimeUs.set(timeUs, (changeByTimeUs.get(timeUs) ?? 0) + amount);
  };
  let peak = 0;
  for (const { job, startUs } of holdings) {
    const amount = amountOf(job);
    peak = Math.max(peak, amount);
    if (startUs !== undefined && amount > 0) {
      add(startUs, amount);
      add(startUs + job.durationUs, -amount);
    }
  }
  let held = 0;
  for (const timeUs of Float64Array.from(changeByTimeUs.keys()).sort()) {
    held += changeByTimeUs.get(timeUs) ?? 0;
    peak = Math.max(peak, held);
  }
  return peak;
}

/** A job with no recorded wait is taken to have started at once, so that a lack of GPUs is never invented. */
export function gpuHolding(job: LoggedJob): Holding {
  return { job, startUs: job.submitUs + (job.recordedWaitUs ?? 0) };
}
