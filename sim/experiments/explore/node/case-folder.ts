import { accessSync, constants, lstatSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { refuseSweepFolder } from '../../../input/node/own-files.js';
import { projectFolderOf } from '../../../input/node/project-folder.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { writeWholeFiles } from '../../../input/node/write-whole.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { type CaseSetting, caseFiles, caseName, type FailureCase } from '../failure-case.js';
import type { RegressionFile } from '../regression-files.js';
import { type CasePaths, REPORT_FORMAT, type SearchReport, searchReport } from '../report.js';
import type { SearchOutcome } from '../search-shard.js';

const REPORT_FILE = 'explore.json';
/** The report of a search that is under way, or was stopped. */
const PARTIAL_REPORT_FILE = 'explore-partial.json';

/** Undefined if the name is free, and null if something other than a file has it. */
function textAt(path: string): string | null | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined) {
    return undefined;
  }
  return stats.isFile() ? readFileSync(path, 'utf8') : null;
}

function refuseUnownedReport(folder: string, name: string): void {
  const text = textAt(join(folder, name));
  if (text !== undefined && !text?.startsWith(`{\n  "format": "${REPORT_FORMAT}",`)) {
    const hint = 'Choose another folder for --out, or move it away.';
    throw new InputError(`will not overwrite ${name}: clustersim did not write it`, hint, { file: folder });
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
    refuseUnownedReport(folder, REPORT_FILE);
    refuseUnownedReport(folder, PARTIAL_REPORT_FILE);
  });
}

export function temporaryFolder(): string {
  return inFolder(tmpdir(), () => mkdtempSync(join(tmpdir(), 'clustersim-explore-')));
}

/** An earlier search's case may be someone's regression test by now, so a case that differs takes a new name. */
function filesUnderFreeName(
  folder: string,
  found: FailureCase,
  name: string,
  taken: readonly RegressionFile[],
  setting: CaseSetting,
): RegressionFile[] {
  const isFree = ({ fileName, text }: RegressionFile): boolean => {
    const present = textAt(join(folder, fileName));
    return (present === undefined || present === text) && taken.every((file) => file.fileName !== fileName);
  };
  for (let number = 1; ; number++) {
    const files = caseFiles(found, number === 1 ? name : `${name}-${number}`, setting);
    if (files.every(isFree)) {
      return files;
    }
  }
}

/** Writes each case and then the report, which needs to know where the cases went. */
export function writeSearch(folder: string, outcome: SearchOutcome, isFinished: boolean): SearchReport {
  const { subject, tally, cases, flags } = outcome;
  const reportFile = isFinished ? REPORT_FILE : PARTIAL_REPORT_FILE;
  return inFolder(folder, () => {
    refuseUnownedReport(folder, reportFile);
    const setting = { flags, folder: resolve(folder), projectFolder: projectFolderOf(folder), homeFolder: homedir() };
    const files: RegressionFile[] = [];
    const paths = cases.map((found): CasePaths => {
      const name = isFinished ? caseName(found) : `${caseName(found)}-so-far`;
      const own = filesUnderFreeName(folder, found, name, files, setting);
      files.push(...own);
      const [scenario, test] = own.map(({ fileName }) => resolve(folder, fileName));
      return { scenario: scenario as string, test: test ?? null };
    });
    const written = searchReport(subject, tally, cases, paths, isFinished);
    const fresh = files.filter(({ fileName }) => textAt(join(folder, fileName)) === undefined);
    const contents = new Map(fresh.map(({ fileName, text }) => [fileName, text])).set(
      reportFile,
      jsonDocument(written),
    );
    writeWholeFiles(folder, 'search', contents, () => [reportFile]);
    return written;
  });
}

/** Removes the partial report and these files of its cases, once the whole result has taken their place. */
export function removePartialSearch(folder: string, casePaths: Iterable<string>): void {
  inFolder(folder, () => {
    for (const path of [join(folder, PARTIAL_REPORT_FILE), ...casePaths]) {
      rmSync(path, { force: true });
    }
  });
}
