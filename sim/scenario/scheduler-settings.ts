import * as z from 'zod';
import {
  PLACEMENT_NAMES,
  POOL_MODES,
  type PoolSettings,
  QUEUE_NAMES,
  RECOMPUTE_MOMENTS,
  type SchedulerSettings,
  WORKER_ORDERS,
} from '../../src/settings.js';
import { count, name, onDemand, period, refuse, time } from '../input/fields.js';
import { LIMITS } from '../input/limits.js';
import { quote } from '../input/quote.js';
import { formatDuration } from '../input/text/quantities.js';

const retry = z.strictObject({
  maxFailures: count(0).default(3),
  maxSetbacks: count(0).default(50),
  maxRecoveries: count(0).default(20),
  backoff: time.prefault('1s'),
  maxBackoff: time.prefault('1min'),
});

const transfers = z.strictObject({
  perSource: count(1).default(10),
  perDestination: count(1).default(10),
  connectTimeout: period.prefault('15s'),
  idleTimeout: period.prefault('900s'),
});

const afterLoss = z.strictObject({
  recompute: z.enum(RECOMPUTE_MOMENTS).default('when-needed'),
  replicate: z.boolean().default(true),
});

const exclusion = z.strictObject({ afterFailures: count(1).default(3), for: time.prefault('1min') });

const heartbeat = z
  .strictObject({ interval: period.prefault('10s'), timeout: period.prefault('60s') })
  .superRefine(({ interval, timeout }, context) => {
    if (timeout <= interval) {
      const problem = `the timeout (${formatDuration(timeout)}) must exceed the interval (${formatDuration(interval)})`;
      refuse(context, problem, 'Raise "timeout" or lower "interval", or healthy workers would count as silent.');
    }
  });

const speculation = onDemand(() =>
  z.strictObject({ slowdown: z.number().min(1).default(1.5), minFinished: count(1).default(3) }),
);

/** Slurm's default for bf_max_job_test. */
const BACKFILL_DEPTH = 500;

const backfill = z.strictObject({
  depth: count(1).optional().meta({ default: BACKFILL_DEPTH }),
  wholeWorkers: z.boolean().default(false),
});

const limitChecks = onDemand(() => z.strictObject({ every: period, first: time.prefault(0) }));

const pool: z.ZodType<PoolSettings> = z
  .strictObject({
    name,
    // Spark's own files write the modes in capitals.
    mode: z
      .enum([...POOL_MODES, 'FIFO', 'FAIR'])
      .default('fifo')
      .transform((mode) => (mode.toLowerCase() === 'fair' ? 'fair' : 'fifo')),
    minShare: count(0).default(0),
    weight: count(1).default(1),
    pools: z.array(z.lazy(() => pool)).default([]),
  })
  .meta({ id: 'pool' });

function checkPoolTree(roots: readonly PoolSettings[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  const check = (pools: readonly PoolSettings[], path: string[], depth: number): void => {
    for (const [position, { name, pools: children }] of pools.entries()) {
      const ownPath = [...path, String(position)];
      if (depth > LIMITS.poolDepth) {
        refuse(context, `pools nest deeper than the limit of ${LIMITS.poolDepth}`, 'Flatten the tree.', ownPath);
        return;
      }
      if (seen.has(name)) {
        const hint = 'Tasks find a pool by its name alone, so give each its own.';
        refuse(context, `two pools are named ${quote(name)}`, hint, [...ownPath, 'name']);
      }
      seen.add(name);
      check(children, [...ownPath, 'pools'], depth + 1);
    }
  };
  check(roots, [], 1);
}

const schedulerKeys = z.strictObject({
  queue: z.enum(QUEUE_NAMES).default('greedy'),
  pools: z.array(pool).superRefine(checkPoolTree).default([]),
  backfill: backfill.prefault({}),
  arraysYield: z.boolean().default(false),
  strictPriority: z.boolean().default(true),
  limitChecks: limitChecks.optional(),
  placement: z.enum(PLACEMENT_NAMES).default('cached-bytes'),
  workerOrder: z.enum(WORKER_ORDERS).default('listed'),
  replicas: count(1).default(1),
  afterLoss: afterLoss.prefault({}),
  retry: retry.prefault({}),
  transfers: transfers.prefault({}),
  exclusion: exclusion.prefault({}),
  heartbeat: heartbeat.prefault({}),
  speculation: speculation.optional(),
  requestTimeout: period.prefault('30s'),
  brokenDependency: z.enum(['fail', 'wait']).default('fail'),
  historyLimit: count(1).default(100_000),
});

export const schedulerSchema = schedulerKeys.superRefine(({ queue, pools }, context) => {
  if (queue !== 'fair' && pools.length > 0) {
    refuse(context, `the ${queue} queue has no pools`, 'Set "queue: fair", or remove "pools".', ['pools']);
  }
});

/** Saved scenarios hold their profile's values. These were `slurm-backfill`'s, before its queue had a name of its own. */
function isEarlierSlurmProfile({ queue, backfill }: z.output<typeof schedulerSchema>): boolean {
  return queue === 'conservative' && backfill.wholeWorkers && backfill.depth !== undefined;
}

export function buildSchedulerSettings(keys: z.output<typeof schedulerSchema>): SchedulerSettings {
  const { backoff, maxBackoff, ...retryCounts } = keys.retry;
  const { connectTimeout, idleTimeout, ...transferSlots } = keys.transfers;
  return {
    queue: isEarlierSlurmProfile(keys) ? 'replanning' : keys.queue,
    pools: keys.pools,
    backfill: { depth: keys.backfill.depth ?? BACKFILL_DEPTH, wholeWorkers: keys.backfill.wholeWorkers },
    arraysYield: keys.arraysYield,
    strictPriority: keys.strictPriority,
    limitChecks: keys.limitChecks && { firstUs: keys.limitChecks.first, everyUs: keys.limitChecks.every },
    placement: keys.placement,
    workerOrder: keys.workerOrder,
    replicas: keys.replicas,
    afterLoss: keys.afterLoss,
    retry: { backoffUs: backoff, maxBackoffUs: maxBackoff, ...retryCounts },
    transfers: { connectTimeoutUs: connectTimeout, idleTimeoutUs: idleTimeout, ...transferSlots },
    exclusion: { afterFailures: keys.exclusion.afterFailures, forUs: keys.exclusion.for },
    heartbeat: { intervalUs: keys.heartbeat.interval, timeoutUs: keys.heartbeat.timeout },
    speculation: keys.speculation ?? { slowdown: Infinity, minFinished: 1 },
    requestTimeoutUs: keys.requestTimeout,
    brokenDependency: keys.brokenDependency,
    historyLimit: keys.historyLimit,
  };
}
