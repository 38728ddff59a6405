import { getOrCreate } from '../../../src/support/maps.js';
import { InputError } from '../../input/input-error.js';
import type { InputText } from '../../input/input-text.js';
import { STANDARD_INPUT } from '../../input/node/file-chunks.js';
import { type OpenText, openLines } from '../../input/node/open-lines.js';
import { printable } from '../../input/quote.js';
import { isFluxEventlog, isTransactionsLog } from '../logs/as-workload.js';
import { isBatsimWorkload, readBatsimWorkload } from '../readers/batsim.js';
import type { JobLogReader, ReaderOptions } from '../readers/job-log.js';
import { findJobLogReader, readJobLog, readWorkload } from '../readers/readers.js';
import { withWfFormatOptions } from '../readers/wfformat-options.js';
import type { ImportedFile } from '../workload/imported-file.js';
import { loadLogAsWorkload } from './load-log.js';
import { isFolder } from './log-folder.js';

const TRACE_OPENING = '{"kind":"header","formatVersion":';

/** A file in a known workload format. */
export interface WorkloadFile {
  /** As messages name it. */
  readonly file: string;
  read(options: ReaderOptions): { readonly contents: ImportedFile; readonly sha256: string };
}

type Reading = ReturnType<WorkloadFile['read']>;

/** A log is cleaned as it is read, and its text is not kept, so each set of options takes a reading of its own. */
class JobLogFile implements WorkloadFile {
  readonly file: string;
  private readonly readings: Map<string, Reading> = new Map();
  private isUnread: boolean = true;

  constructor(
    private readonly path: string,
    private readonly firstOpened: OpenText,
    private readonly reader: JobLogReader,
  ) {
    this.file = firstOpened.file;
  }

  read(options: ReaderOptions): Reading {
    return getOrCreate(this.readings, JSON.stringify([options.values, options.isForSite === true]), () => {
      const text = this.open(options);
      try {
        return { contents: readJobLog(this.reader, text, options), sha256: text.sha256() };
      } finally {
        text.close();
      }
    });
  }

  private open({ place }: ReaderOptions): OpenText {
    if (this.isUnread) {
      this.isUnread = false;
      return this.firstOpened;
    }
    if (!this.firstOpened.canBeReopened) {
      const problem = `${this.file} can be read only once, but is wanted again with other options`;
      throw place.error(problem, 'Save the log as a file, and name that.');
    }
    return openLines(this.path);
  }
}

function withoutOptions(file: string, contents: ImportedFile, sha256: string): WorkloadFile {
  return {
    file,
    read({ values, place }: ReaderOptions): Reading {
      if (Object.keys(values).length > 0) {
        throw place.error(`the ${contents.report.format} reader has no options`, 'Remove "options".');
      }
      return { contents, sha256 };
    },
  };
}

function openEventLog(path: string, opened?: OpenText): WorkloadFile {
  const { workload, report, sha256 } = loadLogAsWorkload(path, opened);
  return withoutOptions(opened?.file ?? printable(path), { ...workload, report }, sha256);
}

/** Tells the format by the content. What is in no workload format comes back as text: it may be a scenario. */
export function openWorkloadFile(path: string): WorkloadFile | InputText {
  if (path !== STANDARD_INPUT && isFolder(path)) {
    return openEventLog(path);
  }
  const text = openLines(path);
  if (isTransactionsLog(text.head) || isFluxEventlog(text.head)) {
    return openEventLog(path, text);
  }
  if (text.head[0]?.startsWith(TRACE_OPENING)) {
    text.close();
    const hint = 'To use a run again, save it with --out, and give that folder to replay, explain or report.';
    throw new InputError("this is a run's trace, not a scenario or a workload", hint, { file: text.file });
  }
  const reader = findJobLogReader(text.head);
  if (reader !== undefined) {
    return new JobLogFile(path, text, reader);
  }
  try {
    const whole = text.whole();
    if (isBatsimWorkload(whole)) {
      return withoutOptions(text.file, readBatsimWorkload(whole), text.sha256());
    }
    const workflow = readWorkload(whole);
    if (workflow === undefined) {
      return whole;
    }
    const sha256 = text.sha256();
    return {
      file: text.file,
      read: (options): Reading => ({ contents: withWfFormatOptions(workflow, options), sha256 }),
    };
  } finally {
    text.close();
  }
}
