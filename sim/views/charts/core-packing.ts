import type { AttemptTimes } from './timeline-data.js';

/** A stretch of a worker's cores. Which cores an attempt gets is the picture's choice, not the scheduler's. */
export interface CoreRange {
  readonly low: number;
  readonly high: number;
}

/** The lowest cores that none of `taken` covers. */
function lowestFree(taken: readonly CoreRange[], cores: number): CoreRange[] {
  const ranges: CoreRange[] = [];
  let needed = cores;
  let low = 0;
  for (const next of [...taken.toSorted((a, b) => a.low - b.low), { low: Infinity, high: Infinity }]) {
    const size = Math.min(needed, next.low - low);
    if (size > 0) {
      ranges.push({ low, high: low + size });
      needed -= size;
    }
    low = next.high;
  }
  return ranges;
}

/** Gives each of one worker's attempts the lowest cores that are free when it is sent, in several ranges if need be. */
export function packCores<Item extends AttemptTimes>(attempts: readonly Item[]): [Item, CoreRange[]][] {
  let holders: [Item, CoreRange[]][] = [];
  return attempts
    .toSorted((a, b) => a.sentUs - b.sentUs || a.endUs - b.endUs)
    .map((attempt) => {
      holders = holders.filter(([{ endUs }]) => endUs > attempt.sentUs);
      const taken = holders.flatMap(([, ranges]) => ranges);
      const packed: [Item, CoreRange[]] = [attempt, lowestFree(taken, attempt.cores)];
      holders.push(packed);
      return packed;
    });
}
