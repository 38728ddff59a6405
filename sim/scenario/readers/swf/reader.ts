import type { LineInput } from '../../../input/line-input.js';
import { quote } from '../../../input/quote.js';
import { counted } from '../../../input/text/quantities.js';
import type { JobLog, JobLogReader, ReaderOptions } from '../job-log.js';
import { SwfCleaner } from './cleaner.js';
import { SwfHeader } from './header.js';
import { swfOptions } from './options.js';
import { FIELD_COUNT, SwfRow } from './row.js';

const HEADER_LINE = /^\s*;+\s*(Version|Computer|Installation|UnixStartTime|Max(Jobs|Records|Nodes|Procs))\s*:/i;
const COMMENT = /^\s*[;#]/;
/** Five numbers are enough, so that a file with short rows is told what is wrong with it. */
const JOB_LINE = /^\s*(-?\d[\d.]*\s+){4}-?\d/;
const NUMBER = /^[+-]?\d[\d.,]*$/;

function recognises(head: readonly string[]): boolean {
  const firstRow = head.find((line) => line.trim() !== '' && !COMMENT.test(line));
  return head.some((line) => HEADER_LINE.test(line)) || JOB_LINE.test(firstRow ?? '');
}

/** A title, or the names of the columns. A damaged job is not taken for one, as it is mostly numbers. */
function isProse(text: string): boolean {
  const words = text.trim().split(/[\s;|]+|,(?=\s|-?\d+,)/);
  return 2 * words.filter((word) => NUMBER.test(word)).length < words.length;
}

/** Some tools add fields of their own, but then to every row. */
function checkFieldCount(row: SwfRow, firstCount: number, input: LineInput): void {
  if (row.count < FIELD_COUNT) {
    const problem = `the line has ${counted(row.count, 'field')}, but an SWF job has ${FIELD_COUNT}`;
    const hint = input.endsInMidLine
      ? 'The file ends in the middle of this line. Copy it again in full, or remove the line.'
      : 'Separate the fields with spaces, and write -1 for each that is not known. A comment starts with ";".';
    throw row.error(problem, hint);
  }
  if (row.count !== firstCount) {
    const problem = `the line has ${row.count} fields, but the first job has ${firstCount}`;
    throw row.error(problem, 'Give each job one line, with no space inside a field.');
  }
}

function read(input: LineInput, given: ReaderOptions): JobLog {
  const options = swfOptions(given);
  const row = new SwfRow(input.file);
  const header = new SwfHeader();
  const notes: string[] = [];
  const titles: string[] = [];
  let { machineCores } = options;
  let cleaner: SwfCleaner | undefined;
  let firstCount = FIELD_COUNT;

  for (const text of input.lines()) {
    row.advanceTo(text);
    if (row.count === 0 || (text.includes('#') && COMMENT.test(text))) {
      header.add(text, row);
    } else if (cleaner === undefined && isProse(text)) {
      titles[0] ??= `Passed over the text above the first job, from line ${row.line}: ${quote(text.trim())}.`;
    } else {
      if (cleaner === undefined) {
        machineCores ??= header.maxProcs();
        cleaner = new SwfCleaner(input.file, options, machineCores);
        firstCount = row.count;
      }
      checkFieldCount(row, firstCount, input);
      cleaner.add(row);
    }
  }
  if (firstCount > FIELD_COUNT) {
    notes.push(`Each job has ${firstCount} fields. Those after the ${FIELD_COUNT} of SWF are not used.`);
  }
  cleaner?.finish();
  const { jobs, tally, leftOut } = cleaner ?? new SwfCleaner(input.file, options);
  machineCores ??= header.coresFromNodes(
    jobs.reduce((most, { cores }) => Math.max(most, cores), 0),
    notes,
  );
  const calendar = header.calendar();
  return { jobs, machineCores, calendar, peakGpus: 0, report: tally.report(), leftOut, notes: [...titles, ...notes] };
}

/** The Standard Workload Format of the Parallel Workloads Archive. */
export const swfReader: JobLogReader = { format: 'SWF', recognises, read };
