import type { Site } from '../../../src/slurm/site.js';
import type { ClusterConfig, WorkerConfig } from '../../scenario/scenario.js';
import type { HostedSystemName } from '../../scenario/system.js';
import type { Workload } from '../../scenario/workload/workload.js';

export type WorkerFacts = Pick<WorkerConfig, 'name' | 'capacity' | 'features'> & Partial<WorkerConfig>;

/** What tells the failures that a workload asks for from the others. */
export interface DeclaredWork {
  readonly workload: Pick<Workload, 'durationUs' | 'failingRuns'>;
  /** Retries after a task's own process failed. */
  readonly maxFailures: number;
}

/** What was declared before the run. Everything else that checks and metrics know comes from trace records. */
export interface RunFacts {
  /** A real system's log has no truth beside it, and no counted work. */
  readonly isFromLog?: true;
  readonly workload: Pick<Workload, 'taskCount' | 'files' | 'plans' | 'spec' | 'taskName' | 'fileName'>;
  /** A log has none, so its failures stay as they are. */
  readonly declared?: DeclaredWork;
  readonly workers: readonly WorkerFacts[];
  /** For its links, of which a log says nothing. */
  readonly cluster?: ClusterConfig;
  /** Its limits, partitions and reservations bound what a correct scheduler may start. */
  readonly site?: Site | undefined;
  /** The figures leave out this much time from the first submission. */
  readonly warmUpUs?: number;
  /** For a system on the host protocol, which has declared its longest timeout: the rules that it waives. */
  readonly waived?: ReadonlySet<string> | undefined;
  /** On the host protocol, a dispatch is not seen until a process starts, and tries need not be reported. */
  readonly hostedSystem?: HostedSystemName | undefined;
  /** A quiet spell shorter than this may still be ended by one of the scheduler's timeouts. */
  readonly stallThresholdUs: number;
  /** How long after a fault on a connection the manager may still be wrong about that worker. */
  readonly healingUs: number;
  /** A message that is late by no more than this gives a scheduler no cause to give anything up. */
  readonly harmlessDelayUs: number;
  /** Room that is unused for longer than this is waste, unless the scheduler's policy says how long it waits. */
  readonly idleThresholdUs: number;
  /** How long an input may wait for a busy manager. */
  readonly managerLagUs: number;
  /** How long a cancel may take from the client to a manager that is not busy. */
  readonly cancelReachesUs: number;
  /** How long a process may outlive its task's cancel on a healthy connection. */
  readonly cancelGraceUs: number;
}
