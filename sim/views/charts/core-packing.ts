import { type AttemptTimes, Ending, waitEndUs } from './timeline-data.js';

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
    low = Math.max(low, next.high);
  }
  return ranges;
}

/**
 * Gives each of one worker's attempts the lowest cores that are free when it is sent, in several ranges if need be.
 * A manager hands out a killed attempt's cores before the kill arrives. An attempt that has to wait for those gets
 * them when they are free, and comes back with that time as its `sentUs`.
 */
export function packCores<Item extends AttemptTimes>(
  attempts: readonly Item[],
  workerCores: number = Infinity,
): [Item, CoreRange[]][] {
  let holders: [Item, CoreRange[]][] = [];
  const freeAt = (timeUs: number, cores: number): CoreRange[] =>
    lowestFree(
      holders.flatMap(([{ endUs }, ranges]) => (endUs > timeUs ? ranges : [])),
      cores,
    );
  const fit = (ranges: readonly CoreRange[]): boolean => ranges.every(({ high }) => high <= workerCores);
  const afterKill = (attempt: Item): [Item, CoreRange[]] | undefined => {
    const sentUs = holders
      .flatMap(([{ ending, endUs }]) => (ending === Ending.Killed && endUs <= waitEndUs(attempt) ? endUs : []))
      .sort((a, b) => a - b)
      .find((endUs) => fit(freeAt(endUs, attempt.cores)));
    return sentUs === undefined ? undefined : [{ ...attempt, sentUs }, freeAt(sentUs, attempt.cores)];
  };
  return attempts
    .toSorted((a, b) => a.sentUs - b.sentUs || a.endUs - b.endUs)
    .map((attempt) => {
      holders = holders.filter(([{ endUs }]) => endUs > attempt.sentUs);
      const atOnce: [Item, CoreRange[]] = [attempt, freeAt(attempt.sentUs, attempt.cores)];
      const packed = fit(atOnce[1]) ? atOnce : (afterKill(attempt) ?? atOnce);
      holders.push(packed);
      return packed;
    });
}
