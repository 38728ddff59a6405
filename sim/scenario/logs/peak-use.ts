import { NONE } from '../../../src/protocol/ids.js';
import { append } from '../../../src/support/maps.js';
import type { LoggedAttempt, LoggedTask } from './history.js';

/** The time for which an attempt had its share of a worker. */
export interface Holding {
  readonly attempt: LoggedAttempt;
  /** `Infinity` if it outlasts the log. */
  readonly freedUs: number;
}

export function holdingOf(attempt: LoggedAttempt, taskEndUs: number): Holding {
  const freedUs = [attempt.reportedUs, attempt.requeuedUs, taskEndUs].find((timeUs) => timeUs !== NONE) ?? Infinity;
  return { attempt, freedUs };
}

export function holdingsOf(tasks: readonly LoggedTask[]): Holding[] {
  return tasks.flatMap(({ attempts, endUs }) => attempts.map((attempt) => holdingOf(attempt, endUs)));
}

export function byWorker<Held extends Holding>(holdings: readonly Held[]): Map<number, Held[]> {
  const groups = new Map<number, Held[]>();
  for (const holding of holdings) {
    append(groups, holding.attempt.worker, holding);
  }
  return groups;
}

/** The most that was held at once. */
export function peakUse(holdings: readonly Holding[], amountOf: (attempt: LoggedAttempt) => number): number {
  const changes = holdings.flatMap(({ attempt, freedUs }) => {
    const amount = amountOf(attempt);
    // An attempt that took no time still needed its share.
    const end = { timeUs: Math.max(freedUs, attempt.sentUs + 1), amount: -amount };
    return amount === 0 ? [] : [{ timeUs: attempt.sentUs, amount }, end];
  });
  let held = 0;
  let peak = 0;
  for (const { amount } of changes.sort((a, b) => a.timeUs - b.timeUs || a.amount - b.amount)) {
    held += amount;
    peak = Math.max(peak, held);
  }
  return peak;
}
