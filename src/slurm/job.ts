import type { TaskId, WorkerId } from '../protocol/ids.js';
import type { PendingReason } from '../protocol/pending-reasons.js';
import type { NodeSet } from '../support/node-set.js';
import type { Demand } from './demand.js';
import type { Owner } from './directory.js';
import type { Tres } from './site.js';

/** All that decides where a job fits. Jobs that are alike in it share one. */
export interface Shape {
  readonly demand: Demand;
  /** The nodes that could take part in it if they were idle. */
  readonly suited: NodeSet;
  /** It fits on no fewer. */
  readonly leastNodes: number;
  readonly tres: Tres;
  readonly gpuTypes: readonly string[];
  readonly reservation: string | undefined;
}

export interface Share {
  readonly node: WorkerId;
  readonly cores: number;
  readonly memoryBytes: number;
  readonly gpus: number;
}

/** A job while it holds nodes. */
export interface Run {
  readonly job: Job;
  readonly shares: readonly Share[];
  readonly tres: Tres;
  readonly startUs: number;
  /** By its limit, or by its grace time once it is preempted. */
  endUs: number;
  isPreempted: boolean;
}

export interface Job {
  readonly task: TaskId;
  /** Its place in the order of submission. */
  readonly order: number;
  readonly owner: Owner;
  readonly shape: Shape;
  /** Its time limit, or a year if it has none. */
  readonly plannedUs: number;
  /** The part of its priority that never changes. */
  readonly fixedPriority: number;
  priority: number;
  /** Being requeued counts as a submission. */
  submitUs: number;
  /** It starts no sooner, and ages from then on. */
  eligibleUs: number;
  /** When it last preempted others. */
  preemptedOthersUs: number;
  reason: PendingReason | undefined;
  run: Run | undefined;
}

/** Where a job could start, once its victims, if it has any, are gone. */
export interface Placement {
  readonly shares: readonly Share[];
  readonly victims: readonly Run[];
}
