import { NONE } from '../../../src/protocol/ids.js';
import type { FAULT_PHASES } from '../../trace/record.js';
import type { Series } from './series.js';
import type { TimeWindow } from './time-axis.js';

export enum Ending {
  Succeeded,
  Failed,
  /** Killed, or lost with its worker. */
  Killed,
  Unfinished,
  Forsaken,
  /** A finding says so. */
  OutlivedCancel,
}

/** What a worker does. Up to `Waiting` these hold its cores, and are stacked from the bottom up. */
export enum Activity {
  Succeeded,
  Failed,
  Killed,
  Unfinished,
  OutlivedCancel,
  Waiting,
  Transfer,
  FailedTransfer,
}

export interface AttemptTimes {
  readonly worker: number;
  readonly cores: number;
  readonly sentUs: number;
  /** `NONE` if its process never started. */
  readonly startUs: number;
  readonly endUs: number;
  readonly ending: Ending;
}

export interface Attempt extends AttemptTimes {
  readonly task: string;
}

export interface WorkerTransfer extends TimeWindow {
  /** The receiver, or the sender if the manager receives. */
  readonly worker: number;
  readonly activity: Activity.Transfer | Activity.FailedTransfer;
}

export interface NamedTransfer extends WorkerTransfer {
  readonly file: string;
  /** Empty if a log does not say. */
  readonly source: string;
  readonly outcome: string;
}

export interface Incident {
  readonly timeUs: number;
  /** Of a fault, or a client's cancel. */
  readonly phase: (typeof FAULT_PHASES)[number] | 'cancel';
  /** The fault's kind, or the task that is cancelled. */
  readonly subject: string;
  /** Negative if no worker is hit. */
  readonly worker: number;
}

export interface Incidents {
  readonly kept: readonly Incident[];
  readonly total: number;
  readonly faultKinds: readonly string[];
}

export interface Level {
  readonly row: number;
  readonly activity: Activity;
  /** If running attempts were summed by colour, and not by how they ended. */
  readonly group?: number | undefined;
  readonly series: Series;
}

export interface TimelineSums {
  /** The workers in each row. */
  readonly rowWorkers: number;
  /** For each row and activity that occurs in it, the mean cores held or transfers under way. */
  readonly levels: readonly Level[];
  /** Above 0 where an attempt was forsaken. */
  readonly forsaken: readonly { readonly row: number; readonly series: Series }[];
}

/** All that a timeline can show of a run, at any zoom. It is plain data. */
export interface TimelineData {
  readonly workerNames: readonly string[];
  /** Undefined if the workers' sizes are not known. */
  readonly workerCores: readonly number[] | undefined;
  readonly attemptCount: number;
  /** Every attempt; or, if there are `sums`, those of the featured tasks. */
  readonly attempts: readonly Attempt[];
  readonly transfers: readonly NamedTransfer[];
  /** Only for a run with too many attempts and transfers to keep. */
  readonly sums: TimelineSums | undefined;
  /** The tasks that a finding names. */
  readonly featured: readonly string[];
  /** How many of their attempts are missing from `attempts`. */
  readonly featuredLeftOut: number;
  readonly incidents: Incidents;
}

const ACTIVITIES_BY_ENDING: Readonly<Record<Ending, Activity>> = {
  [Ending.Succeeded]: Activity.Succeeded,
  [Ending.Failed]: Activity.Failed,
  [Ending.Killed]: Activity.Killed,
  [Ending.Unfinished]: Activity.Unfinished,
  [Ending.Forsaken]: Activity.Waiting,
  [Ending.OutlivedCancel]: Activity.OutlivedCancel,
};

export const ACTIVITY_LABELS: Readonly<Record<Activity, string>> = {
  [Activity.Succeeded]: 'ran and succeeded',
  [Activity.Failed]: 'ran and failed',
  [Activity.Killed]: 'killed or lost',
  [Activity.Unfinished]: 'still running',
  [Activity.OutlivedCancel]: 'outlived its cancel',
  [Activity.Waiting]: 'waiting to start',
  [Activity.Transfer]: 'transfer',
  [Activity.FailedTransfer]: 'failed transfer',
};

export function activityOf({ ending }: AttemptTimes): Activity {
  return ACTIVITIES_BY_ENDING[ending];
}

export function waitEndUs({ startUs, sentUs, endUs, ending }: AttemptTimes): number {
  if (startUs !== NONE) {
    return startUs;
  }
  // An attempt with an outcome has run, even if the trace does not say from when.
  return ending === Ending.Succeeded || ending === Ending.Failed ? sentUs : endUs;
}
