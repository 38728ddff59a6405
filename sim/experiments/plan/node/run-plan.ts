import { InputError } from '../../../input/input-error.js';
import { openRequest } from '../../../run/node/scenario-request.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { type GivenAxis, pathOfAssignment } from '../../sweep/axis.js';
import { checkSize } from '../../sweep/grid.js';
import type { DefinedSweep } from '../../sweep/node/define.js';
import { defineSweep, type SweepRequest, sweepId } from '../../sweep/node/define.js';
import { runSweep, type SweepOptions } from '../../sweep/node/run-sweep.js';
import { type RowSource, recordedName, WAIT_METRICS } from '../../sweep/row.js';
import type { Sweep } from '../../sweep/sweep.js';
import { scenarioAt } from '../../sweep/sweep.js';
import type { View } from '../../sweep/view.js';
import type { Goal } from '../goal.js';
import { locationOfGoal } from '../goal.js';
import { checkGroupExists, splitGroupMetric } from '../group.js';
import type { Tariff } from '../point-runs.js';
import type { PlanQuestion } from '../question.js';
import { answerQuestion } from '../question.js';
import { comparesOptions, type PlanReport } from '../report.js';
import { checkOption } from './check-option.js';
import { replayLogs } from './replay-logs.js';

/** A site's replay is chaotic, so one seed would give a figure with no sign of how far to trust it. */
const SITE_SEEDS = 10;

interface PlanRequest extends SweepRequest, Omit<SweepOptions, 'view' | 'retries' | 'onRows'> {
  readonly axes: readonly [GivenAxis];
  readonly goals: readonly Goal[];
  /** Of one worker for an hour. */
  readonly price?: number;
  /** One for each value, if the axis is of options. */
  readonly tariffs?: readonly Tariff[];
  readonly ignoresBaseline?: boolean;
  /** Called before any run. */
  readonly onNote?: (note: string) => void;
}

/** A sweep that has yet to run, and what to ask of it. */
export interface PreparedPlan {
  readonly sweep: Sweep;
  readonly view: View;
  readonly question: PlanQuestion;
}

/** Any value would meet these, or none. */
function refuseEmptyGoals(request: PlanRequest, { hasPrices, pointInputs }: DefinedSweep): void {
  const {
    goals,
    price,
    tariffs,
    axes: [{ path, location }],
  } = request;
  const bounds = (name: string): boolean => goals.some(({ metric }) => metric === name);
  if (!hasPrices && price === undefined && tariffs === undefined && bounds('cost')) {
    const hint = 'Give --price, or a "price" under cluster.workers.';
    throw new InputError('a goal bounds the cost, but no worker has a price', hint);
  }
  if (
    pointInputs.every(({ meteredWorkers }) => meteredWorkers === 0) &&
    (bounds('energyKwh') || tariffs?.[0]?.perKwh)
  ) {
    const problem = `${bounds('energyKwh') ? 'a goal bounds the energy' : 'energy has a price'}, but no worker has watts`;
    const hint = 'Give each group of cluster.workers, or of site.nodes, its idleWatts and busyWatts.';
    throw new InputError(problem, hint, bounds('energyKwh') ? undefined : { file: location.file });
  }
  const simulated = WAIT_METRICS.find((name) => bounds(recordedName(name)));
  if (simulated !== undefined && !/^(workload|warmUp|variant)\b/.test(path)) {
    const problem = `a goal bounds ${recordedName(simulated)}, which is the same at every value`;
    throw new InputError(problem, `Bound ${simulated}, which is simulated.`);
  }
}

function refuseUnknownGroups(goals: readonly Goal[], load: () => Scenario): void {
  for (const { metric, text } of goals) {
    const group = splitGroupMetric(metric)?.group;
    if (group !== undefined) {
      checkGroupExists(group, load().workload.histories, locationOfGoal(text));
    }
  }
}

/** The sweep's own cost is at the groups' prices, and its chart would contradict the plan's. */
function viewOf({ goals, price, tariffs }: PlanRequest): View {
  const charted = goals.map(({ metric }) =>
    metric === 'cost' && (price ?? tariffs) !== undefined ? 'workerHours' : (splitGroupMetric(metric)?.key ?? metric),
  );
  return { metrics: [...new Set(charted)], baseline: null };
}

function withSiteSeeds(sweep: Sweep): Sweep {
  const { first } = sweep.seeds;
  const seeded = { ...sweep, seeds: { first, last: first + SITE_SEEDS - 1 } };
  checkSize(seeded);
  return { ...seeded, id: sweepId(seeded) };
}

/** Defines the sweep and replays its logs, which of several shards only the first does. What was read is not kept. */
export async function preparePlan(request: PlanRequest): Promise<PreparedPlan> {
  const {
    axes: [axis],
    goals,
    price: perWorkerHour,
    tariffs,
    ignoresBaseline = false,
  } = request;
  const opened = openRequest({ ...request, set: [] });
  let today: LoadedScenario | undefined;
  const defined = defineSweep(request, opened, (loaded, point) => {
    if (comparesOptions(axis)) {
      today ??= loaded;
      checkOption(axis, point, loaded, today);
    }
  });
  const { notes, logPoint, pointInputs } = defined;
  const sweep =
    request.seeds === undefined && 'site' in defined.sweep.scenario ? withSiteSeeds(defined.sweep) : defined.sweep;
  refuseEmptyGoals(request, defined);
  refuseUnknownGroups(goals, () => opened.loadData(scenarioAt(sweep, logPoint ?? 0), { allowsMisfits: true }).scenario);
  // With a log, it says what the value was on the log's own machine.
  if (logPoint === undefined && request.set?.map(pathOfAssignment).includes(axis.path)) {
    throw new InputError('--set gives this one value', 'Keep one of the two.', axis.location);
  }
  for (const note of notes) {
    request.onNote?.(note);
  }
  const replaysLog = logPoint !== undefined;
  const replays =
    replaysLog && (request.shard?.index ?? 1) === 1 ? await replayLogs(opened, request, sweep, logPoint) : [];
  const question = { goals, perWorkerHour, tariffs, ignoresBaseline, replaysLog, pointInputs, replays };
  return { sweep, view: viewOf(request), question };
}

/** Makes the runs that `options.out` lacks, and answers. */
export async function finishPlan(
  { sweep, view, question }: PreparedPlan,
  options: Omit<SweepOptions, 'shard'>,
): Promise<PlanReport> {
  let report: PlanReport | undefined;
  const onRows = (rowOf: RowSource): void => {
    report = answerQuestion(sweep, question, rowOf);
  };
  // Or a run that once lacked time or memory would rule its value out for as long as the folder is kept.
  await runSweep(sweep, { retries: true, ...options, view, onRows });
  return report as PlanReport;
}

export async function runPlan(request: Omit<PlanRequest, 'shard'>): Promise<{ sweep: Sweep; report: PlanReport }> {
  const prepared = await preparePlan(request);
  return { sweep: prepared.sweep, report: await finishPlan(prepared, request) };
}
