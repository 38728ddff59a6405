import type { Runner, SearchPlan, SeedOutcome } from '../explorer.js';
import { Explorer, endsSearch } from '../explorer.js';
import type { FailureCase } from '../failure-case.js';
import { shrunkCase } from '../failure-case.js';
import type { Recipe } from '../trial.js';
import type { SearchRequest } from './open-search.js';

/** What each thread is given. */
export interface SearchSetup {
  readonly request: SearchRequest;
  readonly plan: SearchPlan;
}

interface Batch {
  readonly recipes: readonly Recipe[];
  /** By `Date.now()`, which all threads share. No seed but the batch's first starts after it. */
  readonly deadlineMs: number;
  /** The failure of an earlier seed is another shard's. */
  readonly firstCounted: number;
}

export interface BatchOutcome {
  /** It may stop early, but has at least one and skips none. */
  readonly outcomes: readonly SeedOutcome[];
  readonly tookMs: number;
}

/** Shrinking is bounded by its work. This is for a scheduler so slow that the work would take hours. */
const LONGEST_SHRINK_MS = 120_000;

/** The part of a search that runs in each thread. It adds the real clock to the explorer. */
export class SearchService {
  readonly #explorer: Explorer;
  readonly #runner: Runner;
  readonly #stopsAtFailure: boolean;

  constructor(plan: SearchPlan, runner: Runner) {
    this.#explorer = new Explorer(plan, runner);
    this.#runner = runner;
    this.#stopsAtFailure = plan.stopsAtFailure;
  }

  tryBatch({ recipes, deadlineMs, firstCounted }: Batch): BatchOutcome {
    const startMs = performance.now();
    const outcomes: SeedOutcome[] = [];
    for (const recipe of recipes) {
      const outcome = this.#explorer.try(recipe);
      outcomes.push(outcome);
      if (Date.now() >= deadlineMs || endsSearch(outcome.tally, this.#stopsAtFailure && recipe.seed >= firstCounted)) {
        break;
      }
    }
    return { outcomes, tookMs: performance.now() - startMs };
  }

  shrink(found: FailureCase): FailureCase {
    const deadlineMs = performance.now() + LONGEST_SHRINK_MS;
    return shrunkCase(found, this.#runner, this.#explorer.criteria, () => performance.now() >= deadlineMs);
  }
}
