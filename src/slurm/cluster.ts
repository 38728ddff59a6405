import type { PendingReason } from '../protocol/pending-reasons.js';
import type { NodeSet } from '../support/node-set.js';
import type { Admission } from './admission.js';
import type { Calendar } from './calendar.js';
import type { Job, Placement } from './job.js';
import type { PendingJobs } from './pending-jobs.js';
import type { Preemption } from './preemption.js';
import type { Room } from './room.js';
import type { RunningJobs } from './running-jobs.js';
import type { Site } from './site.js';

/** `limited` is for a job that a limit holds. A job that has preempted others is `busy` until they are gone. */
export type StartResult = 'started' | 'limited' | 'busy';

/** What both scheduling loops work on. */
export interface Cluster {
  readonly site: Site;
  readonly nowUs: number;
  readonly pending: PendingJobs;
  readonly running: RunningJobs;
  readonly room: Room;
  readonly calendar: Calendar;
  readonly admission: Admission;
  readonly preemption: Preemption;
  /** It changes nothing. */
  place(job: Job, allowed: NodeSet): Placement | undefined;
  /** A job that starts stays in `pending` until the pass is over. */
  start(job: Job, placement: Placement | undefined): StartResult;
  setReason(job: Job, reason: PendingReason): void;
}

/** Whether the job is old and important enough to hold up others. */
export function mayReserve({ site: { backfill }, nowUs }: Cluster, job: Job): boolean {
  return job.priority >= backfill.minPriorityToReserve && nowUs - job.eligibleUs >= backfill.minAgeToReserveUs;
}
