import type { Axis } from '../sweep/axis.js';
import { pointCount, seedCount } from '../sweep/grid.js';
import type { RowSource, RunRow } from '../sweep/row.js';
import { scaleOf } from '../sweep/scale.js';
import type { Sweep } from '../sweep/sweep.js';
import { type Goal, worseSign } from './goal.js';
import { judgePoint } from './judge-point.js';
import { OPTION_PATH } from './options.js';
import type { Tariff } from './point-runs.js';
import { PointRuns } from './point-runs.js';
import type { PlanPoint, WrongTurn } from './report.js';
import { RunJudge } from './run-judge.js';

/** Smaller changes are rounding. */
const RELATIVE_TOLERANCE = 1e-9;

/** Puts amounts in rising order. Other values stay in the user's order, and the first counts as the smallest. */
export function smallestFirst<Given extends Axis>(axis: Given): Given {
  const amounts = scaleOf(axis)?.amounts;
  const positions = [...axis.values.keys()].sort((a, b) => (amounts?.[a] ?? 0) - (amounts?.[b] ?? 0));
  return { ...axis, values: positions.map((position) => axis.values[position]) };
}

export function rowsAt(sweep: Sweep, point: number, rowOf: RowSource): RunRow[] {
  const seeds = seedCount(sweep);
  return Array.from({ length: seeds }, (_, offset) => rowOf(point * seeds + offset));
}

interface Judged {
  readonly point: PlanPoint;
  readonly runs: PointRuns;
}

function wrongTurn(goal: Goal, before: Judged, after: Judged): WrongTurn | undefined {
  const { metric } = goal;
  const change = after.runs.changeFrom(before.runs, metric);
  const [fromMean = 0, toMean = 0] = [before, after].map(({ runs }) => runs.estimate(metric)?.mean);
  if (worseSign(goal) * (toMean - fromMean) <= RELATIVE_TOLERANCE * fromMean) {
    return undefined;
  }
  const mayBeNoise = (change?.low ?? 1) * (change?.high ?? 1) <= 0;
  return { metric, from: before.point.value, to: after.point.value, fromMean, toMean, mayBeNoise };
}

/** Judges each point of a finished sweep. It keeps the runs of three points at most. */
export class Curve {
  readonly points: PlanPoint[] = [];
  private readonly turns: Map<Goal, WrongTurn[]>;
  /** The last point whose runs all count. */
  private previous: Judged | undefined = undefined;
  /** What options are compared with. */
  private today: PointRuns | undefined = undefined;

  constructor(
    readonly sweep: Sweep,
    readonly goals: readonly Goal[],
    tariffAt: (point: number) => Tariff,
    rowOf: RowSource,
  ) {
    this.turns = new Map(goals.map((goal) => [goal, []]));
    const judge = new RunJudge(sweep, goals, rowOf);
    for (let point = 0; point < pointCount(sweep.axes); point++) {
      this.addPoint(new PointRuns(rowsAt(sweep, point, rowOf), sweep.metrics, tariffAt(point)), judge);
    }
  }

  /** A curve that gets worse on the whole, as cost does with size, has no wrong turns. Nor have values with no order. */
  get wrongTurns(): WrongTurn[] {
    const sound = this.points.filter(({ problem }) => problem === null);
    const isOrdered = this.today === undefined && scaleOf(this.sweep.axes[0] as Axis) !== undefined;
    return this.goals.flatMap((goal, position) => {
      const [first = 0, last = 0] = [sound[0], sound.at(-1)].map((point) => point?.goals[position]?.estimate?.mean);
      return isOrdered && worseSign(goal) * (last - first) <= 0 ? (this.turns.get(goal) ?? []) : [];
    });
  }

  private addPoint(runs: PointRuns, judge: RunJudge): void {
    const { axes, seeds } = this.sweep;
    const point = judgePoint(axes[0]?.values[this.points.length], runs, this.goals, seeds.first, judge, this.today);
    this.points.push(point);
    this.today ??= axes[0]?.path === OPTION_PATH ? runs : undefined;
    if (point.problem !== null) {
      return;
    }
    for (const [goal, turns] of this.turns) {
      const turn = this.previous && wrongTurn(goal, this.previous, { point, runs });
      if (turn !== undefined) {
        turns.push(turn);
      }
    }
    this.previous = { point, runs };
  }
}
