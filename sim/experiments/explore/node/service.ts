import { runToEnd } from '../../../run/node/run-to-end.js';
import type { OpenedScenario, ScenarioRequest } from '../../../run/node/scenario-request.js';
import { Explorer, type Runner, type SearchPlan, type SeedRange } from '../explorer.js';
import { type FailureCase, failureCase } from '../failure-case.js';
import type { FailureGroup, Tally } from '../tally.js';

/** What each thread is given. */
export interface SearchSetup {
  readonly request: ScenarioRequest;
  readonly plan: SearchPlan;
}

export interface Batch extends SeedRange {
  /** By `Date.now()`, which all threads share. No seed but the batch's first starts after it. */
  readonly deadlineMs: number;
}

export interface BatchOutcome {
  readonly tally: Tally;
  readonly isWhole: boolean;
  readonly tookMs: number;
}

/** Shrinking is bounded by its work. This is for a scheduler so slow that the work would take hours. */
const LONGEST_SHRINK_MS = 120_000;

export function runnerFor(opened: OpenedScenario): Runner {
  return { load: opened.loadData, run: runToEnd };
}

/** The part of a search that runs in each thread. It adds the real clock to the explorer. */
export class SearchService {
  readonly #explorer: Explorer;
  readonly #runner: Runner;

  constructor(plan: SearchPlan, runner: Runner) {
    this.#explorer = new Explorer(plan, runner);
    this.#runner = runner;
  }

  tryBatch(batch: Batch): BatchOutcome {
    const startMs = performance.now();
    const tally = this.#explorer.trySeeds(batch, () => Date.now() >= batch.deadlineMs);
    return { tally, isWhole: tally.runs === batch.last - batch.first + 1, tookMs: performance.now() - startMs };
  }

  shrink(group: FailureGroup): FailureCase {
    const deadlineMs = performance.now() + LONGEST_SHRINK_MS;
    return failureCase(group, this.#explorer, this.#runner, () => performance.now() >= deadlineMs);
  }
}
