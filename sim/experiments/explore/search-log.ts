import type { SeedOutcome } from './explorer.js';
import type { FailureCase } from './failure-case.js';
import type { Tally } from './tally.js';
import { mergeTallies } from './tally.js';

const MOST_TALLIES_UNMERGED = 256;

/** What a search has come to so far. */
export class SearchLog {
  runs: number = 0;
  private tallies: Tally[] = [];
  private readonly casesByCause: Map<string, FailureCase> = new Map();

  get causeCount(): number {
    return this.casesByCause.size;
  }

  get tally(): Tally {
    this.tallies = [mergeTallies(this.tallies)];
    return this.tallies[0] as Tally;
  }

  /** In the order of the tally's failures. */
  get cases(): FailureCase[] {
    return this.tally.failures.map((group) => ({ ...(this.casesByCause.get(group.cause) as FailureCase), group }));
  }

  /** Takes outcomes in the order of their seeds, and keeps the first case of each cause. */
  add({ tally, cases }: SeedOutcome): void {
    this.runs += tally.runs;
    if (this.tallies.push(tally) >= MOST_TALLIES_UNMERGED) {
      this.tallies = [this.tally];
    }
    for (const found of cases.filter(({ group }) => !this.casesByCause.has(group.cause))) {
      this.keep(found);
    }
  }

  keep(found: FailureCase): void {
    this.casesByCause.set(found.group.cause, found);
  }
}
