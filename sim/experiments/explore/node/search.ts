import { statSync } from 'node:fs';
import { STANDARD_INPUT } from '../../../input/node/file-chunks.js';
import type { OpenedScenario, ScenarioRequest } from '../../../run/node/scenario-request.js';
import { inOrder, type Pool, poolOfThreads, poolOnThisThread } from '../../node/threads/pool.js';
import { endsSearch, type SearchPlan, type SeedRange } from '../explorer.js';
import type { FailureCase } from '../failure-case.js';
import { mergeTallies, type Tally } from '../tally.js';
import { type Batch, type BatchOutcome, runnerFor, SearchService, type SearchSetup } from './service.js';

export type SearchPool = Pool<SearchService>;

export interface SearchExtent extends SeedRange {
  /** By `Date.now()`. Infinity for none. */
  readonly deadlineMs: number;
  readonly stopsAtFailure: boolean;
}

/** Long enough that sending it costs little, and short enough that the threads finish together. */
const BATCH_MS = 100;
const MOST_TALLIES_UNMERGED = 256;

/** Each thread reads the scenario for itself, which a pipe does not allow. */
export function isPipe({ scenario }: ScenarioRequest): boolean {
  const stats = statSync(scenario, { throwIfNoEntry: false });
  return scenario === STANDARD_INPUT || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

export async function openSearchPool(
  request: ScenarioRequest,
  opened: OpenedScenario,
  plan: SearchPlan,
  jobs: number,
): Promise<SearchPool> {
  if (jobs === 1 || isPipe(request)) {
    return poolOnThisThread(new SearchService(plan, runnerFor(opened)));
  }
  return poolOfThreads('explore-thread', { request, plan } satisfies SearchSetup, jobs);
}

/** The tally covers the seeds from the first without a gap, so `--seeds` can repeat a search that a budget ended. */
export async function searchSeeds(
  pool: SearchPool,
  { first, last, deadlineMs, stopsAtFailure }: SearchExtent,
  onProgress: (latest: Tally) => Promise<void>,
): Promise<Tally> {
  let batchSize = 1;
  function* batches(): Generator<Batch> {
    for (let next = first; next <= last; ) {
      const batch = { first: next, last: Math.min(last, next + batchSize - 1), deadlineMs };
      next = batch.last + 1;
      yield batch;
    }
  }
  const start = (batch: Batch): Promise<BatchOutcome> => pool.call('tryBatch', batch);
  let tallies: Tally[] = [];
  for await (const { tally, isWhole, tookMs } of inOrder(batches(), pool.concurrency, start)) {
    if (tallies.push(tally) >= MOST_TALLIES_UNMERGED) {
      tallies = [mergeTallies(tallies)];
    }
    await onProgress(tally);
    if (!isWhole || Date.now() >= deadlineMs || endsSearch(tally, stopsAtFailure)) {
      break;
    }
    batchSize = Math.ceil(tally.runs * Math.min(4, BATCH_MS / tookMs));
  }
  return mergeTallies(tallies);
}

export function shrinkFailures(pool: SearchPool, { failures }: Tally): Promise<FailureCase[]> {
  return Promise.all(failures.map((group) => pool.call('shrink', group)));
}
