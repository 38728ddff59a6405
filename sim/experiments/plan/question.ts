import type { RowSource, RunRow } from '../sweep/row.js';
import type { PointInput, Sweep } from '../sweep/sweep.js';
import { judgeReplay } from './baseline.js';
import { conclude, pointsInOrder } from './conclude.js';
import { Curve, rowsAt } from './curve.js';
import type { Goal } from './goal.js';
import type { LogReplay } from './own-machine.js';
import type { Tariff } from './point-runs.js';
import { PointRuns } from './point-runs.js';
import type { PlanReport } from './report.js';

/** More than this share of the jobs could decide a 95th percentile by themselves. */
const MOST_LEFT_OUT = 0.05;

/** A log on its own machine: its runs, or the point of the sweep that makes just those. */
export interface ReplayedLog extends Omit<LogReplay, 'document'> {
  readonly runs: readonly RunRow[] | number;
}

/** All that turns a sweep's runs into a plan, as plain data. */
export interface PlanQuestion {
  readonly goals: readonly Goal[];
  readonly perWorkerHour: number | undefined;
  /** One for each point, if the points are options. */
  readonly tariffs: readonly Tariff[] | undefined;
  readonly ignoresBaseline: boolean;
  readonly replaysLog: boolean;
  readonly pointInputs: readonly PointInput[];
  readonly replays: readonly ReplayedLog[];
}

function energyWarnings(inputs: readonly PointInput[]): string[] {
  const isPartial =
    inputs.some(({ meteredWorkers }) => meteredWorkers > 0) &&
    inputs.some((input) => input.meteredWorkers < input.workers);
  return isPartial ? ['Some workers have no idleWatts or busyWatts, so the energy leaves them out.'] : [];
}

export function answerQuestion(sweep: Sweep, question: PlanQuestion, rowOf: RowSource): PlanReport {
  const { goals, perWorkerHour, tariffs, ignoresBaseline: ignored, pointInputs } = question;
  const tariffAt = (point: number): Tariff => ({ perWorkerHour, ...tariffs?.[point] });
  const curve = new Curve(sweep, goals, tariffAt, rowOf);
  const answer = pointsInOrder(curve).find(({ met }) => met);
  const atAnswer = answer && pointInputs[curve.points.indexOf(answer)];

  // The record says nothing of an option's price.
  const checked = goals.filter(({ metric }) => tariffs === undefined || metric !== 'cost');
  const replays = question.replays.map(({ runs, ...replay }) => {
    const rows = typeof runs === 'number' ? rowsAt(sweep, runs, rowOf) : runs;
    return judgeReplay(
      replay,
      new PointRuns(rows, sweep.metrics, { perWorkerHour }),
      checked,
      atAnswer?.cores ?? Infinity,
    );
  });
  const baseline =
    replays.length === 0 ? null : { reproduced: replays.every(({ reproduced }) => reproduced), ignored, replays };
  const { imports, shareLeftOut: share } = atAnswer ?? (pointInputs.at(-1) as PointInput);
  const leftOut = imports.length === 0 ? null : { imports, share, material: share > MOST_LEFT_OUT, ignored };
  const report = conclude(curve, question.replaysLog, baseline, leftOut);
  return { ...report, warnings: [...report.warnings, ...energyWarnings(pointInputs)] };
}
