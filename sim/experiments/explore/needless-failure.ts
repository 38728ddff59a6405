import { TaskState } from '../../../src/protocol/task-state.js';
import { counted } from '../../input/text/quantities.js';
import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import type { RunToEnd } from './examine.js';
import type { Failure } from './failure.js';
import type { FairTries } from './fair-tries.js';

interface FailedRun {
  readonly scenario: Scenario;
  readonly simulation: Simulation;
  /** Its first task is the one that failed first. */
  readonly failed: Failure;
  readonly tries: FairTries;
}

/** A task failed needlessly if it was given up early, and the shipped scheduler finishes it under the same faults. */
export function needlessFailure(
  { scenario, simulation, failed, tries }: FailedRun,
  run: RunToEnd,
): Failure | undefined {
  const [name = ''] = failed.tasks;
  const task = scenario.workload.findTask(name);
  if (task === undefined || tries.areUsedUp(task)) {
    return undefined;
  }
  const witness = new Simulation({ ...scenario, parts: {} });
  run(witness);
  if (witness.taskSummary(task).state !== TaskState.DONE) {
    return undefined;
  }
  const { reason, attempts } = simulation.taskSummary(task);
  return {
    ...failed,
    cause: `tasks-failed: needlessly${reason === 'none' ? '' : `, for ${reason}`}`,
    message: `${name} was given up after ${counted(attempts, 'attempt')}. Under the same faults, the shipped scheduler finishes it. If so few retries are meant, say so in scheduler.retry.`,
    isExcusable: false,
  };
}
