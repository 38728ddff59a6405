import { statSync } from 'node:fs';
import { STANDARD_INPUT } from '../../../input/node/file-chunks.js';
import type { Pool } from '../../node/threads/pool.js';
import { poolOfThreads, poolOnThisThread } from '../../node/threads/pool.js';
import type { Runner, SeedOutcome, SeedRange } from '../explorer.js';
import { endsSearch } from '../explorer.js';
import type { Guide } from '../guide/guide.js';
import type { Recipe } from '../trial.js';
import type { BatchOutcome, SearchSetup } from './service.js';
import { SearchService } from './service.js';

export type SearchPool = Pool<SearchService>;

export interface SearchExtent extends SeedRange {
  /** By `Date.now()`. Infinity for none. */
  readonly deadlineMs: number;
  readonly stopsAtFailure: boolean;
}

/** Long enough that sending it costs little, and short enough that the threads finish together. */
const BATCH_MS = 100;

/** Each thread reads the scenario's files for itself, which a pipe does not allow. */
export function isPipe(scenario: string | undefined): boolean {
  const stats = scenario === undefined ? undefined : statSync(scenario, { throwIfNoEntry: false });
  return scenario === STANDARD_INPUT || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

export async function openSearchPool(setup: SearchSetup, runner: Runner, jobs: number): Promise<SearchPool> {
  if (jobs === 1 || isPipe(setup.request.scenario)) {
    return poolOnThisThread(new SearchService(setup.plan, runner));
  }
  return poolOfThreads('explore-thread', setup, jobs);
}

/**
 * Gives the outcomes from the first seed on, without a gap, so `--seeds` can repeat a search that a budget ended.
 * The guide may begin earlier, as in a shard: those seeds are run only for it to learn from.
 */
export async function* searchSeeds(pool: SearchPool, guide: Guide, extent: SearchExtent): AsyncGenerator<SeedOutcome> {
  const { first, last, deadlineMs, stopsAtFailure } = extent;
  const underWay: Promise<BatchOutcome>[] = [];
  let batchSize = 1;
  const startBatch = (): boolean => {
    const size = Math.min(batchSize, Math.ceil(guide.generationSize / pool.concurrency));
    const recipes: Recipe[] = [];
    while (recipes.length < size && guide.nextSeed <= last) {
      const recipe = guide.next();
      if (recipe === undefined) {
        break;
      }
      if (recipe.seed >= first || guide.learnsFrom(recipe.seed, last)) {
        recipes.push(recipe);
      }
    }
    if (recipes.length > 0) {
      underWay.push(pool.call('tryBatch', { recipes, deadlineMs, firstCounted: first }));
      // Its error is thrown when its turn comes, and must not count as unhandled before.
      underWay.at(-1)?.catch(() => undefined);
    }
    return recipes.length > 0;
  };
  while (first <= last) {
    while (underWay.length < pool.concurrency && startBatch()) {}
    const batch = await underWay.shift();
    for (const outcome of batch?.outcomes ?? []) {
      guide.learn(outcome);
      if (outcome.seed >= first) {
        yield outcome;
      }
      if (endsSearch(outcome.tally, stopsAtFailure && outcome.seed >= first)) {
        return;
      }
    }
    if (batch === undefined || Date.now() >= deadlineMs) {
      return;
    }
    batchSize = Math.ceil(Math.min(4 * batchSize, (batch.outcomes.length * BATCH_MS) / batch.tookMs));
  }
}
