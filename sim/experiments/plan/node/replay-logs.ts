import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import type { OpenedScenario } from '../../../run/node/scenario-request.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { type Axis, pathOfAssignment } from '../../sweep/axis.js';
import { changesBetween } from '../../sweep/changes.js';
import { loadWithoutAxes, type SweepRequest } from '../../sweep/node/define.js';
import { type GridOptions, runGrid } from '../../sweep/node/run-grid.js';
import { type Sweep, scenarioAt } from '../../sweep/sweep.js';
import { judgeReplay } from '../baseline.js';
import type { Goal } from '../goal.js';
import { type LogReplay, logReplays, type PlannedScenario, variesSize, workersOf } from '../own-machine.js';
import { PointRuns } from '../point-runs.js';
import type { BaselineReplay } from '../report.js';

interface ReplayRequest extends SweepRequest, GridOptions {
  readonly goals: readonly Goal[];
  readonly price?: number;
}

/** Undefined if it is no scenario without the axis or the other flags, as a bare log that lacks a size is not. */
function loadWith(opened: OpenedScenario, request: SweepRequest, set: readonly string[]): LoadedScenario | undefined {
  try {
    // Faults may name workers that only the axis brings.
    return loadWithoutAxes(opened, { ...request, set: [...set, 'faults=[]', 'expect={}'] });
  } catch (thrown) {
    if (thrown instanceof InputError) {
      return undefined;
    }
    throw thrown;
  }
}

/** A flag that changes the cluster asks "what if". One for the varied path can only mean its value today. */
function plannedScenario(opened: OpenedScenario, request: SweepRequest, logPoint: DataObject): PlannedScenario {
  const { path } = request.axes[0] as Axis;
  const flags = request.set ?? [];
  const ofToday = flags.filter((flag) => pathOfAssignment(flag) === path || !/^cluster\b/.test(pathOfAssignment(flag)));
  const flagged = loadWith(opened, request, flags);
  const written = ofToday.length === flags.length ? flagged : loadWith(opened, request, ofToday);
  const atPoint = (): LoadedScenario => opened.loadData(logPoint, { allowsMisfits: true });
  if (written === undefined && variesSize(path) && !flags.map(pathOfAssignment).includes(path)) {
    return { loaded: atPoint(), path, statedWorkers: undefined };
  }
  if (flagged === undefined || flagged.scenario.workload.histories.length === 0) {
    const loaded = atPoint();
    return { loaded, path, statedWorkers: workersOf(loaded) };
  }
  return { loaded: flagged, path, statedWorkers: workersOf(written ?? flagged) };
}

/** Takes the size of the model's answer, which is Infinity if it has none. */
export type ReplayJudge = (answerCores: number) => BaselineReplay;

/** Runs each log that has recorded waits on its own machine, under the first seed. `logPoint` is a point with a log. */
export async function replayLogs(
  opened: OpenedScenario,
  request: ReplayRequest,
  sweep: Sweep,
  logPoint: number,
): Promise<ReplayJudge[]> {
  const resolve = (document: DataObject): Scenario => opened.loadData(document, { allowsMisfits: true }).scenario;
  const replays = logReplays(plannedScenario(opened, request, scenarioAt(sweep, logPoint)), resolve);
  const grid: Sweep = {
    ...sweep,
    axes: [{ path: 'replay', values: [...replays.keys()] }],
    seeds: { first: sweep.seeds.first, last: sweep.seeds.first },
    scenario: replays[0]?.document ?? {},
    changes: replays.map(({ document }) => changesBetween(replays[0]?.document, document)),
  };
  const judges: ReplayJudge[] = [];
  await runGrid(grid, [...replays.keys()], request, (row) => {
    const runs = new PointRuns([row], sweep.metrics, request.price);
    const replay = replays[row.run] as LogReplay;
    judges[row.run] = judgeReplay.bind(undefined, replay, runs, request.goals);
  });
  return judges;
}
