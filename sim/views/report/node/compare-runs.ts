import { join } from 'node:path';
import { isDataObject } from '../../../input/data-document.js';
import { readStoredJson } from '../../../input/node/stored-json.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { withTraceLines } from '../../../run/node/folder/read-trace.js';
import type { TimeWindow } from '../../charts/time-axis.js';
import { firstDifference, withoutMeasures } from '../../diff/first-difference.js';
import { scenarioChanges } from '../../diff/scenario-changes.js';
import { openingWindow } from '../opening.js';
import { type Comparison, partingUsOf, type ReportedRun } from '../reported-run.js';

/** As data alone, so none of its parts is run. Undefined if it cannot be read, of which the run's reader warns. */
export function savedScenarioOf(folder: string): unknown {
  try {
    return readStoredJson(join(folder, RUN_FILES.scenario));
  } catch {
    return undefined;
  }
}

function compare(a: ReportedRun, b: ReportedRun): Comparison {
  const [first, second] = [a, b].map(({ folder }) => savedScenarioOf(folder));
  const areScenarios = isDataObject(first) && isDataObject(second) && !a.data.isFromLog && !b.data.isFromLog;
  const { parting } = withTraceLines(a.folder, (ours) =>
    withTraceLines(b.folder, (theirs) => firstDifference(withoutMeasures(ours), withoutMeasures(theirs))),
  );
  return {
    labels: [a.data.label, b.data.label],
    changes: areScenarios ? scenarioChanges(first, second) : undefined,
    parting,
  };
}

/** The stretch that a report opens on, and that an export shows. */
export function openingOf(runs: readonly ReportedRun[], comparisons: readonly Comparison[]): TimeWindow {
  return openingWindow(
    runs.map(({ data }) => data),
    comparisons.flatMap((comparison) => partingUsOf(comparison) ?? []),
  );
}

/** Each run after the first, against the first. */
export function compareRuns([first, ...others]: readonly ReportedRun[]): Comparison[] {
  return first === undefined ? [] : others.map((other) => compare(first, other));
}
