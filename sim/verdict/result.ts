import type { ImportReport } from '../scenario/readers/job-log.js';
import type { Unmodelled } from '../scenario/site/settings.js';
import type { SystemReport } from '../scenario/system.js';
import type { FindingKind, Verdict } from '../scenario/verdicts.js';
import type { StopReason } from '../trace/record.js';

export const RESULT_FORMAT_VERSION = 1;

export interface Finding {
  readonly kind: FindingKind;
  /** One or two sentences in scheduler terms. */
  readonly message: string;
  /** The tasks concerned, the clearest case first; at most 100. */
  readonly tasks: readonly string[];
  /** The facts behind the message, a line each. */
  readonly evidence: readonly string[];
  /** The same facts as data. Their keys depend on the kind. */
  readonly details: Readonly<Record<string, unknown>>;
}

export interface TaskCounts {
  readonly total: number;
  readonly done: number;
  readonly failed: number;
  readonly cancelled: number;
  readonly unfinished: number;
}

export interface WaitMetrics {
  readonly meanWaitSeconds: number;
  readonly medianWaitSeconds: number;
  readonly p95WaitSeconds: number;
  readonly p99WaitSeconds: number;
  readonly maxWaitSeconds: number;
  readonly meanBoundedSlowdown: number;
  readonly medianBoundedSlowdown: number;
  readonly p95BoundedSlowdown: number;
  readonly p99BoundedSlowdown: number;
  /** From when a task is first eligible to its end. */
  readonly meanResponseSeconds: number;
  readonly medianResponseSeconds: number;
  readonly p95ResponseSeconds: number;
  readonly p99ResponseSeconds: number;
}

/** Of the waits that a log records. */
export interface RecordedMetrics extends WaitMetrics {
  readonly tasks: number;
  /** The simulated figures of the same tasks. Only if `metrics` covers others too. */
  readonly simulated?: WaitMetrics;
}

/** Of the started tasks of a log that have a user, a queue, an account, a size or a period in common. */
export interface GroupMetrics extends WaitMetrics {
  readonly tasks: number;
  /** Of each task's last run. */
  readonly coreHours: number;
  /** Those that have a recorded wait. */
  readonly recordedTasks: number;
  readonly recordedMeanWaitSeconds: number | null;
}

/** Of the tasks that were submitted from one time until before another. */
export interface PeriodMetrics extends GroupMetrics {
  readonly fromSeconds: number;
  readonly toSeconds: number;
}

/** Over the time after the warm-up. Each utilization is a share from 0 to 1. */
export interface UseMetrics {
  /** Of the cores. */
  readonly utilization: number;
  readonly memoryUtilization: number;
  readonly gpuUtilization: number;
  /** Of `RunResult.busiestLink`. */
  readonly linkUtilization: number;
  readonly managerUtilization: number;
  /** Tasks that are eligible and not running. */
  readonly meanQueueLength: number;
  readonly peakQueueLength: number;
  readonly coreHours: number;
  /** The part of `coreHours` that went to attempts other than the one that got each task done. */
  readonly lostCoreHours: number;
  /** The time for which workers were paid. */
  readonly workerHours: number;
  readonly cost: number;
  /** By the workers' `idleWatts` and `busyWatts`. */
  readonly energyKwh: number;
  readonly tasksPerSecond: number;
}

export interface Metrics extends WaitMetrics, UseMetrics {
  /** The tasks that the waits and slowdowns cover. */
  readonly measuredTasks: number;
  /** Failed for a reason that was neither their own nor a dependency's, such as lost workers. */
  readonly strandedTasks: number;
  readonly attempts: number;
  /** Those after a task's first. */
  readonly repeatedAttempts: number;
  readonly forsakenAttempts: number;
  readonly speculativeAttempts: number;
  readonly recoveryTasks: number;
  readonly transfers: number;
  readonly failedTransfers: number;
  readonly transferredBytes: number;
  readonly managerBusySeconds: number;
  /** The time for which excluded workers got no work, summed over them. */
  readonly excludedWorkerSeconds: number;
}

export interface BatchRate {
  readonly tasks: number;
  readonly seconds: number;
  readonly tasksPerSecond: number;
}

interface FaultReport {
  readonly kind: string;
  /** How often it took effect. */
  readonly fired: number;
}

export interface FetchFailures {
  readonly cause: string;
  /** The host that the workers' errors named, if any. */
  readonly peer: string | null;
  readonly count: number;
}

/** What `--json` prints and `summary.json` holds. */
export interface RunResult extends Partial<SystemReport> {
  readonly formatVersion: number;
  readonly version: string;
  readonly name: string;
  readonly variant: string | null;
  readonly seed: number;
  /** Only in the result of a run under the real clock. */
  readonly live?: true;
  readonly verdict: Verdict;
  readonly digest: string;
  readonly makespanSeconds: number;
  readonly stoppedBy: StopReason;
  readonly tasks: TaskCounts;
  /** How many tasks failed for each reason. */
  readonly failureReasons: Readonly<Record<string, number>>;
  readonly findings: readonly Finding[];
  readonly metrics: Metrics;
  /** Such as `manager out` or `rack0 in`. Null if no bytes crossed a link that has a limit. */
  readonly busiestLink: string | null;
  /** One for each imported file. */
  readonly imports: readonly ImportReport[];
  /** Only for a Slurm site: its settings that affect scheduling, and that the run left out. */
  readonly site?: { readonly unmodelled: readonly Unmodelled[] };
  /** Null unless an imported log records waits. */
  readonly recorded: RecordedMetrics | null;
  /** By the names in the imported logs. */
  readonly users: Readonly<Record<string, GroupMetrics>>;
  readonly queues: Readonly<Record<string, GroupMetrics>>;
  readonly accounts: Readonly<Record<string, GroupMetrics>>;
  /** The logs' jobs by their cores: `1`, `2`, `3-4`, `5-8` and so on. */
  readonly sizes: Readonly<Record<string, GroupMetrics>>;
  /** The logs' jobs by when they were submitted, in at most 12 equal periods. Empty ones are left out. */
  readonly periods: readonly PeriodMetrics[];
  /** The manager's counted work, by label. */
  readonly work: Readonly<Record<string, { readonly steps: number; readonly seconds: number }>>;
  /** The most that the scheduler was seen to hold, by label. */
  readonly peakSizes: Readonly<Record<string, number>>;
  /** One for each of the scenario's faults. */
  readonly faults: readonly FaultReport[];
  /** The most frequent first. */
  readonly fetchFailures: readonly FetchFailures[];
  /** One for each finished batch of a `batches` workload. */
  readonly batches: readonly BatchRate[];
  /** Whether the run went as the scenario's `expect` says, and if not, how it differed. */
  readonly expectation: { readonly met: boolean; readonly problems: readonly string[] };
}
