import { formatCount } from '../../input/text/quantities.js';

export interface Judged {
  readonly verdict: string;
  readonly tasks: { readonly failed: number; readonly cancelled: number };
}

/** "ok (100 failed, 2 cancelled)". A verdict is bare only if no task failed or was cancelled. */
export function describeVerdict({ verdict, tasks }: Judged): string {
  const counts = (['failed', 'cancelled'] as const)
    .filter((end) => tasks[end] > 0)
    .map((end) => `${formatCount(tasks[end])} ${end}`);
  return counts.length === 0 ? verdict : `${verdict} (${counts.join(', ')})`;
}
