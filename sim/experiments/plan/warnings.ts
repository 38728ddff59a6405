import type { PlanPoint } from './report.js';
import { comparesOptions } from './report.js';

export function isWorkerSize(path: string): boolean {
  return /^cluster\.workers\.\d+\.(cores|memory|disk|gpus|speed|bandwidth)$/.test(path);
}

/** The whole numbers between the answer and the value below it, as a range. */
function untriedBelowAnswer(points: readonly PlanPoint[]): string | undefined {
  const position = points.findIndex(({ met }) => met);
  const [below, answer] = [points[position - 1]?.value, points[position]?.value];
  const isWhole = (value: unknown): value is number => Number.isInteger(value);
  return isWhole(below) && isWhole(answer) && answer - below > 1 ? `${below + 1}..${answer}` : undefined;
}

/** False if a smaller value may do, which was not tried or gave no result. */
export function isKnownSmallest(points: readonly PlanPoint[]): boolean {
  const below = points.slice(
    0,
    points.findIndex(({ met }) => met),
  );
  return below.length > 0 && untriedBelowAnswer(points) === undefined && !below.some(({ cutShort }) => cutShort);
}

/** What could make the answer mislead. */
export function warningsOf(path: string, points: readonly PlanPoint[], replaysLog: boolean): string[] {
  const untried = untriedBelowAnswer(points);
  const warnings: [applies: boolean, text: string][] = [
    [
      replaysLog,
      'The arrivals are replayed from a log, and do not react to a faster machine. Its users submitted partly in answer to the waits that they met, and shorter waits tend to draw more work.',
    ],
    [
      !comparesOptions({ path }) && points.length > 1 && points[0]?.met === true,
      'The first value meets the goals already, so a smaller one may too.',
    ],
    [
      untried !== undefined,
      `The values just below the answer were not tried. To narrow it down, plan over ${untried}.`,
    ],
    [
      isWorkerSize(path) && points.some(({ cost }) => cost !== null),
      "A price is for one worker, whatever its size. To compare costs, vary a group's count.",
    ],
  ];
  return warnings.filter(([applies]) => applies).map(([, text]) => text);
}
