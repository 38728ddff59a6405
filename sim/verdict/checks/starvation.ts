import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { isLimitReason } from '../../../src/protocol/pending-reasons.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { counted, formatDuration, toSeconds } from '../../input/text/quantities.js';
import type { Ledger } from '../ledger/ledger.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import type { Finding } from '../result.js';
import { Feasibility } from './feasibility.js';

const MIN_PASSERS = 100;
/** Over this many of the longest run, a scheduler that held cores back for the task would have found them. */
const MIN_TURNOVERS = 10;

function wasSubmittedBefore({ submitUs }: TaskLedger, task: TaskId, other: TaskId): boolean {
  return (submitUs.get(task) - submitUs.get(other) || task - other) < 0;
}

/** The first-submitted task that is ready and could run. */
function longestWaiting(ledger: Ledger): TaskId | undefined {
  const tasks = ledger.tasks;
  const feasibility = new Feasibility(ledger);
  let oldest: TaskId | undefined;
  for (const task of tasks.unfinished()) {
    const isWaiting =
      task < tasks.count && tasks.state(task) === TaskState.READY && tasks.reason(task) !== 'input-lost';
    const isOlder = oldest === undefined || wasSubmittedBefore(tasks, task, oldest);
    if (isWaiting && isOlder && feasibility.prospectOf(task) === 'could-run') {
      oldest = task;
    }
  }
  return oldest;
}

/** For a run that a limit cut short: finds a task that is first in line, and that later ones keep passing. */
export function findStarvation(ledger: Ledger, nowUs: number): Finding | undefined {
  const { tasks, workers, names } = ledger;
  const starved = longestWaiting(ledger);
  // A limit, unlike a scheduler's order, is meant to let others pass.
  if (starved === undefined || isLimitReason(tasks.reason(starved))) {
    return undefined;
  }
  const readyUs = tasks.readySinceUs(starved);
  // The worker that it was held for may have come only just now.
  let firstInLineUs = tasks.reason(starved) === 'no-worker' ? Math.max(readyUs, workers.lastArrivalUs) : readyUs;
  let longestRunUs = tasks.longestRunUs;
  for (let task = 0; task < tasks.count; task++) {
    const isRunning = tasks.state(task) === TaskState.RUNNING;
    if (tasks.submitUs.get(task) !== NONE && wasSubmittedBefore(tasks, task, starved)) {
      firstInLineUs = Math.max(firstInLineUs, isRunning ? nowUs : tasks.endUs.get(task));
    } else if (isRunning) {
      longestRunUs = Math.max(longestRunUs, nowUs - Math.max(tasks.summary(task).startUs, tasks.eligibleUs.get(task)));
    }
  }
  let passers = 0;
  for (let task = 0; task < tasks.count; task++) {
    passers += tasks.firstStartUs.get(task) >= firstInLineUs && wasSubmittedBefore(tasks, starved, task) ? 1 : 0;
  }
  if (passers < MIN_PASSERS || nowUs - firstInLineUs < MIN_TURNOVERS * longestRunUs) {
    return undefined;
  }
  const name = names.task(starved);
  const waited = formatDuration(nowUs - readyUs);
  return {
    kind: 'starvation',
    message: `${name} has been READY for ${waited}, while ${counted(passers, 'later task')} passed it.`,
    tasks: [name],
    evidence: [
      `It needs ${counted(tasks.summary(starved).cores, 'core')}, which the workers that are up could give it.`,
      `No earlier task has run since ${formatDuration(firstInLineUs)}, and no run has lasted more than ${formatDuration(longestRunUs)}.`,
    ],
    details: { passers, waitSeconds: toSeconds(nowUs - readyUs) },
  };
}
