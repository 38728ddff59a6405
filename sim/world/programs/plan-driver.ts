import type { TaskId } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import type { TaskState } from '../../../src/protocol/task-state.js';
import type { Seams } from '../../scenario/part.js';
import type { Uses } from '../services.js';
import type { ManagerConnection } from './manager-connection.js';

/** What a driver asks of the client that it works for. */
export interface DriverClient {
  readonly connection: ManagerConnection;
  submit(first: TaskId, count: number, changes?: Partial<TaskSpec>): void;
  cancel(task: TaskId): void;
  move(task: TaskId, from: TaskState, to: TaskState, reason: Reason): void;
}

export interface DriverSurroundings
  extends Uses<'engine' | 'trace' | 'scenario' | 'external' | 'errors' | 'interference'> {
  readonly seams: Seams;
  readonly client: DriverClient;
}

/** Submits one plan's tasks as the run goes. */
export interface PlanDriver {
  start(): void;
  /** One of the plan's own tasks has reached a final state. This is called in the middle of the manager's step. */
  taskEnded(task: TaskId, state: TaskState, reason: Reason): void;
  /** Returns whether the cancel was the driver's to handle. If not, it goes to the manager. */
  cancel?(task: TaskId): boolean;
  shutDown?(): void;
  sizes?(): readonly HeldSize[];
}
