import type { Moment } from './guide/coverage.js';
import type { FaultKeys } from './schedule/aim.js';

/** Which version of the scenario a run uses. */
export interface Shape {
  /** The seed that varied its policies and its workload. Without one, they are as written. */
  readonly variation?: number;
  /** Whether that seed drew a few new tasks and workers, instead of changing those that are written. */
  readonly miniature?: boolean;
  /** The same for its timeouts. */
  readonly timeouts?: number;
  /** For a long run: how often the workload comes. */
  readonly copies?: number;
  /** The positions of the only sources that a long run has. */
  readonly sources?: readonly number[];
  /** From one copy to the next. By default, the length of a healthy run. */
  readonly periodUs?: number;
  /** Whether a long run has many more workers, each of which joins for a while and then goes for good. */
  readonly turnover?: boolean;
  readonly stepCost?: { readonly label: string; readonly eachUs: number };
}

/** One run of a search, as plain data. */
export interface Trial {
  /** Of the scenario's own random draws. */
  readonly seed: number;
  readonly shape: Shape;
  /** They follow the scenario's own. */
  readonly faults: readonly FaultKeys[];
}

/** An earlier trial, and the faults to aim at moments of its run. */
export interface Mutation {
  readonly parent: Trial;
  /** When each of its faults first took effect. */
  readonly effectsUs: readonly number[];
  /** `turn` counts the faults that were aimed at the same state before. */
  readonly aims: readonly { readonly moment: Moment; readonly turn: number }[];
}

/** What a seed is to do. With neither key, it draws a trial of its own. */
export interface Recipe {
  readonly seed: number;
  readonly mutation?: Mutation;
  readonly saved?: Trial;
}
