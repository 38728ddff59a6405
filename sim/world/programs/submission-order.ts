import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { Workload } from '../../scenario/workload/workload.js';

/** The task at a position, or undefined past the last. */
export type SubmissionOrder = (position: number) => TaskId | undefined;

function isListedInOrder(workload: Workload): boolean {
  let latestUs = 0;
  for (let task = 0; task < workload.taskCount; task++) {
    const atUs = workload.submitUs(task);
    if (atUs === NONE || atUs < latestUs) {
      return false;
    }
    latestUs = atUs;
  }
  return true;
}

/** The tasks that have a submit time, by time and then as listed. */
export function submissionOrder(workload: Workload): SubmissionOrder {
  const { taskCount } = workload;
  if (isListedInOrder(workload)) {
    return (position) => (position < taskCount ? position : undefined);
  }
  const timed = new Int32Array(taskCount).map((_, task) => task).filter((task) => workload.submitUs(task) !== NONE);
  timed.sort((a, b) => workload.submitUs(a) - workload.submitUs(b) || a - b);
  return (position) => timed[position];
}
