import type { Axis } from '../sweep/axis.js';
import { seedCount } from '../sweep/grid.js';
import type { Curve } from './curve.js';
import { type Goal, meets } from './goal.js';
import {
  type Baseline,
  type Certainty,
  comparesOptions,
  PLAN_FORMAT_VERSION,
  type PlanPoint,
  type PlanReport,
  withholdsAnswer,
} from './report.js';
import { isWorkerSize, warningsOf } from './warnings.js';

/** For each goal, whether the low end, the mean and the high end of its interval meet it. */
function endsThatMeet(point: PlanPoint, goals: readonly Goal[]): boolean[][] {
  return goals.map((goal, position) => {
    const { low = null, mean = null, high = null } = point.goals[position]?.estimate ?? {};
    return [low, mean, high].map((figure) => meets(goal, figure));
  });
}

function certaintyOf(points: readonly PlanPoint[], goals: readonly Goal[], seeds: number): Certainty {
  const smallest = (isWanted: (point: PlanPoint) => boolean): unknown =>
    points.find((point) => point.problem === null && isWanted(point))?.value ?? null;
  // Long waits scatter widely, so their interval may reach a bound that no run comes near.
  const mayDo = (point: PlanPoint): boolean =>
    point.met || (point.seedsMet > 0 && endsThatMeet(point, goals).every((ends) => ends.includes(true)));
  return {
    optimistic: smallest(mayDo),
    safe: smallest((point) => endsThatMeet(point, goals).every((ends) => !ends.includes(false))),
    everySeed: smallest(({ seedsMet }) => seedsMet === seeds),
  };
}

function cheapestOf(path: string, points: readonly PlanPoint[]): unknown {
  // At one price for any size of worker, the largest would come out cheapest.
  if (isWorkerSize(path)) {
    return null;
  }
  const met = points.filter((point) => point.met);
  const cheapest = met.toSorted((a, b) => (a.cost?.mean ?? 0) - (b.cost?.mean ?? 0))[0];
  return met.some(({ cost }) => cost !== null) ? cheapest?.value : null;
}

/** Options have no order but that of their costs. Equal ones stay in the user's. */
export function pointsInOrder({ sweep, points }: Curve): readonly PlanPoint[] {
  const costOf = ({ cost, price }: PlanPoint): number => cost?.mean ?? price ?? 0;
  return comparesOptions(sweep.axes[0] as Axis) ? points.toSorted((a, b) => costOf(a) - costOf(b)) : points;
}

/** Reads the answer off the whole curve. */
export function conclude(
  curve: Curve,
  replaysLog: boolean,
  baseline: Baseline | null,
  leftOut: PlanReport['leftOut'] = null,
): PlanReport {
  const { sweep, goals } = curve;
  const { path } = sweep.axes[0] as Axis;
  const points = pointsInOrder(curve);
  const isCurve = !comparesOptions({ path });
  const answer = points.find(({ met }) => met);
  const later = answer === undefined || !isCurve ? [] : points.slice(points.indexOf(answer));
  const telling = answer ?? (isCurve ? points : curve.points.slice(0, 1)).findLast(({ limit }) => limit !== null);
  const report: PlanReport = {
    formatVersion: PLAN_FORMAT_VERSION,
    version: sweep.version,
    name: sweep.name,
    path,
    seeds: sweep.seeds,
    goals,
    answer: answer?.value ?? null,
    modelAnswer: answer?.value ?? null,
    baseline,
    leftOut,
    missesAgain: later.filter(({ met }) => !met).map(({ value }) => value),
    holdsFrom: isCurve ? (points[points.findLastIndex(({ met }) => !met) + 1]?.value ?? null) : null,
    cheapest: cheapestOf(path, points),
    certainty: seedCount(sweep) === 1 ? null : certaintyOf(points, goals, seedCount(sweep)),
    limit: telling?.limit ? { at: telling.value, ...telling.limit } : null,
    wrongTurns: curve.wrongTurns,
    warnings: warningsOf(path, points, replaysLog),
    points,
  };
  return withholdsAnswer(report)
    ? { ...report, answer: null, holdsFrom: null, cheapest: null, certainty: null }
    : report;
}
