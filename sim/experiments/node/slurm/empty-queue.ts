import type { Host } from './host.js';
import type { Queue } from './queue.js';

const PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
/** Slurm's default KillWait is 30 s. */
const LONGEST_CANCEL_MS = 45_000;
/** A busy controller may take in a submission after sbatch has given up on it. */
const LATE_SUBMISSION_MS = 10_000;
/** A shard's files are complete a moment before it exits, and should not go on record as cancelled. */
const TIME_TO_EXIT_MS = 10_000;

/** Looks until the queue holds none of ours, or the time is up. `act` follows each look that does not show that. */
async function watchUntilEmpty(host: Host, queue: Queue, forMs: number, act?: () => Promise<void>): Promise<boolean> {
  const deadlineMs = host.nowMs() + forMs;
  for (let pauseMs = PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    const listing = await queue.list();
    if ('tasks' in listing && listing.tasks.every(({ hasEnded }) => hasEnded)) {
      return true;
    }
    if (host.nowMs() >= deadlineMs) {
      return false;
    }
    await act?.();
    await host.sleep(pauseMs);
  }
}

/** Cancels until the queue is seen to hold none of ours, and says whether it was. No submission may be under way. */
export async function cancelJobs(host: Host, queue: Queue): Promise<boolean> {
  if (!queue.hasHadJobs) {
    return true;
  }
  const cancel = (): Promise<boolean> => watchUntilEmpty(host, queue, LONGEST_CANCEL_MS, () => queue.cancelAll());
  const isEmpty = await cancel();
  if (!isEmpty || !queue.hasUnansweredSubmission) {
    return isEmpty;
  }
  await host.sleep(LATE_SUBMISSION_MS);
  return cancel();
}

/** With every shard complete, what stays in the queue is a second run of one, such as after a requeue. */
export async function clearLeftovers(host: Host, queue: Queue): Promise<boolean> {
  return !queue.hasHadJobs || (await watchUntilEmpty(host, queue, TIME_TO_EXIT_MS)) || cancelJobs(host, queue);
}
