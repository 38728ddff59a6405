import type { Shard } from '../sweep/shard.js';
import { endsSearch, type SeedRange } from './explorer.js';
import type { FailureCase } from './failure-case.js';
import type { RunFlags } from './regression-files.js';
import type { SearchSubject } from './report.js';
import { firstSeed, mergeTallies, type Tally } from './tally.js';

/** All that a report and its files are made from. It is plain data. */
export interface SearchOutcome {
  readonly subject: SearchSubject;
  readonly tally: Tally;
  readonly cases: readonly FailureCase[];
  readonly stopsAtFailure: boolean;
  readonly flags: RunFlags;
}

/** Shards take the seeds in order. With more shards than seeds some get none, and `last` is below `first`. */
export function seedsOfShard({ first, last }: SeedRange, { index, count }: Shard): SeedRange {
  const startOf = (shardsBefore: number): number => first + Math.ceil((shardsBefore * (last - first + 1)) / count);
  return { first: startOf(index - 1), last: startOf(index) - 1 };
}

/**
 * Takes the outcomes of all shards, in order. Each has shrunk its own first seed of each cause, so merging runs
 * nothing: it keeps the case that one search would have made.
 */
export function mergeOutcomes(outcomes: readonly SearchOutcome[]): SearchOutcome {
  const ending = outcomes.findIndex(({ tally, stopsAtFailure }) => endsSearch(tally, stopsAtFailure));
  const reached = ending < 0 ? outcomes : outcomes.slice(0, ending + 1);
  const tally = mergeTallies(reached.map((outcome) => outcome.tally));
  const candidates = reached.flatMap((outcome) => outcome.cases);
  const cases = tally.failures.map((group) => {
    const found = candidates.find(
      (own) => own.group.cause === group.cause && firstSeed(own.group) === firstSeed(group),
    );
    return { ...(found as FailureCase), group };
  });
  return { ...(outcomes[0] as SearchOutcome), tally, cases };
}
