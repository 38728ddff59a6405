import type { Axis } from './axis.js';

export interface DifferingRun {
  readonly run: number;
  readonly point: number;
  readonly seed: number;
  /** A digest, or why the run had none. */
  readonly recorded: string;
  readonly replayed: string;
}

/** What `replay --json` prints for a sweep. */
export interface SweepComparison {
  readonly same: boolean;
  readonly sameVersion: boolean;
  readonly recorded: { readonly version: string };
  readonly replayed: { readonly version: string };
  readonly axes: readonly Axis[];
  readonly runs: number;
  readonly differingRuns: number;
  /** The first of them. */
  readonly differing: readonly DifferingRun[];
}
