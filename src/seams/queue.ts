import type { TaskId } from '../protocol/ids.js';
import type { HeldSize } from '../protocol/machine.js';
import type { Resources, TaskSpec } from '../protocol/task.js';

/**
 * - `started`: it is on its way to a worker. The queue drops it.
 * - `held`: it waits for a lost input or a suitable worker. The queue drops it, and will be given it again.
 * - `no-room`: no worker has room for it, nor for any task that needs at least as much. It stays.
 * - `reserved`: it would delay a reservation, and so would any task that needs as much for as long. It stays.
 * - `passed-over`: there is room, but not where this task may go. It stays.
 */
export type StartOutcome = 'started' | 'held' | 'no-room' | 'reserved' | 'passed-over';

export type Space = Pick<Resources, 'memoryBytes' | 'diskBytes'>;

export interface Room extends Space {
  readonly footprintBytes: number;
}

/** Why a task was passed over, in a form that lets a queue pass over its like without trying each. */
export interface Obstacle {
  /** Tasks with the same cores, GPUs, features and group may go to the same workers. */
  readonly group: string;
  /** The disk that the task's files and the task itself take on any worker. */
  readonly footprintBytes: number;
  /** The most that those workers could give a task of the group now. */
  mostRoom(): Room;
}

/** Room that is set aside for a waiting task, from one offer to the next. */
export interface Booking {
  readonly task: TaskId;
  /** Infinity while it has none. */
  readonly startUs: number;
}

/** Plans with the bookings that a queue keeps. In each offer, `restore` comes before `moveUp` and `startIfDue`. */
export interface Calendar {
  /** A booking that has no room yet. */
  open(task: TaskId): Booking;
  /**
   * Sets aside the room of all these again. One slips only if a task has overrun or a worker is gone.
   * Returns whether a task has ended or a worker has changed since the last offer, so that some may move up.
   */
  restore(bookings: readonly Booking[]): boolean;
  /** Moves it to the earliest time that leaves all others as they are. */
  moveUp(booking: Booking): void;
  /** `reserved` means that it keeps its booking. With `passed-over` it was due, could not start, and has lost it. */
  startIfDue(booking: Booking): Exclude<StartOutcome, 'no-room'>;
}

/** The manager's offer to start tasks now. */
export interface Offer {
  readonly nowUs: number;
  /** Cores that are still on offer. At zero, trying more tasks is useless. */
  readonly freeCores: number;
  /** The place in the order of submission that the next task to be submitted will get. */
  readonly nextOrder: number;
  tryStart(task: TaskId): StartOutcome;
  /** Of the task that `tryStart` has just passed over. Nothing if only a part's choice stood in its way. */
  obstacle?(): Obstacle | undefined;
  /** Whether there are workers for the task now, clear of the reservations. It starts nothing. */
  couldStart(task: TaskId): boolean;
  /** Whether some worker has this much free, whatever its features and reservations. */
  hasRoomFor?(need: Resources): boolean;
  /** Calls `wake` once, at the next change to a worker that has these features or to what it has free. */
  watchWorkersWith?(features: readonly string[], wake: () => void): void;
  /**
   * The most memory and the most disk that are free on workers with the cores, GPUs and features for the task.
   * Each is Infinity if the task needs none.
   */
  mostSpaceFor(task: TaskId): Space;
  /** The same, less what reservations are sure to take between now and the task's limit. */
  mostUnreservedSpaceFor(task: TaskId): Space;
  /**
   * Sets aside room for a queued task, at the earliest time that the limits of running tasks and earlier reservations
   * allow. For the rest of this offer, no task starts that would delay it. Returns that time. Nothing is set aside if
   * it returns Infinity (no such time is in sight) or `NONE` (room is not what the task lacks).
   */
  reserve(task: TaskId): number;
  /** False if a reservation for the task would begin at that time or later, whatever else is reserved first. */
  mayReserveBefore?(task: TaskId, timeUs: number): boolean;
  /** For reservations that outlast the offer. It is not to be used beside `reserve`. */
  calendar(): Calendar;
}

/** Decides the order in which ready tasks are tried. `order` is a task's place in the order of submission. */
export interface Queue {
  add(task: TaskId, spec: TaskSpec, order: number): void;
  /** Takes out a task that was cancelled while it was queued. */
  remove(task: TaskId, spec: TaskSpec, order: number): void;
  schedule(offer: Offer): void;
  /** After a restart of the manager, for a task that still runs. From then on it counts as started by this queue. */
  adopt?(task: TaskId, spec: TaskSpec, order: number): void;
  /** A task that this queue started no longer runs. */
  stopped?(task: TaskId, spec: TaskSpec): void;
  sizes?(): readonly HeldSize[];
}
