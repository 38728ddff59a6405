/** A list that still has this many pieces, none of which can go, is from then on only trimmed at its end. */
const MOST_PIECES = 32;
/** A large count is not worth finding more closely than this share of it. */
const COUNT_PRECISION = 0.05;

/**
 * Removes ever smaller pieces of a list, from its end first, for as long as `keeps` accepts what is left.
 * This is the delta debugging of Zeller and Hildebrandt, with complements only.
 */
export function reduceList<Item>(items: readonly Item[], keeps: (kept: readonly Item[]) => boolean): void {
  let kept = items;
  let isTrimming = false;
  for (let size = kept.length; size >= 1; size = size === 1 ? 0 : Math.ceil(Math.min(size, kept.length) / 2)) {
    const lengthBefore = kept.length;
    const lastEnd: number = isTrimming ? Math.max(0, kept.length - size) : 0;
    for (let end = kept.length; end > lastEnd; end -= size) {
      const rest = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)];
      kept = keeps(rest) ? rest : kept;
    }
    isTrimming ||= kept.length === lengthBefore && kept.length / size >= MOST_PIECES;
  }
}

/** Lowers a whole number towards 1, by bisection, for as long as `keeps` accepts it. */
export function reduceCount(count: number, keeps: (count: number) => boolean): void {
  let refused = 0;
  for (const small of [1, 2, 3].filter((each) => each < count)) {
    if (keeps(small)) {
      return;
    }
    refused = small;
  }
  let kept = count;
  while (kept - refused > Math.max(1, kept * COUNT_PRECISION)) {
    const middle = Math.floor((kept + refused) / 2);
    if (keeps(middle)) {
      kept = middle;
    } else {
      refused = middle;
    }
  }
}
