const SHARE_OF_QUIET = 0.02;

/**
 * The manager polls every second for ever. So that quiet time costs little, a poll sleeps at least this long, and a
 * timeout fires at most 2% of the quiet spell late. Whatever arrives still wakes it at once.
 */
export function oversleepUs(quietUs: number): number {
  return Math.floor(quietUs * SHARE_OF_QUIET);
}
