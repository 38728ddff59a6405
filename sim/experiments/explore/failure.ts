import type { DataObject } from '../../input/data-document.js';
import type { FindingKind } from '../../scenario/verdicts.js';
import { CANCELLED_UNASKED } from '../../verdict/checks/failed-tasks.js';
import type { Finding } from '../../verdict/result.js';
import { causeOf, isHang } from './cause.js';

export type FailureKind = FindingKind | 'nondeterminism' | 'slower' | 'fails-more';

/** What a search holds against a scheduler: a finding of one run, or the outcome of comparing several. */
export interface Failure {
  readonly kind: FailureKind;
  readonly cause: string;
  readonly message: string;
  readonly tasks: readonly string[];
  /** Whether a user's code outlasted its real time. */
  readonly hung: boolean;
  /** Whether faults may account for it. */
  readonly isExcusable: boolean;
  /** What a scenario must expect in order to show it, where a verdict of `ok` is not enough. */
  readonly expect?: DataObject;
}

export function failureOf(finding: Finding): Failure {
  const { kind, message, tasks, details } = finding;
  // Faults can use up any scheduler's retries, but none makes it cancel a task.
  const isExcusable = kind === 'tasks-failed' && details.reason !== CANCELLED_UNASKED;
  return { kind, cause: causeOf(finding), message, tasks, hung: isHang(finding), isExcusable };
}
