import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { DIFF_FORMAT_VERSION, type DiffedRun, type RunDiff } from '../../diff/diff-report.js';
import { firstDifference } from '../../diff/first-difference.js';
import { isDataObject } from '../../input/data-document.js';
import { readStoredJson } from '../stored-json.js';
import { RUN_FILES } from './file-names.js';
import { readSummary } from './read-summary.js';
import { withTraceLines } from './read-trace.js';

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
