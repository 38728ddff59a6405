import { distance } from 'fastest-levenshtein';
import { printable, quote } from './quote.js';
import { listSome } from './text/quantities.js';

const MOST_LISTED = 25;
const MOST_EDITS = 8;

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(Math.ceil(wanted.length / 2), MOST_EDITS) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bestDistance) {
      continue;
    }
    const candidateDistance = distance(wanted, candidate.toLowerCase());
    if (candidateDistance < bestDistance) {
      best = candidate;
      bestDistance = candidateDistance;
    }
  }
  return best;
}

/** The same, but only if it is so close that the word can hardly be a word of its own. */
export function slipFor(word: string, candidates: Iterable<string>): string | undefined {
  const close = nearest(word, candidates);
  const mostEdits = word.length < 6 ? 1 : 2;
  return close !== undefined && distance(word.toLowerCase(), close.toLowerCase()) <= mostEdits ? close : undefined;
}

/** A hint for an unknown word: the nearest valid one, or else all of them. `plural` says what they are. */
export function suggest(word: string, candidates: readonly string[], plural: string): string {
  const close = nearest(word, candidates);
  if (close !== undefined) {
    return `Did you mean ${quote(close)}?`;
  }
  if (candidates.length === 0) {
    return `There are no ${plural}.`;
  }
  return `The ${plural} are ${printable(listSome(candidates, MOST_LISTED))}.`;
}
