import type { ArrayTask } from './queue.js';

/** Slurm itself has put the task on hold, and only a person can release it. */
const HELD_STATES = /^(REQUEUE_HOLD|SPECIAL_EXIT|RESV_DEL_HOLD)$/;
const HELD_REASONS = /requeued.(held|in.held|in.special)|JobHoldMaxRequeue|DependencyNeverSatisfied|ReservationDeleted/;

/** The task asks for what the site does not give to any one job. Only a change to either lets it start. */
const UNMEETABLE_REASONS =
  /^(BadConstraints|Invalid(Account|QOS)|(Account|QOS)NotAllowed|ReservationInvalid|Partition(Config|TimeLimit)|MaxMemPerLimit|QOSMin\w+|(QOS|Assoc)Max\w*Per(Job|Node)(Limit)?)$/;
/** Some of those pass, as while the controller reloads its accounts. */
const UNMEETABLE_GRACE_MS = 300_000;

const ORDINARY_REASONS = /^(None|Priority|Resources|BeginTime|Cleaning|Prolog)$/;

/** Finds the tasks that would stay in the queue for ever. One that a person has held or stopped is theirs to let go. */
export class Holds {
  private unmeetableSinceMs: Map<string, number> = new Map();

  hopelessAmong(tasks: readonly ArrayTask[], nowMs: number): ArrayTask[] {
    const earlier = this.unmeetableSinceMs;
    this.unmeetableSinceMs = new Map();
    return tasks.filter(({ cluster, jobId, index, state, reason }) => {
      if (state === 'PENDING' && UNMEETABLE_REASONS.test(reason)) {
        const key = `${cluster} ${jobId}_${index}`;
        const sinceMs = earlier.get(key) ?? nowMs;
        this.unmeetableSinceMs.set(key, sinceMs);
        return nowMs - sinceMs >= UNMEETABLE_GRACE_MS;
      }
      return HELD_STATES.test(state) || (state === 'PENDING' && HELD_REASONS.test(reason));
    });
  }
}

/** Why a task gets no further, if that is more than waiting for its turn. */
export function unusualWait({ state, reason }: ArrayTask): string | undefined {
  if (state === 'SUSPENDED' || state === 'STOPPED') {
    return state;
  }
  return state === 'PENDING' && !ORDINARY_REASONS.test(reason) ? reason : undefined;
}
