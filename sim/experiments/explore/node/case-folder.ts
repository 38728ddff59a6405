import { accessSync, constants, lstatSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { refuseSweepFolder } from '../../../input/node/own-files.js';
import { projectFolderOf } from '../../../input/node/project-folder.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { writeWholeFiles } from '../../../input/node/write-whole.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { type CaseSetting, caseFiles, caseName, type FailureCase } from '../failure-case.js';
import type { RegressionFile } from '../regression-files.js';
import { type CasePaths, REPORT_FORMAT, type SearchReport } from '../report.js';

const REPORT_FILE = 'explore.json';

/** Undefined if the name is free, and null if something other than a file has it. */
function textAt(path: string): string | null | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined) {
    return undefined;
  }
  return stats.isFile() ? readFileSync(path, 'utf8') : null;
}

function refuseUnownedReport(folder: string): void {
  const text = textAt(join(folder, REPORT_FILE));
  if (text !== undefined && !text?.startsWith(`{\n  "format": "${REPORT_FORMAT}",`)) {
    const hint = 'Choose another folder for --out, or move it away.';
    throw new InputError(`will not overwrite ${REPORT_FILE}: clustersim did not write it`, hint, { file: folder });
  }
}

export function inFolder<Value>(folder: string, act: () => Value): Value {
  try {
    return act();
  } catch (error) {
    throw explainSystemError(error, "write the search's files", folder);
  }
}

/** Finds out before the search, and not after it, whether its files can be written. */
export function prepareFolder(folder: string): void {
  inFolder(folder, () => {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    refuseSweepFolder(folder);
    refuseUnownedReport(folder);
  });
}

export function temporaryFolder(): string {
  return inFolder(tmpdir(), () => mkdtempSync(join(tmpdir(), 'clustersim-explore-')));
}

/** An earlier search's case may be someone's regression test by now, so a case that differs takes a new name. */
function filesUnderFreeName(
  folder: string,
  found: FailureCase,
  taken: readonly RegressionFile[],
  setting: CaseSetting,
): RegressionFile[] {
  const isFree = ({ fileName, text }: RegressionFile): boolean => {
    const present = textAt(join(folder, fileName));
    return (present === undefined || present === text) && taken.every((file) => file.fileName !== fileName);
  };
  for (let number = 1; ; number++) {
    const files = caseFiles(found, number === 1 ? caseName(found) : `${caseName(found)}-${number}`, setting);
    if (files.every(isFree)) {
      return files;
    }
  }
}

/** Writes each case and then the report, which needs to know where the cases went. */
export function writeCases(
  folder: string,
  cases: readonly FailureCase[],
  schedulerCommand: string | undefined,
  report: (paths: readonly CasePaths[]) => SearchReport,
): SearchReport {
  return inFolder(folder, () => {
    refuseUnownedReport(folder);
    const projectFolder = projectFolderOf(folder);
    const files: RegressionFile[] = [];
    const paths = cases.map((found): CasePaths => {
      const own = filesUnderFreeName(folder, found, files, { schedulerCommand, projectFolder });
      files.push(...own);
      const [scenario, test] = own.map(({ fileName }) => resolve(folder, fileName));
      return { scenario: scenario as string, test: test ?? null };
    });
    const written = report(paths);
    const fresh = files.filter(({ fileName }) => textAt(join(folder, fileName)) === undefined);
    const contents = new Map(fresh.map(({ fileName, text }) => [fileName, text])).set(
      REPORT_FILE,
      jsonDocument(written),
    );
    writeWholeFiles(folder, 'search', contents, () => [REPORT_FILE]);
    return written;
  });
}
