import { InputError } from '../../input/input-error.js';
import { counted, formatCount, formatDuration, toSeconds, US_PER_SECOND } from '../../input/text/quantities.js';
import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { RunResult } from '../../verdict/result.js';
import { isHang } from './cause.js';
import type { RunToEnd } from './examine.js';
import type { Failure } from './failure.js';

/** The scheduler of `--against`. */
export interface Rival {
  /** Gives the same scenario under it. */
  readonly swap: (scenario: Scenario) => Scenario;
  /** A smaller delay is none, whatever its ratio. */
  readonly leastDelayUs: number;
}

/** Of the scheduler under test. `unfinished` is for a pair of which either left work undone. */
export type Standing = 'alike' | 'slower' | 'fails-more' | 'faster' | 'fails-less' | 'unfinished';

const MUCH_SLOWER = 1.5;
/** One scheduler may just have been on the worker that a fault hit. It cannot be so unlucky in all of these orders. */
const WORKER_ORDERS_TRIED = 10;

function standingOf(own: RunResult, other: RunResult, { leastDelayUs }: Rival): Standing {
  const isSlower = (slow: RunResult, fast: RunResult): boolean =>
    slow.tasks.done <= fast.tasks.done && slow.makespanSeconds > longestSeconds(fast, leastDelayUs);
  const failsMore = (worse: RunResult, better: RunResult): boolean =>
    worse.tasks.failed > better.tasks.failed &&
    worse.tasks.done < better.tasks.done &&
    worse.findings.some(({ kind }) => kind === 'tasks-failed');
  if (own.tasks.unfinished + other.tasks.unfinished > 0) {
    return 'unfinished';
  }
  if (failsMore(own, other) || failsMore(other, own)) {
    return failsMore(own, other) ? 'fails-more' : 'fails-less';
  }
  if (isSlower(own, other) || isSlower(other, own)) {
    return isSlower(own, other) ? 'slower' : 'faster';
  }
  return 'alike';
}

/** The longest makespan that is not much slower, in whole milliseconds. */
function longestSeconds({ makespanSeconds }: RunResult, leastDelayUs: number): number {
  return Math.ceil(1000 * Math.max(MUCH_SLOWER * makespanSeconds, makespanSeconds + toSeconds(leastDelayUs))) / 1000;
}

function failureFor(kind: 'slower' | 'fails-more', own: RunResult, other: RunResult, rival: Rival): Failure {
  const [ownTime, otherTime] = [own, other].map(({ makespanSeconds }) =>
    formatDuration(makespanSeconds * US_PER_SECOND),
  );
  const verdict = other.verdict === 'tasks-failed' ? other.verdict : 'ok';
  const common = { kind, cause: kind, tasks: [], hung: false, isExcusable: false };
  return kind === 'slower'
    ? {
        ...common,
        message: `The run takes ${ownTime}, against ${otherTime} under the other scheduler.`,
        expect: { verdict, makespanSeconds: { max: longestSeconds(other, rival.leastDelayUs) } },
      }
    : {
        ...common,
        message: `The run gets ${counted(own.tasks.done, 'task')} done, against ${formatCount(other.tasks.done)} under the other scheduler.`,
        expect: { verdict, tasks: { done: { min: other.tasks.done } } },
      };
}

/** Runs the other scheduler on the same workload and faults. Being worse is a failure unless it may be bad luck. */
export function compare(
  scenario: Scenario,
  own: RunResult,
  rival: Rival,
  run: RunToEnd,
): { readonly standing: Standing; readonly failure?: Failure } {
  const runRival = (given: Scenario): RunResult => {
    const result = run(new Simulation(rival.swap(given)));
    if (result.findings.some(isHang)) {
      throw new InputError('the scheduler to compare against hangs', 'Search it by itself first.');
    }
    return result;
  };
  if (own.tasks.unfinished > 0) {
    return { standing: 'unfinished' };
  }
  const other = runRival(scenario);
  const standing = standingOf(own, other, rival);
  if (standing !== 'slower' && standing !== 'fails-more') {
    return { standing };
  }
  for (let seed = 1; seed <= WORKER_ORDERS_TRIED; seed++) {
    // The workload is drawn already, so this seed changes only what chance decides within the run.
    const shuffled: Scenario = { ...scenario, seed, scheduler: { ...scenario.scheduler, workerOrder: 'random' } };
    if (standingOf(run(new Simulation(shuffled)), runRival(shuffled), rival) !== standing) {
      return { standing };
    }
  }
  return { standing, failure: failureFor(standing, own, other, rival) };
}
