import { clampTo, type TimeWindow } from '../charts/time-axis.js';
import { limitMoments } from './moments.js';
import type { RunData } from './run-data.js';

/** The share of a run's finished tasks that counts as the bulk of its work. */
const BULK = 0.9;
const MARGIN = 1.25;

/** From the first run's start to the last one's end. */
export function wholeWindow(runs: readonly RunData[]): TimeWindow {
  return { startUs: Math.min(...runs.map((run) => run.startUs)), endUs: Math.max(...runs.map((run) => run.endUs)) };
}

function bulkEndUs({ load: { tasksPerSecond }, startUs }: RunData): number {
  const { values, binUs } = tasksPerSecond;
  let left = BULK * values.reduce((sum, value) => sum + value, 0);
  if (left === 0) {
    return startUs;
  }
  const last = values.findIndex((value) => {
    left -= value;
    return left <= 0;
  });
  return tasksPerSecond.startUs + (last + 1) * binUs;
}

/**
 * The stretch that a report opens on. If one run drags on after nearly all its work is done, that is the time in which
 * the work was done, the other runs ended and things began to go wrong. Otherwise it is the whole.
 */
export function openingWindow(runs: readonly RunData[], partingsUs: readonly number[] = []): TimeWindow {
  const whole = wholeWindow(runs);
  const endsUs = runs.flatMap((run) => [
    bulkEndUs(run),
    run.verdict === 'ok' ? run.endUs : run.startUs,
    limitMoments(run)[0]?.timeUs ?? run.troubles[0]?.first.timeUs ?? run.startUs,
  ]);
  const spanUs = Math.round(MARGIN * (Math.max(...endsUs, ...partingsUs) - whole.startUs));
  const isWorthIt = spanUs > 0 && 2 * spanUs < whole.endUs - whole.startUs;
  return isWorthIt ? { startUs: whole.startUs, endUs: clampTo(whole, whole.startUs + spanUs) } : whole;
}
