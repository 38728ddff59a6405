import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import { causeOf, failuresOf, isHang } from './cause.js';
import { type Explorer, NONDETERMINISM, type Runner } from './explorer.js';
import { type Regression, type RegressionFile, regressionFiles } from './regression-files.js';
import { shrink } from './shrink/shrink.js';
import { type FailureGroup, firstSeed } from './tally.js';

/** `timed-out` is the one outcome that depends on the machine. `skipped` is for a failure that does not repeat. */
export type Shrinking = 'finished' | 'out-of-work' | 'timed-out' | 'skipped';

/** The scenario that stands for a group of failures. */
export interface FailureCase {
  readonly group: FailureGroup;
  readonly document: unknown;
  readonly result: RunResult;
  readonly workers: number;
  readonly shrinking: Shrinking;
}

export type CaseSetting = Pick<Regression, 'schedulerCommand' | 'projectFolder'>;

/** Work is counted in events, and not in time, so that every machine shrinks to the same file. */
const MOST_SHRINKING_WORK = 10_000_000;
const WORK_PER_RUN = 500;
const WORK_PER_TASK = 10;
const WORK_PER_HUNG_MS = 300;

/** A candidate that is stuck shows it in a few thousand events. The smallest is then run as any other scenario is. */
const HURRIED: Partial<Scenario['limits']> = { polling: 'hurried', instantEvents: 5000 };

const WORDS_IN_NAME = 8;
const LONGEST_NAME = 80;

/** Shrinks the group's first seed. */
export function failureCase(
  group: FailureGroup,
  explorer: Explorer,
  runner: Runner,
  isLate: () => boolean,
): FailureCase {
  const load = (document: unknown): Scenario => runner.load(document).scenario;
  const asCase = (document: unknown, result: RunResult, shrinking: Shrinking): FailureCase => {
    return { group, document, result, shrinking, workers: load(document).cluster.workers.length };
  };
  const showsCause = (result: RunResult): boolean => failuresOf(result).map(causeOf).includes(group.cause);
  const document = explorer.documentFor(firstSeed(group), group.cause);
  const again = runner.run(new Simulation(load(document)));
  if (group.cause === NONDETERMINISM || !showsCause(again)) {
    return asCase(document, again, 'skipped');
  }
  let work = 0;
  let shrinking: Shrinking = 'finished';
  let wasHurried = false;
  const shrunk = shrink({
    document,
    cause: group.cause,
    load: (candidate): Scenario => {
      const scenario = load(candidate);
      return { ...scenario, limits: { ...scenario.limits, ...HURRIED } };
    },
    run: (simulation): RunResult => {
      const result = runner.run(simulation);
      wasHurried ||= simulation.idleEvents.hasSlowedTimers || result.stoppedBy === 'instant-limit';
      work += WORK_PER_RUN + WORK_PER_TASK * simulation.taskCount + simulation.eventCount;
      work += result.findings.some(isHang) ? WORK_PER_HUNG_MS * (simulation.pluginCalls?.timeoutMs ?? 0) : 0;
      return result;
    },
    shouldStop: (): boolean => {
      if (work >= MOST_SHRINKING_WORK) {
        shrinking = 'out-of-work';
      } else if (isLate()) {
        shrinking = 'timed-out';
      }
      return shrinking !== 'finished';
    },
  });
  const result = wasHurried ? runner.run(new Simulation(load(shrunk.document))) : shrunk.result;
  return showsCause(result) ? asCase(shrunk.document, result, shrinking) : asCase(document, again, 'out-of-work');
}

export function caseName({ group }: FailureCase): string {
  const words = group.cause.toLowerCase().match(/[a-z]+/g) ?? [];
  return words.slice(0, WORDS_IN_NAME).join('-').slice(0, LONGEST_NAME);
}

/** The scenario first. A failure that does not repeat gets no test, since that would pass with the bug still there. */
export function caseFiles(found: FailureCase, name: string, setting: CaseSetting): RegressionFile[] {
  const files = regressionFiles({ name, document: found.document, result: found.result, ...setting });
  return found.shrinking === 'skipped' ? files.slice(0, 1) : files;
}
