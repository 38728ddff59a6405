import { US_PER_SECOND } from '../../../input/text/quantities.js';
import { describeTasks } from '../../../run/output/run-report.js';
import type { RunResult } from '../../../verdict/result.js';
import { describeDifferences } from './differences.js';
import type { Film, Frame, KeyMoment } from './film.js';

/** The key moments that show only once the run is over: a rule that broke, a lasting mistake, and the end. */
export function momentsInHindsight(film: Pick<Film, 'workers' | 'frames'>, result: RunResult): KeyMoment[] {
  const { frames } = film;
  const last = frames.at(-1) as Frame;
  const violations = result.findings.slice(0, 1).flatMap(({ kind, details: { atSeconds }, message }) => {
    const atUs = Math.round(Number(atSeconds) * US_PER_SECOND);
    const frame = kind === 'violation' ? frames.find(({ timeUs }) => timeUs >= atUs) : undefined;
    return frame === undefined ? [] : [{ timeUs: frame.timeUs, text: message }];
  });
  const mistaken = frames.find(({ workers }) =>
    workers.some(({ tasks, files }) => [...tasks, ...files].some(({ isFollowed, isAtOdds }) => isFollowed && isAtOdds)),
  );
  const ending = result.stoppedBy === 'finished' ? 'ends' : 'is stopped';
  return [
    ...(mistaken === undefined
      ? []
      : [{ timeUs: mistaken.timeUs, text: describeDifferences(film, mistaken)[0] ?? '' }]),
    ...violations,
    { timeUs: last.timeUs, text: `the run ${ending}, with ${describeTasks(result)}` },
  ];
}
