import { formatDuration } from '../../input/text/quantities.js';

/** Something unfinished with this many uncounted laps is circling. */
export const LAPS_TO_JUDGE = 5;
/** With this many since any task last ended, and nothing else under way, the run is stopped. */
export const LAPS_TO_STOP = 100;
/** With this many, the run is stopped whatever else goes on. */
export const LAPS_TO_GIVE_UP = 100_000;
/** What has rested for this many of its longest laps has stopped circling. */
export const LAPS_OF_REST = 10;
const LAP_TIMES_KEPT = 20;

interface LapTimes {
  /** When the latest laps began. */
  readonly timesUs: number[];
}

export function noteLap({ timesUs }: LapTimes, timeUs: number): void {
  if (timesUs.push(timeUs) > LAP_TIMES_KEPT) {
    timesUs.shift();
  }
}

export function gapsUs({ timesUs }: LapTimes): number[] {
  return timesUs.slice(1).map((timeUs, index) => timeUs - (timesUs[index] as number));
}

/** "5 s", or "5 s to 8 s". */
export function describePeriod(laps: LapTimes): string {
  const gaps = gapsUs(laps);
  const shortest = formatDuration(Math.min(...gaps));
  const longest = formatDuration(Math.max(...gaps));
  return shortest === longest ? shortest : `${shortest} to ${longest}`;
}
