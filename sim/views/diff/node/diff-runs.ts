import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isDataObject } from '../../../input/data-document.js';
import { readStoredJson } from '../../../input/node/stored-json.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { readSummary } from '../../../run/node/folder/read-summary.js';
import { withTraceLines } from '../../../run/node/folder/read-trace.js';
import { DIFF_FORMAT_VERSION, type DiffedRun, type RunDiff } from '../diff-report.js';
import { firstDifference } from '../first-difference.js';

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
  const comparison = withTraceLines(folderA, (first) =>
    withTraceLines(folderB, (second) => firstDifference(first, second)),
  );
  return {
    formatVersion: DIFF_FORMAT_VERSION,
    same: comparison.parting === null,
    a,
    b,
    scenarioKeys: differingScenarioKeys([folderA, folderB]),
    ...comparison,
  };
}
