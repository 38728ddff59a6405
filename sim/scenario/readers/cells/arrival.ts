import type { LoggedJob } from '../job-log.js';

export const ARRIVALS = ['eligible', 'submit'] as const;
export type Arrival = (typeof ARRIVALS)[number];

interface Instants {
  readonly submitUs: number;
  readonly eligibleUs: number | undefined;
  readonly startUs: number | undefined;
}

/** When a job joins the simulated queue, and its recorded wait from that same instant. */
export function arrivalOf(
  { submitUs, eligibleUs = submitUs, startUs }: Instants,
  arrival: Arrival,
  changes: string[],
): Pick<LoggedJob, 'submitUs' | 'recordedWaitUs'> {
  const arrivalUs = arrival === 'eligible' ? Math.max(submitUs, eligibleUs) : submitUs;
  if (startUs !== undefined && startUs < arrivalUs) {
    changes.push('starts before it is eligible, so its recorded wait is left out');
    return { submitUs, recordedWaitUs: undefined };
  }
  return { submitUs: arrivalUs, recordedWaitUs: startUs === undefined ? undefined : startUs - arrivalUs };
}
