import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { IndexedFiles, type IndexKind } from '../../../input/node/indexed-files.js';
import { withdrawReport } from '../../../input/node/report-file.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { readManifest } from '../../sweep/node/manifest-file.js';
import type { Sweep } from '../../sweep/sweep.js';
import type { PlanQuestion } from '../question.js';
import type { PlanReport } from '../report.js';
import { PLAN_FORMAT_VERSION } from '../report.js';

export const PLAN_FILES = { chart: 'plan.svg', chartSpec: 'plan.vl.json', report: 'plan.json' } as const;

/** Only in the first of a plan's shards. */
const QUESTION_FILE = 'plan-question.json';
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
  inFolder(folder, (files) => files.inspect([...Object.values(PLAN_FILES), QUESTION_FILE]));
}

/** Adds a plan to its sweep's folder. No file is replaced until all are written. */
export function writePlanFiles(folder: string, report: PlanReport, chartFiles: readonly [string, string][]): void {
  const contents = new Map([...chartFiles, [PLAN_FILES.report, jsonDocument(report)]]);
  inFolder(folder, (files) => {
    files.write('plan', contents);
    withdrawReport(folder);
  });
}

function sealOf(sweepId: unknown, question: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify([sweepId, question]))
    .digest('hex');
}

/** Leaves what `merge` needs to answer. */
export function writeQuestion(folder: string, { id }: Sweep, question: PlanQuestion): void {
  const document = { formatVersion: PLAN_FORMAT_VERSION, sha256: sealOf(id, question), question };
  inFolder(folder, (files) => files.write('plan', new Map([[QUESTION_FILE, jsonDocument(document)]])));
}

/** Undefined if these are the shards of a sweep that is no plan's. */
export function readQuestion(shardFolders: readonly string[]): PlanQuestion | undefined {
  const folder = shardFolders.find((each) => existsSync(join(each, QUESTION_FILE)));
  if (folder === undefined) {
    return undefined;
  }
  const file = join(folder, QUESTION_FILE);
  const document = readStoredJson(file);
  refuseNewerFormat(document, PLAN_FORMAT_VERSION, file);
  const question = valueAt(document, ['question']);
  if (valueAt(document, ['sha256']) !== sealOf(readManifest(folder).sweep.id, question)) {
    throw new InputError(
      'damaged: it has changed since the plan wrote it',
      "Remove it, and repeat this shard's command.",
      { file },
    );
  }
  return question as PlanQuestion;
}
