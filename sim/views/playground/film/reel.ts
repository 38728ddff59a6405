import type { Film, Frame } from './film.js';

/** A run's instants lie microseconds or minutes apart, so a film goes by instants and not by the clock. */
const NOTABLE_MS = 450;
const ALL_ROUTINE_MS = 15_000;

/** One position of the scrubber. */
export interface Stop {
  readonly timeUs: number;
  /** Each film's latest frame. */
  readonly frames: readonly Frame[];
  /** How long playing rests here, at the usual speed. */
  readonly dwellMs: number;
  readonly isKeyMoment: boolean;
}

/** Lays films side by side on one clock, with a stop wherever any of them has a frame. */
export function splice(films: readonly Film[]): Stop[] {
  const timesUs = [...new Set(films.flatMap(({ frames }) => frames.map(({ timeUs }) => timeUs)))].sort((a, b) => a - b);
  const keyTimesUs = new Set(films.flatMap(({ keyMoments }) => keyMoments.map(({ timeUs }) => timeUs)));
  const routineMs = Math.min(NOTABLE_MS, ALL_ROUTINE_MS / timesUs.length);
  const positions = films.map(() => 0);
  return timesUs.map((timeUs) => {
    const frames = films.map((film, index) => {
      let position = positions[index] as number;
      while ((film.frames[position + 1]?.timeUs ?? Infinity) <= timeUs) {
        position += 1;
      }
      positions[index] = position;
      return film.frames[position] as Frame;
    });
    const isKeyMoment = keyTimesUs.has(timeUs);
    const isNotable = frames.some((frame) => frame.isNotable && frame.timeUs === timeUs);
    const usualMs = isNotable ? NOTABLE_MS : routineMs;
    return { timeUs, frames, isKeyMoment, dwellMs: isKeyMoment ? 4 * NOTABLE_MS : usualMs };
  });
}
