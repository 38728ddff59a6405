export const QUEUE_NAMES = [
  'greedy',
  'fifo',
  'easy',
  'sjbf',
  'conservative',
  'priority',
  'fair',
  'replanning',
] as const;
export const PLACEMENT_NAMES = ['cached-bytes', 'first-fit', 'random', 'most-free'] as const;
export const RECOMPUTE_MOMENTS = ['when-needed', 'at-once'] as const;
export const WORKER_ORDERS = ['listed', 'random'] as const;
export const POOL_MODES = ['fifo', 'fair'] as const;

/** A pool of the `fair` queue. Its name is unique in the whole tree. */
export interface PoolSettings {
  readonly name: string;
  /** How it orders its own pools and task sets. */
  readonly mode: (typeof POOL_MODES)[number];
  /** With fewer running tasks than this, it goes before the siblings that have their minimum. */
  readonly minShare: number;
  readonly weight: number;
  readonly pools: readonly PoolSettings[];
}

interface RetrySettings {
  /** Retries after the task's own process failed. */
  readonly maxFailures: number;
  /** Retries after anything else: a lost worker, a forsaken attempt, an unanswered request. */
  readonly maxSetbacks: number;
  /** How often one task may be run again to recompute its lost outputs. */
  readonly maxRecoveries: number;
  readonly backoffUs: number;
  readonly maxBackoffUs: number;
}

interface TransferSettings {
  readonly perSource: number;
  readonly perDestination: number;
  /** How long a source may take to answer a request. */
  readonly connectTimeoutUs: number;
  /** How long an accepted transfer may go without a byte. A slow one that keeps moving never times out. */
  readonly idleTimeoutUs: number;
}

interface BackfillSettings {
  /** How many waiting tasks a pass of the `replanning` queue looks at. */
  readonly depth: number;
  /** Whether a reservation takes all of each of its workers, however little the task needs. */
  readonly wholeWorkers: boolean;
}

/** What the manager does about the files of a worker that it has lost. */
interface LossSettings {
  /** `when-needed` waits until a reader of the file has its turn in the queue. */
  readonly recompute: (typeof RECOMPUTE_MOMENTS)[number];
  /** Whether the files that survive elsewhere are brought back to their number of replicas. */
  readonly replicate: boolean;
}

export interface SchedulerSettings {
  readonly queue: (typeof QUEUE_NAMES)[number];
  /** The pools under the root of the `fair` queue. */
  readonly pools: readonly PoolSettings[];
  readonly backfill: BackfillSettings;
  /** Under `fifo` and strict `priority`: when a task of an array starts and the next does not fit, the rest go to the back. */
  readonly arraysYield: boolean;
  /** Under `priority`: whether a task that does not fit holds up all behind it. */
  readonly strictPriority: boolean;
  /** When workers look for tasks past their limits. Without it, a task is stopped at its limit. */
  readonly limitChecks: { readonly firstUs: number; readonly everyUs: number } | undefined;
  readonly placement: (typeof PLACEMENT_NAMES)[number];
  /** The order in which the workers that are there from the start join. Placements break ties by it. */
  readonly workerOrder: (typeof WORKER_ORDERS)[number];
  /** Copies kept of each output. */
  readonly replicas: number;
  readonly afterLoss: LossSettings;
  readonly retry: RetrySettings;
  readonly transfers: TransferSettings;
  /** A worker that is to blame for the failures of at least `afterFailures` tasks in a row gets no work for `forUs`. */
  readonly exclusion: { readonly afterFailures: number; readonly forUs: number };
  readonly heartbeat: { readonly intervalUs: number; readonly timeoutUs: number };
  /** How long a request may go unconfirmed before it counts as lost. */
  readonly requestTimeoutUs: number;
  /** An attempt gets a second copy once it is `slowdown` times older than the mean of its stage. Infinity for never. */
  readonly speculation: { readonly slowdown: number; readonly minFinished: number };
  /** What becomes of a task whose dependency can no longer hold. */
  readonly brokenDependency: 'fail' | 'wait';
  /** How many finished tasks the history keeps. */
  readonly historyLimit: number;
}
