import { isDeepStrictEqual } from 'node:util';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import type { OpenedScenario } from '../../../run/node/scenario-request.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { type Axis, pathOfAssignment } from '../../sweep/axis.js';
import { runCount } from '../../sweep/grid.js';
import { loadWithoutAxes, type SweepRequest } from '../../sweep/node/define.js';
import { type GridOptions, runGrid } from '../../sweep/node/run-grid.js';
import type { RunRow } from '../../sweep/row.js';
import { type Sweep, scenarioAt } from '../../sweep/sweep.js';
import type { Goal } from '../goal.js';
import { hasSite, logReplays, type PlannedScenario, variesSize, workersOf } from '../own-machine.js';
import type { ReplayedLog } from '../question.js';
import { comparesOptions } from '../report.js';

interface ReplayRequest extends SweepRequest, GridOptions {
  readonly goals: readonly Goal[];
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
function plannedScenario(opened: OpenedScenario, request: ReplayRequest, logPoint: DataObject): PlannedScenario {
  const { path } = request.axes[0] as Axis;
  const { goals } = request;
  if (comparesOptions({ path })) {
    const loaded = opened.loadData(logPoint, { allowsMisfits: true });
    return { loaded, path, goals, statedWorkers: workersOf(loaded) };
  }
  const flags = request.set ?? [];
  const ofToday = flags.filter(
    (flag) => pathOfAssignment(flag) === path || !/^(cluster|site\.nodes)\b/.test(pathOfAssignment(flag)),
  );
  const flagged = loadWith(opened, request, flags);
  const written = ofToday.length === flags.length ? flagged : loadWith(opened, request, ofToday);
  const atPoint = (): LoadedScenario => opened.loadData(logPoint, { allowsMisfits: true });
  if (written !== undefined && hasSite(written)) {
    return { loaded: written, path, goals, statedWorkers: undefined };
  }
  if (written === undefined && variesSize(path) && !flags.map(pathOfAssignment).includes(path)) {
    return { loaded: atPoint(), path, goals, statedWorkers: undefined };
  }
  if (flagged === undefined || flagged.scenario.workload.histories.length === 0) {
    const loaded = atPoint();
    return { loaded, path, goals, statedWorkers: workersOf(loaded) };
  }
  return { loaded: flagged, path, goals, statedWorkers: workersOf(written ?? flagged) };
}

/** Runs each log that has recorded waits on its own machine, unless the sweep does. `logPoint` is a point with a log. */
export async function replayLogs(
  opened: OpenedScenario,
  request: ReplayRequest,
  sweep: Sweep,
  logPoint: number,
): Promise<ReplayedLog[]> {
  const resolve = (document: DataObject): Scenario => opened.loadData(document, { allowsMisfits: true }).scenario;
  const planned = plannedScenario(opened, request, scenarioAt(sweep, logPoint));
  const replayed: ReplayedLog[] = [];
  for (const { document, ...replay } of logReplays(planned, resolve)) {
    const isToday = comparesOptions(planned) && isDeepStrictEqual(scenarioAt(sweep, logPoint), document);
    replayed.push({ ...replay, runs: isToday ? logPoint : await runsOf(document, sweep, request) });
  }
  return replayed;
}

/** Only a site's replay depends on its seed. */
async function runsOf(scenario: DataObject, sweep: Sweep, options: GridOptions): Promise<RunRow[]> {
  const { first, last } = sweep.seeds;
  const seeds = { first, last: scenario.site === undefined ? first : last };
  const grid: Sweep = { ...sweep, axes: [], seeds, scenario, changes: [[]] };
  const rows: RunRow[] = [];
  await runGrid(grid, [...Array(runCount(grid)).keys()], options, (row) => {
    rows[row.run] = row;
  });
  return rows;
}
