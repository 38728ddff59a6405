import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isDataObject } from '../../../input/data-document.js';
import { readStoredJson } from '../../../input/node/stored-json.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { readSummary } from '../../../run/node/folder/read-summary.js';
import { withTraceLines } from '../../../run/node/folder/read-trace.js';
import type { TraceLines } from '../../../trace/trace-entry.js';
import { DIFF_FORMAT_VERSION, type DiffedRun, type RunDiff } from '../diff-report.js';
import { firstDifference, type TraceComparison, withoutGauges } from '../first-difference.js';

function identify(folder: string): DiffedRun {
  const { version, verdict, tasks, digest } = readSummary(folder);
  return { folder, version, verdict, tasks, digest };
}

/** The scenarios are only compared, and so none of their parts is run. */
function differingScenarioKeys(folders: readonly string[]): string[] | null {
  try {
    const [a, b] = folders.map((folder) => readStoredJson(join(folder, RUN_FILES.scenario)));
    if (!isDataObject(a) || !isDataObject(b)) {
      return null;
    }
    return Object.keys({ ...a, ...b }).filter((key) => !isDeepStrictEqual(a[key], b[key]));
  } catch {
    return null;
  }
}

export function diffRuns(folderA: string, folderB: string): RunDiff {
  const [a, b] = [identify(folderA), identify(folderB)];
  const compare = (view: (trace: TraceLines) => TraceLines): TraceComparison =>
    withTraceLines(folderA, (first) => withTraceLines(folderB, (second) => firstDifference(view(first), view(second))));
  const exact = compare((trace) => trace);
  const partsAtGauge = [exact.parting?.a, exact.parting?.b].some((branch) => branch?.records[0]?.kind === 'gauge');
  const beyondGauges = partsAtGauge ? compare(withoutGauges) : exact;
  const comparison = beyondGauges.parting === null ? exact : beyondGauges;
  return {
    formatVersion: DIFF_FORMAT_VERSION,
    same: comparison.parting === null,
    a,
    b,
    scenarioKeys: differingScenarioKeys([folderA, folderB]),
    ...comparison,
  };
}
