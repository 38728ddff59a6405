// A run as a series of pictures. A frame shares with the one before it all that has not changed.

/** Of a task or a file on a worker. A task is `coming` while one of its inputs is. */
export type Presence = 'absent' | 'coming' | 'there';

export interface Holding {
  readonly name: string;
  /** 0 for a file. */
  readonly cores: number;
  readonly belief: Presence;
  readonly truth: Presence;
  /** The followed task, or one of its inputs. */
  readonly isFollowed: boolean;
  /** Whether belief and truth differ, and for longer than news takes. It is set in hindsight. */
  isAtOdds: boolean;
}

export interface Gauge {
  readonly label: string;
  readonly value: number;
  readonly limit: number | undefined;
}

export interface WorkerFrame {
  /** A few words. Empty while there is nothing unusual to say. */
  readonly believedStatus: string;
  readonly trueStatus: string;
  readonly tasks: readonly Holding[];
  /** Those that some task has yet to read, and the workload's results. */
  readonly files: readonly Holding[];
  readonly undrawnFiles: number;
  readonly gauges: readonly Gauge[];
}

export const TASK_GROUPS = ['done', 'failed', 'cancelled', 'running', 'ready', 'waiting'] as const;
export type TaskGroup = (typeof TASK_GROUPS)[number];

export interface ManagerFrame {
  readonly status: string;
  readonly counts: Readonly<Record<TaskGroup, number>>;
  /** The tasks that have been READY the longest. */
  readonly queue: readonly string[];
  readonly gauges: readonly Gauge[];
}

/** Between two hosts, by their ids. */
export interface Wire {
  readonly from: number;
  readonly to: number;
  /** A file is `awaited` from the request until its first byte. */
  readonly kind: 'message' | 'transfer' | 'awaited' | 'failure';
}

export interface Caption {
  readonly side: 'belief' | 'truth';
  readonly text: string;
}

export interface FollowedFrame {
  readonly state: string;
  /** How often it has come back to READY. */
  readonly returns: number;
}

/** The state after all that happens at one instant. */
export interface Frame {
  readonly timeUs: number;
  readonly manager: ManagerFrame;
  readonly workers: readonly WorkerFrame[];
  readonly wires: readonly Wire[];
  readonly followed: FollowedFrame | undefined;
  readonly captions: readonly Caption[];
  /** Something goes wrong, or happens to the followed task. */
  readonly isNotable: boolean;
}

export interface KeyMoment {
  readonly timeUs: number;
  readonly text: string;
}

export interface Film {
  /** Those that are drawn. */
  readonly workers: readonly { readonly name: string; readonly cores: number }[];
  readonly undrawnWorkers: number;
  readonly taskCount: number;
  readonly followedTask: string;
  readonly frames: readonly Frame[];
  /** Above 1 for a long run, of which only so many instants have a frame. */
  readonly instantsPerFrame: number;
  /** In order. The last is the run's end. */
  readonly keyMoments: readonly KeyMoment[];
}
