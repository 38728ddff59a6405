import { expect, test } from 'vitest';
import { BoundedRecovery } from '../../../src/policies/bounded-recovery.js';
import { SETTINGS } from '../fixtures.js';

const setback = (fields) => ({ task: 0, worker: 0, reason: 'task-failed', failures: 1, otherSetbacks: 0, ...fields });

test('the backoff doubles up to its cap, and does not overflow', () => {
  const policy = new BoundedRecovery(SETTINGS);
  const delays = [1, 2, 3, 4, 32, 33, 1000].map((failures) => policy.afterSetback(setback({ failures })).delayUs);
  expect(delays).toEqual([10, 20, 40, 50, 50, 50, 50]);
});

test.each([
  ['task-failed', 2, 99, true],
  ['task-failed', 3, 0, false],
  ['input-missing', 99, 5, true],
  ['input-missing', 0, 6, false],
  ['worker-lost', 0, 6, false],
  ['time-limit', 0, 1, false],
])('%s after %i failures and %i other failed attempts is retried: %s', (reason, failures, otherSetbacks, retry) => {
  expect(new BoundedRecovery(SETTINGS).afterSetback(setback({ reason, failures, otherSetbacks })).retry).toBe(retry);
});

test('only different tasks that fail in a row exclude a worker', () => {
  const policy = new BoundedRecovery(SETTINGS);
  const exclusionAfter = (task: number) => policy.afterSetback(setback({ task, reason: 'disk-full' })).excludeWorkerUs;
  expect([0, 0, 0].map(exclusionAfter)).toEqual([0, 0, 0]);
  policy.afterSuccess(0);
  expect([1, 2].map(exclusionAfter)).toEqual([0, 7000]);
});

test.each([
  ['connect-timeout', 1, false],
  ['connect-timeout', 2, true],
  ['not-found', 1, true],
  ['disk-full', 9, false],
])('%s, as failure %i of a copy, gives the copy up: %s', (cause, failures, isDropped) => {
  const decision = new BoundedRecovery(SETTINGS).afterFailedTransfer({ file: 0, source: 0, cause, failures });
  expect(decision.dropSourceReplica).toBe(isDropped);
});
