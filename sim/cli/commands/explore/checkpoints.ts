import { removePartialSearch, temporaryFolder, writeSearch } from '../../../experiments/explore/node/case-folder.js';
import type { SearchReport } from '../../../experiments/explore/report.js';
import { searchReport } from '../../../experiments/explore/report.js';
import type { SearchOutcome } from '../../../experiments/explore/search-shard.js';
import { printNote } from '../../printing/terminal.js';

const SAVE_EVERY_MS = 2000;

/** Keeps what a search has found on the disk, so that a kill loses no failure and few seeds. */
export class Checkpoints {
  private readonly casePaths: Set<string> = new Set();
  private savedCauses: number = 0;
  private dueMs: number = Date.now() + SAVE_EVERY_MS;

  /** Without a folder, it makes a temporary one at the first failure. */
  constructor(
    public folder: string | undefined,
    private readonly outcomeSoFar: () => SearchOutcome,
    private readonly saveCorpus: () => void,
  ) {}

  isDue(causeCount: number): boolean {
    return causeCount > this.savedCauses || Date.now() >= this.dueMs;
  }

  save(): SearchReport {
    const outcome = this.outcomeSoFar();
    const { subject, tally, cases } = outcome;
    if (this.folder === undefined && cases.length > 0) {
      this.folder = temporaryFolder();
      printNote(`the files are in the temporary folder ${this.folder}. Add --out DIR to keep them in your project.`);
    }
    const report =
      this.folder === undefined
        ? searchReport(subject, tally, [], [], false)
        : writeSearch(this.folder, outcome, false);
    for (const path of report.failures.flatMap(({ scenario, test }) => [scenario, test ?? scenario])) {
      this.casePaths.add(path);
    }
    this.saveCorpus();
    this.savedCauses = cases.length;
    this.dueMs = Date.now() + SAVE_EVERY_MS;
    return report;
  }

  remove(): void {
    if (this.folder !== undefined) {
      removePartialSearch(this.folder, this.casePaths);
    }
  }
}
