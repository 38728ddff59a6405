import type { TaskId, WorkerId } from '../../../src/protocol/ids.js';
import type { Seams } from '../../scenario/part.js';
import type { SystemReport } from '../../scenario/system.js';
import type { StopReason } from '../../trace/record.js';
import type { Services } from '../services.js';

export interface Declared {
  readonly faults: readonly string[];
  readonly waives: Readonly<Record<string, string>>;
  /** Present for a system on the host protocol, which shows none of our messages and sends real heartbeats. */
  readonly timeouts?: { readonly longestUs: number; readonly connectionUs: number };
}

/** The programs on all the hosts of one run: ours, or a real system's. */
export interface HostPrograms {
  /** Brings up the manager, and the workers that are not absent. The client's host starts after the faults do. */
  start(absent: ReadonlySet<WorkerId>): void;
  /** Whether the client has heard that the task is over. */
  hasEnded(task: TaskId): boolean;
  /** Whether the manager is in the middle of some work. */
  readonly isBusy: boolean;
  /** The scheduler's longest timeout, if the scenario's settings do not tell it. */
  readonly longestTimeoutUs?: number;
  /** If the system may be slow to act on a cancel: for how long, beyond the time that it records as busy. */
  readonly cancelLagUs?: number;
  /** Set before the start, for a system that writes logs of its own: the folder to keep them in. */
  logFolder?: string | undefined;
  /** What a system says of itself. Its timers may never end. */
  readonly declared?: Declared;
  /** The manager's code was cut off in the middle of a call, and must get no other. */
  abandon?(): void;
  /** The run is over. They make their last records, and let go of any process. */
  close(stoppedBy: StopReason): void;
  /** Asked after `close`. */
  report?(): SystemReport;
}

export type InstallPrograms = (world: Services, seams: Seams) => HostPrograms;
