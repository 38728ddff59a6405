import type { LoggedJob } from '../job-log.js';

/** A job, and when it began to hold its resources without a break. */
export interface Holding {
  readonly job: LoggedJob;
  readonly startUs: number | undefined;
}

/** The most that was surely held at once. A job with no start time is not known to overlap any other. */
export function peakHeld(holdings: readonly Holding[], amountOf: (job: LoggedJob) => number): number {
  const timesUs = new Float64Array(2 * holdings.length);
  const changes = new Float64Array(2 * holdings.length);
  let count = 0;
  let peak = 0;
  for (const { job, startUs } of holdings) {
    const amount = amountOf(job);
    peak = Math.max(peak, amount);
    if (startUs !== undefined && amount > 0) {
      timesUs.set([startUs, startUs + job.durationUs], count);
      changes.set([amount, -amount], count);
      count += 2;
    }
  }

  // At one instant, ends come first.
  const order = Uint32Array.from({ length: count }, (_, index) => index).sort(
    (a, b) => (timesUs[a] as number) - (timesUs[b] as number) || (changes[a] as number) - (changes[b] as number),
  );
  let held = 0;
  for (const index of order) {
    held += changes[index] as number;
    peak = Math.max(peak, held);
  }
  return peak;
}

/** A job with no recorded wait is taken to have started at once, so that a lack of GPUs is never invented. */
export function gpuHolding(job: LoggedJob): Holding {
  return { job, startUs: job.submitUs + (job.recordedWaitUs ?? 0) };
}
