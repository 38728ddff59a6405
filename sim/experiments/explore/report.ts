import { VERSION } from '../../version.js';
import { probeNames } from './coverage-probes.js';
import type { SeedRange } from './explorer.js';
import type { FailureKind } from './failure.js';
import type { FailureCase, Shrinking } from './failure-case.js';
import type { SearchSpace } from './search-space.js';
import { hasPassed, type Tally } from './tally.js';

export const REPORT_FORMAT = 'clustersim-explore';
const REPORT_FORMAT_VERSION = 1;

/** Both are absolute. */
export interface CasePaths {
  readonly scenario: string;
  readonly test: string | null;
}

export interface FailureReport extends CasePaths {
  readonly kind: FailureKind;
  readonly cause: string;
  /** Of the run in `scenario`. */
  readonly message: string;
  readonly hung: boolean;
  readonly share: number;
  readonly seeds: readonly number[];
  readonly shrinking: Shrinking;
  readonly size: { readonly tasks: number; readonly workers: number; readonly faults: number };
}

/** What `explore --json` prints and `explore.json` holds. Nothing in it depends on the number of threads. */
export interface SearchReport extends Omit<Tally, 'failures'> {
  readonly format: typeof REPORT_FORMAT;
  readonly formatVersion: number;
  readonly version: string;
  readonly name: string;
  readonly variant: string | null;
  /** False while it is under way, and if it was stopped. */
  readonly finished: boolean;
  readonly passed: boolean;
  readonly seeds: SeedRange;
  readonly failures: readonly FailureReport[];
  readonly unreached: readonly string[];
}

function failureReport(found: FailureCase, paths: CasePaths, runs: number): FailureReport {
  const { group, message, result, workers, shrinking } = found;
  const { kind, cause, hung, seeds } = group;
  const size = { tasks: result.tasks.total, workers, faults: result.faults.length };
  return { kind, cause, message, hung, ...paths, shrinking, size, share: seeds.length / runs, seeds };
}

/** What a report tells of the search itself. It is plain data. */
export interface SearchSubject {
  readonly name: string;
  readonly variant: string | null;
  readonly firstSeed: number;
  readonly situationNames: readonly string[];
}

export function subjectOf(space: SearchSpace, firstSeed: number): SearchSubject {
  const { name, variant = null } = space.scenario;
  return { name, variant, firstSeed, situationNames: probeNames(space) };
}

export function searchReport(
  subject: SearchSubject,
  tally: Tally,
  cases: readonly FailureCase[],
  paths: readonly CasePaths[],
  finished: boolean,
): SearchReport {
  const { runs, reruns, verdicts, failedTasks, cancelledTasks, inconclusive, excused, origins, standings, faults } =
    tally;
  const { firstSeed: first, situationNames: names } = subject;
  return {
    format: REPORT_FORMAT,
    formatVersion: REPORT_FORMAT_VERSION,
    version: VERSION,
    name: subject.name,
    variant: subject.variant,
    finished,
    passed: finished && hasPassed(tally),
    seeds: { first, last: first + runs - 1 },
    runs,
    reruns,
    failures: cases.map((found, index) => failureReport(found, paths[index] as CasePaths, runs)),
    verdicts,
    failedTasks,
    cancelledTasks,
    inconclusive,
    excused,
    origins,
    standings,
    faults,
    situations: Object.fromEntries(names.map((name) => [name, tally.situations[name] ?? 0])),
    unreached: names.filter((name) => tally.situations[name] === undefined),
  };
}
