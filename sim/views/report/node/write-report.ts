import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../../input/input-error.js';
import { isReport, REPORT_FILE, REPORT_MARK } from '../../../input/node/report-file.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { readSummary } from '../../../run/node/folder/read-summary.js';
import { VERSION } from '../../../version.js';
import { builtForBrowser, type OfflinePage, writeOfflinePage } from '../../node/offline-page.js';
import type { PageData } from '../reported-run.js';
import { runPage } from '../run-page.js';
import { sweepPage } from '../sweep-page.js';
import { compareRuns, openingOf } from './compare-runs.js';
import { readSubject, type Subject } from './read-subject.js';

async function pageOf(subject: Subject): Promise<OfflinePage> {
  const common = { mark: `${REPORT_MARK} ${VERSION}`, style: builtForBrowser('report/style.css') };
  if ('sweep' in subject) {
    return { ...common, ...(await sweepPage(subject.sweep)), data: {} };
  }
  const comparisons = compareRuns(subject.runs);
  const runs = subject.runs.map(({ folder, data }) => ({ folder, data }));
  const page: PageData = { runs, opening: openingOf(subject.runs, comparisons) };
  const report = gzipSync(JSON.stringify(page)).toString('base64');
  const data = { report, 'licence-texts': builtForBrowser('report/licences.txt') };
  return { ...common, ...runPage(subject.runs, comparisons), data, script: builtForBrowser('report/script.js') };
}

/** Writes to `out`, or else `report.html` in the first folder, whole or not at all. */
export async function writeReport(
  folders: readonly [string, ...string[]],
  warn: (note: string) => void,
  out?: string,
): Promise<{ file: string; bytes: number }> {
  const [folder] = folders;
  const file = out ?? join(folder, REPORT_FILE);
  try {
    if (existsSync(file) && !isReport(file)) {
      throw new InputError(
        'will not overwrite this: it is not an earlier report',
        'Choose another file for --out, or move this away.',
        { file },
      );
    }
    const subject = readSubject(folders, warn);
    await writeOfflinePage(file, await pageOf(subject));
    if ('runs' in subject && readSummary(folder).digest !== subject.runs[0]?.result.digest) {
      rmSync(file, { force: true });
      throw new InputError('another run took this folder while the report was made', 'Try again.', { file: folder });
    }
    return { file, bytes: statSync(file).size };
  } catch (error) {
    throw explainSystemError(error, 'write the report', file);
  }
}
