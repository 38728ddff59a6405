import type { Axis } from '../../../experiments/sweep/axis.js';

/** Text, or an element of the page. A lesson reaches the page as such data, and never as markup. */
export type Prose =
  | string
  | {
      readonly tag: ProseTag;
      readonly attributes?: Readonly<Record<string, string>>;
      readonly children: readonly Prose[];
    };

export type ProseTag = 'p' | 'ul' | 'ol' | 'li' | 'strong' | 'em' | 'code' | 'img' | 'table' | 'tr' | 'th' | 'td';

export interface Sweep {
  readonly axes: readonly Axis[];
  readonly seeds: readonly number[];
  readonly metrics: readonly string[];
}

/** An exercise's command, as the page carries it out. */
export interface Experiment {
  /** As the manual gives it. */
  readonly command: string;
  /** The catalog's entry. */
  readonly name: string;
  readonly set: readonly string[];
  /** Undefined for a single run. */
  readonly sweep: Sweep | undefined;
}

export interface Exercise {
  readonly title: string;
  readonly question: readonly Prose[];
  readonly experiment: Experiment;
  /** The first word of each line that the manual quotes of the output, such as `Makespan`. */
  readonly measures: readonly string[];
  readonly answer: readonly Prose[];
}

export interface Lesson {
  readonly name: string;
  readonly title: string;
  readonly introduction: readonly Prose[];
  readonly exercises: readonly Exercise[];
}
