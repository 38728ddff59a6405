import type { RecoverySubmitted, ReplicaBelief, TaskMoved, WorkerBelief } from '../../protocol/manager-io.js';
import type { Dispatch, Heartbeat, Result, Submit, ToWorker } from '../../protocol/messages.js';

/** What a manager must know of a worker to count on it. */
export type Hello = Pick<Heartbeat, 'worker' | 'incarnation' | 'capacity' | 'features'>;

/** One fact on the manager's disk. Most are its own inputs and outputs, as they were. */
export type JournalEntry =
  | { readonly kind: 'epoch'; readonly epoch: number }
  | { readonly kind: 'hello'; readonly hello: Hello }
  | { readonly kind: 'dispatched'; readonly dispatch: Dispatch; readonly atUs: number }
  | Extract<ToWorker, { kind: 'kill' | 'fetch' | 'upload' }>
  | Submit
  | Result
  | TaskMoved
  | RecoverySubmitted
  | WorkerBelief
  | ReplicaBelief;
