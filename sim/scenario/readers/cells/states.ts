export const NEVER_STARTED = 'never started';

const UNSTARTED = /^(?:pending|queued|held|cancel|deadline|revoked|boot_fail|requeue|special_exit|aborted|deleted)/i;

/** Whether a job in this state that has no run time left the queue, or is still in it, without having run. */
export function isStateOfUnstarted(state: string): boolean {
  return UNSTARTED.test(state);
}
