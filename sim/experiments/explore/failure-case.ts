import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import { isHang } from './cause.js';
import type { Criteria } from './examine.js';
import { examine } from './examine.js';
import type { Runner } from './explorer.js';
import { type Regression, type RegressionFile, regressionFiles } from './regression-files.js';
import { shrink } from './shrink/shrink.js';
import type { FailureGroup } from './tally.js';

/** `timed-out` is the one outcome that depends on the machine. `skipped` is for a failure that does not repeat. */
export type Shrinking = 'finished' | 'out-of-work' | 'timed-out' | 'skipped' | 'not-tried';

/** The scenario that stands for a group of failures. */
export interface FailureCase {
  readonly group: FailureGroup;
  /** Of the run of `document`. */
  readonly message: string;
  readonly document: unknown;
  readonly result: RunResult;
  readonly workers: number;
  readonly shrinking: Shrinking;
}

export type CaseSetting = Pick<Regression, 'flags' | 'folder' | 'projectFolder' | 'homeFolder'>;

/** Work is counted in events, and not in time, so that every machine shrinks to the same file. */
const MOST_SHRINKING_WORK = 10_000_000;
const WORK_PER_RUN = 500;
const WORK_PER_TASK = 10;
/** An event of a system on the host protocol runs the system's own code, often in another process. */
const HOSTED_WEIGHT = 32;
const WORK_PER_HUNG_MS = 300;

/** A candidate that is stuck shows it in a few thousand events. The smallest is then run as any other scenario is. */
const HURRIED: Partial<Scenario['limits']> = { polling: 'hurried', instantEvents: 5000 };

const WORDS_IN_NAME = 8;
const LONGEST_NAME = 80;

/** Of what a search asks of a run, only that which can show this failure. */
function criteriaFor({ kind }: FailureGroup, { invariants, hasWitness, rival }: Criteria): Criteria {
  return {
    invariants: kind === 'violation' ? invariants : undefined,
    hasWitness: kind === 'tasks-failed' && hasWitness,
    rival: kind === 'slower' || kind === 'fails-more' ? rival : undefined,
  };
}

export function shrunkCase(found: FailureCase, runner: Runner, all: Criteria, isLate: () => boolean): FailureCase {
  const { group, document } = found;
  const criteria = criteriaFor(group, all);
  const caseOf = (data: unknown, shrinking: Shrinking): FailureCase | undefined => {
    // The written test will start with fresh modules too.
    const { scenario } = runner.loadAfresh?.(data) ?? runner.load(data);
    const { result, failures } = examine(scenario, runner.run, criteria);
    const failure = failures.find(({ cause }) => cause === group.cause);
    const workers = scenario.cluster.workers.length;
    return failure && { group, message: failure.message, document: data, result, workers, shrinking };
  };
  const unshrunk = found.shrinking === 'skipped' ? undefined : caseOf(document, 'out-of-work');
  if (unshrunk === undefined) {
    return { ...found, shrinking: 'skipped' };
  }
  let work = 0;
  let shrinking: Shrinking = 'finished';
  const shrunk = shrink({
    document,
    cause: group.cause,
    criteria,
    load: (candidate): Scenario => {
      const { scenario } = runner.load(candidate);
      return { ...scenario, limits: { ...scenario.limits, ...HURRIED } };
    },
    run: (simulation): RunResult => {
      const result = runner.run(simulation);
      const weight = simulation.declared?.timeouts === undefined ? 1 : HOSTED_WEIGHT;
      work += weight * (WORK_PER_RUN + WORK_PER_TASK * simulation.taskCount + simulation.eventCount);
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
  return caseOf(shrunk.document, shrinking) ?? unshrunk;
}

export function caseName({ group }: FailureCase): string {
  const words = group.cause.toLowerCase().match(/[a-z]+/g) ?? [];
  return words.slice(0, WORDS_IN_NAME).join('-').slice(0, LONGEST_NAME);
}

/** The scenario first. A failure that does not repeat gets no test, since that would pass with the bug still there. */
export function caseFiles(found: FailureCase, name: string, setting: CaseSetting): RegressionFile[] {
  const { group, message, document, result, shrinking } = found;
  const failure = { kind: group.kind, cause: group.cause, message };
  const files = regressionFiles({ name, failure, document, result, isShrunk: shrinking !== 'not-tried', ...setting });
  return shrinking === 'skipped' ? files.slice(0, 1) : files;
}
