import { formatDuration } from '../../input/text/quantities.js';

/** Something unfinished with this many uncounted cycles is circling. */
export const CYCLES_TO_JUDGE = 5;
/** With this many since any task last ended, and nothing else under way, the run is stopped. */
export const CYCLES_TO_STOP = 100;
/** With this many, the run is stopped whatever else goes on. */
export const CYCLES_TO_GIVE_UP = 100_000;
/** What has rested for this many of its longest cycles has stopped circling. */
export const CYCLES_OF_REST = 10;
const CYCLE_TIMES_KEPT = 20;

interface CycleTimes {
  /** When the latest cycles began. */
  readonly timesUs: number[];
}

export function noteCycle({ timesUs }: CycleTimes, timeUs: number): void {
  if (timesUs.push(timeUs) > CYCLE_TIMES_KEPT) {
    timesUs.shift();
  }
}

export function gapsUs({ timesUs }: CycleTimes): number[] {
  return timesUs.slice(1).map((timeUs, index) => timeUs - (timesUs[index] as number));
}

/** "5 s", or "5 s to 8 s". */
export function describePeriod(cycles: CycleTimes): string {
  const gaps = gapsUs(cycles);
  const shortest = formatDuration(Math.min(...gaps));
  const longest = formatDuration(Math.max(...gaps));
  return shortest === longest ? shortest : `${shortest} to ${longest}`;
}
