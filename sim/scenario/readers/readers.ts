import { InputError } from '../../input/input-error.js';
import type { InputText } from '../../input/input-text.js';
import type { LineInput } from '../../input/line-input.js';
import { formatCount } from '../../input/text/quantities.js';
import type { ImportedTasks } from '../workload/imported-file.js';
import { jobCsvReader } from './csv/reader.js';
import type { JobLog, JobLogReader, ReaderOptions } from './job-log.js';
import { pbsReader } from './pbs/reader.js';
import { refuseSacctJson } from './sacct/json.js';
import { sacctReader } from './sacct/reader.js';
import { swfReader } from './swf/reader.js';
import { isWfFormat, readWfFormat } from './wfformat.js';

/** The least particular comes last. */
const JOB_LOG_READERS: readonly JobLogReader[] = [pbsReader, swfReader, sacctReader, jobCsvReader];

export const WORKLOAD_FORMATS: readonly string[] = [
  'WfFormat',
  'Batsim',
  ...JOB_LOG_READERS.map(({ format }) => format),
  'TaskVine and Work Queue transactions logs',
  'Flux eventlogs',
];

/** How JSON opens, and the keys that every YAML scenario has. */
const DOCUMENT_OPENING = /^\s*(\{|\/[/*])/;
const SCENARIO_KEY = /^["']?(version|cluster|workload)["']?\s*:/;

export function findJobLogReader(head: readonly string[]): JobLogReader | undefined {
  const firstLine = head.find((line) => line.trim() !== '') ?? '';
  if (DOCUMENT_OPENING.test(firstLine) || head.some((line) => SCENARIO_KEY.test(line))) {
    return undefined;
  }
  return JOB_LOG_READERS.find((reader) => reader.recognises(head));
}

/** Refuses a log that leaves nothing to run. */
export function readJobLog(reader: JobLogReader, input: LineInput, options: ReaderOptions): JobLog {
  const log = reader.read(input, options);
  if (log.jobs.length > 0) {
    return log;
  }
  const location = { file: input.file };
  const reasons = Object.entries(log.report.dropped).map(([reason, count]) => `${reason} (${formatCount(count)})`);
  if (reasons.length === 0) {
    throw new InputError(
      `the ${reader.format} file has no jobs`,
      'Check that it was saved or copied in full.',
      location,
    );
  }
  throw new InputError('every record was dropped', `The reasons: ${reasons.join('; ')}.`, location);
}

/** Returns undefined for a text that is no workflow. */
export function readWorkload(input: InputText): ImportedTasks | undefined {
  refuseSacctJson(input);
  return isWfFormat(input) ? readWfFormat(input) : undefined;
}
