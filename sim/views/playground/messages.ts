// What the page and its worker say to each other. Each request gets one answer, after any reports of progress.

import { InputError, type InputLocation } from '../../input/input-error.js';
import { describeThrown } from '../../input/quote.js';
import type { RunResult } from '../../verdict/result.js';
import type { Story } from '../explain/story.js';
import type { Catalog, RunSpec, Setup } from './catalog.js';
import type { Focus } from './film/camera.js';
import type { Film } from './film/film.js';
import type { Sweep } from './lessons/lesson.js';
import type { SweepTables } from './lessons/sweep-table.js';
import type { Review } from './review.js';

interface AboutRuns {
  readonly runs: readonly RunSpec[];
}

/** The worker keeps nothing. To run again and watch one thing is cheaper than to keep every run's trace. */
export interface Requests {
  readonly review: { readonly setup: Setup; readonly bundledText: string };
  readonly run: AboutRuns;
  readonly film: AboutRuns & { readonly focus: Focus };
  readonly draw: AboutRuns & { readonly widthPx: number };
  readonly tell: { readonly run: RunSpec; readonly task: string };
  readonly sweep: { readonly base: RunSpec; readonly sweep: Sweep };
}

export interface Outcome {
  readonly result: RunResult;
  /** The first few hundred. `startUs` is `NONE` for one that never started. */
  readonly tasks: readonly { readonly name: string; readonly startUs: number }[];
}

export interface Picture {
  readonly title: string;
  readonly notes: readonly string[];
  readonly svg: string;
}

export interface Answers {
  readonly review: Review;
  readonly run: readonly Outcome[];
  readonly film: readonly Film[];
  readonly draw: readonly Picture[];
  readonly tell: Story;
  readonly sweep: SweepTables;
}

export type Request = Pick<Catalog, 'profiles'> &
  { [Kind in keyof Requests]: Requests[Kind] & { readonly kind: Kind } }[keyof Requests];

export interface Progress {
  readonly endedTasks: number;
  readonly taskCount: number;
  readonly nowUs: number;
}

/** An error's own fields do not survive the way between threads. */
export interface Refusal {
  readonly problem: string;
  readonly hint?: string | undefined;
  readonly location?: InputLocation | undefined;
}

export type Reply = { readonly progress: Progress } | { readonly answer: unknown } | { readonly refusal: Refusal };

export function refusalOf(thrown: unknown): Refusal {
  if (thrown instanceof InputError) {
    return { problem: thrown.problem, hint: thrown.hint, location: thrown.location };
  }
  return {
    problem: `clustersim itself has failed: ${describeThrown(thrown)}`,
    hint: "Please report it, with this page's link.",
  };
}
