import { isBelow, LABEL, type Rule } from './shapes.js';

const MAX_LABELS = 256;
const SPARE_ATTEMPT_IDS = 1_000_000;

/** Bounds what a scheduler can make the world's tables grow to. */
export class Tallies {
  dispatches: number = 0;
  private readonly labels: Set<unknown> = new Set();

  admitLabel(label: unknown): boolean {
    return this.labels.has(label) || (LABEL.holds(label, undefined) && this.labels.add(label).size <= MAX_LABELS);
  }
}

export const COUNTED_LABEL: Rule<{ readonly tallies: Tallies }> = {
  expects: `${LABEL.expects}, and one of at most ${MAX_LABELS} labels`,
  holds: (value, { tallies }) => tallies.admitLabel(value),
};

/** Tables are indexed by it. */
export const ATTEMPT_ID: Rule<{ readonly tallies: Tallies }> = {
  expects: 'a whole number, at most a million above the count of dispatches so far',
  holds: (value, { tallies }) => isBelow(value, tallies.dispatches + SPARE_ATTEMPT_IDS + 1),
};
