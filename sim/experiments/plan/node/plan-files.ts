import { IndexedFiles, type IndexKind } from '../../../input/node/indexed-files.js';
import { withdrawReport } from '../../../input/node/report-file.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import type { PlanReport } from '../report.js';

export const PLAN_FILES = { chart: 'plan.svg', chartSpec: 'plan.vl.json', report: 'plan.json' } as const;

const PLAN_INDEX: IndexKind = { writer: 'plan', indexName: 'plan-files.json', format: 'clustersim-plan-files' };

function inFolder(folder: string, act: (files: IndexedFiles) => void): void {
  try {
    act(new IndexedFiles(folder, PLAN_INDEX));
  } catch (thrown) {
    throw explainSystemError(thrown, "write the plan's files", folder);
  }
}

/** Finds out before the runs, and not after them, whether the plan would overwrite someone's file. */
export function refuseUnownedPlan(folder: string): void {
  inFolder(folder, (files) => files.inspect(Object.values(PLAN_FILES)));
}

/** Adds a plan to its sweep's folder. No file is replaced until all are written. */
export function writePlanFiles(folder: string, report: PlanReport, chartFiles: readonly [string, string][]): void {
  const contents = new Map([...chartFiles, [PLAN_FILES.report, jsonDocument(report)]]);
  inFolder(folder, (files) => {
    files.write('plan', contents);
    withdrawReport(folder);
  });
}
