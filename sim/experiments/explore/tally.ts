import { append } from '../../../src/support/maps.js';
import type { FailureKind } from './failure.js';

/** The seeds that failed for one cause. */
export interface FailureGroup {
  readonly kind: FailureKind;
  readonly cause: string;
  /** In rising order. */
  readonly seeds: readonly number[];
  /** Of the first seed. */
  readonly message: string;
  /** Whether a user's code outlasted its real time. */
  readonly hung: boolean;
}

export type Counts = Readonly<Record<string, number>>;

/** What some seeds came to. It is plain data, and tallies of different seeds merge in any order to the same whole. */
export interface Tally {
  readonly runs: number;
  /** Seeds that were run a second time, to check determinism. */
  readonly reruns: number;
  /** Runs by verdict. */
  readonly verdicts: Counts;
  /** Tasks, by the verdict of their runs. */
  readonly failedTasks: Counts;
  readonly cancelledTasks: Counts;
  /** Runs that a limit cut short with no failure to show. Their verdict may be `tasks-failed`. */
  readonly inconclusive: number;
  /** Runs whose failed tasks were put down to the faults. */
  readonly excused: number;
  /** Runs by how their seeds came by a trial. */
  readonly origins: Counts;
  /** Runs by how they compare with the other scheduler's, if there is one. */
  readonly standings: Counts;
  /** Runs in which a fault of each kind fired. */
  readonly faults: Counts;
  /** Runs that reached each coverage probe. */
  readonly situations: Counts;
  /** In the order of their first seeds. */
  readonly failures: readonly FailureGroup[];
}

export function countOnce(names: Iterable<string>): Counts {
  return Object.fromEntries([...names].map((name) => [name, 1]));
}

function sumCounts(all: readonly Counts[]): Counts {
  const sums = new Map<string, number>();
  for (const [name, count] of all.flatMap((counts) => Object.entries(counts))) {
    sums.set(name, (sums.get(name) ?? 0) + count);
  }
  return Object.fromEntries([...sums].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A fault can leave a sound scheduler very slow now and then. More often, the search has judged too little. */
const RUNS_PER_INCONCLUSIVE = 50;

export function judgedTooLittle({ runs, inconclusive }: Pick<Tally, 'runs' | 'inconclusive'>): boolean {
  return inconclusive * RUNS_PER_INCONCLUSIVE > runs;
}

export function hasPassed(tally: Tally): boolean {
  return tally.failures.length === 0 && !judgedTooLittle(tally);
}

export function firstSeed({ seeds }: FailureGroup): number {
  return seeds[0] as number;
}

function byFirstSeed(a: FailureGroup, b: FailureGroup): number {
  return firstSeed(a) - firstSeed(b) || Number(a.cause > b.cause) - Number(a.cause < b.cause);
}

function mergeFailures(groups: readonly FailureGroup[]): FailureGroup[] {
  const byCause = new Map<string, FailureGroup[]>();
  for (const group of groups.toSorted(byFirstSeed)) {
    append(byCause, group.cause, group);
  }
  return [...byCause.values()].map((alike) => ({
    ...(alike[0] as FailureGroup),
    seeds: alike.flatMap(({ seeds }) => seeds).sort((a, b) => a - b),
  }));
}

export function mergeTallies(tallies: readonly Tally[]): Tally {
  return {
    runs: tallies.reduce((sum, { runs }) => sum + runs, 0),
    reruns: tallies.reduce((sum, { reruns }) => sum + reruns, 0),
    verdicts: sumCounts(tallies.map(({ verdicts }) => verdicts)),
    failedTasks: sumCounts(tallies.map(({ failedTasks }) => failedTasks)),
    cancelledTasks: sumCounts(tallies.map(({ cancelledTasks }) => cancelledTasks)),
    inconclusive: tallies.reduce((sum, { inconclusive }) => sum + inconclusive, 0),
    excused: tallies.reduce((sum, { excused }) => sum + excused, 0),
    origins: sumCounts(tallies.map(({ origins }) => origins)),
    standings: sumCounts(tallies.map(({ standings }) => standings)),
    faults: sumCounts(tallies.map(({ faults }) => faults)),
    situations: sumCounts(tallies.map(({ situations }) => situations)),
    failures: mergeFailures(tallies.flatMap(({ failures }) => failures)),
  };
}
