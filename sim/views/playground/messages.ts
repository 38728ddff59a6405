// What the page and its worker say to each other. Each request gets one answer, after any reports of progress.

import { InputError, type InputLocation } from '../../input/input-error.js';
import { describeThrown } from '../../input/quote.js';
import type { RunResult } from '../../verdict/result.js';
import type { Story } from '../explain/story.js';
import type { Catalog, Setup } from './catalog.js';

interface AboutScenario {
  readonly setup: Setup;
  readonly profiles: Catalog['profiles'];
}

export interface Requests {
  readonly run: AboutScenario;
  /** Draws the last run. */
  readonly draw: { readonly widthPx: number };
  readonly tell: AboutScenario & { readonly task: string };
}

export interface Outcome {
  readonly result: RunResult;
  /** Names to offer for a story: the first few hundred. */
  readonly taskNames: readonly string[];
}

export interface Picture {
  readonly title: string;
  readonly notes: readonly string[];
  readonly svg: string;
}

export interface Answers {
  readonly run: Outcome;
  readonly draw: readonly Picture[];
  readonly tell: Story;
}

export type Request = { [Kind in keyof Requests]: Requests[Kind] & { readonly kind: Kind } }[keyof Requests];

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
