import { InputError } from '../../../input/input-error.js';
import { openRequest } from '../../../run/node/scenario-request.js';
import { type GivenAxis, pathOfAssignment } from '../../sweep/axis.js';
import { defineSweep, type PointInput, type SweepRequest } from '../../sweep/node/define.js';
import { runSweep, type SweepOptions } from '../../sweep/node/run-sweep.js';
import { type RowSource, recordedName, WAIT_METRICS } from '../../sweep/row.js';
import type { Sweep } from '../../sweep/sweep.js';
import { conclude } from '../conclude.js';
import { Curve } from '../curve.js';
import type { Goal } from '../goal.js';
import type { PlanReport } from '../report.js';
import { type ReplayJudge, replayLogs } from './replay-logs.js';

/** More than this share of the jobs could decide a 95th percentile by themselves. */
const MOST_LEFT_OUT = 0.05;

interface PlanRequest extends SweepRequest, Omit<SweepOptions, 'view' | 'shard' | 'retries' | 'onRows'> {
  readonly axes: readonly [GivenAxis];
  readonly goals: readonly Goal[];
  readonly price?: number;
  readonly ignoresBaseline?: boolean;
  /** Called before any run. */
  readonly onNote?: (note: string) => void;
}

/** Any value would meet these, or none. */
function refuseEmptyGoals({ goals, price, axes: [{ path }] }: PlanRequest, hasPrices: boolean): void {
  if (!hasPrices && price === undefined && goals.some(({ metric }) => metric === 'cost')) {
    const hint = 'Give --price, or a "price" under cluster.workers.';
    throw new InputError('a goal bounds the cost, but no worker has a price', hint);
  }
  const simulated = WAIT_METRICS.find((name) => goals.some(({ metric }) => metric === recordedName(name)));
  if (simulated !== undefined && !/^(workload|warmUp|variant)\b/.test(path)) {
    const problem = `a goal bounds ${recordedName(simulated)}, which is the same at every value`;
    throw new InputError(problem, `Bound ${simulated}, which is simulated.`);
  }
}

/** Defines the sweep and replays its logs. What was read for that is not kept during the sweep. */
async function prepare(
  request: PlanRequest,
): Promise<{ sweep: Sweep; judges: ReplayJudge[]; pointInputs: readonly PointInput[]; replaysLog: boolean }> {
  const [axis] = request.axes;
  const opened = openRequest({ ...request, set: [] });
  const { sweep, notes, logPoint, hasPrices, pointInputs } = defineSweep(request, opened);
  refuseEmptyGoals(request, hasPrices);
  // With a log, it says what the value was on the log's own machine.
  if (logPoint === undefined && request.set?.map(pathOfAssignment).includes(axis.path)) {
    throw new InputError('--set gives this one value', 'Keep one of the two.', axis.location);
  }
  for (const note of notes) {
    request.onNote?.(note);
  }
  const judges = logPoint === undefined ? [] : await replayLogs(opened, request, sweep, logPoint);
  return { sweep, judges, pointInputs, replaysLog: logPoint !== undefined };
}

export async function runPlan(request: PlanRequest): Promise<{ sweep: Sweep; report: PlanReport }> {
  const { goals, price, ignoresBaseline: ignored = false } = request;
  const { sweep, judges, pointInputs, replaysLog } = await prepare(request);
  // The sweep's own cost is at the groups' prices, and its chart would contradict the plan's.
  const charted = goals.map(({ metric }) => (metric === 'cost' && price !== undefined ? 'workerHours' : metric));
  const view = { metrics: [...new Set(charted)], baseline: null };
  let curve: Curve | undefined;
  const onRows = (rowOf: RowSource): void => {
    curve = new Curve(sweep, goals, price, rowOf);
  };
  // Or a run that once lacked time or memory would rule its value out for as long as the folder is kept.
  await runSweep(sweep, { ...request, view, retries: true, onRows });
  const atAnswer = pointInputs[(curve as Curve).points.findIndex(({ met }) => met)];
  const replays = judges.map((judge) => judge(atAnswer?.cores ?? Infinity));
  const reproduced = replays.every((replay) => replay.reproduced);
  const baseline = replays.length === 0 ? null : { reproduced, ignored, replays };
  const { imports, shareLeftOut: share } = atAnswer ?? (pointInputs.at(-1) as PointInput);
  const leftOut = imports.length === 0 ? null : { imports, share, material: share > MOST_LEFT_OUT, ignored };
  return { sweep, report: conclude(curve as Curve, replaysLog, baseline, leftOut) };
}
