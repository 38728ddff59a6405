import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { refuseSweepFolder } from '../../../input/node/own-files.js';
import { REPORT_FILE, reportOwner } from '../../../input/node/report-file.js';
import { StagingFolder } from '../../../input/node/staging-folder.js';
import { unownedFiles } from './checksums.js';
import { ENTRY_ORDER } from './file-names.js';
import { isPipedTrace } from './piped-trace.js';

function refuseUnownedFiles(folder: string): void {
  const unowned = unownedFiles(folder);
  if (unowned.length > 0) {
    const them = unowned.length === 1 ? 'it' : 'them';
    throw new InputError(
      `will not overwrite ${unowned.join(', ')}: clustersim did not write ${them}, or someone has changed ${them} since`,
      `Choose another folder for --out, or move ${them} away.`,
      { file: folder },
    );
  }
}

/** Where a run's files grow until all are complete. */
export class Staging extends StagingFolder {
  constructor(folder: string) {
    super(folder, 'run');
    try {
      refuseSweepFolder(folder);
      refuseUnownedFiles(folder);
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  /** Swaps the staged files for those of an earlier run, if there was one. */
  commit(): void {
    const staged = ENTRY_ORDER.filter((name) => existsSync(join(this.path, name)));
    this.swap(() => {
      refuseUnownedFiles(this.folder);
      // A report of the earlier run leaves with it.
      const report = reportOwner(this.folder) === 'clustersim' ? [REPORT_FILE] : [];
      return [...ENTRY_ORDER, ...report].filter((name) => !isPipedTrace(this.folder, name)).reverse();
    }, staged);
  }
}
