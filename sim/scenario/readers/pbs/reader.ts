import * as z from 'zod';
import { InputError } from '../../../input/input-error.js';
import type { LineInput } from '../../../input/line-input.js';
import { quote } from '../../../input/quote.js';
import { counted } from '../../../input/text/quantities.js';
import { validate } from '../../../input/validate.js';
import { ARRIVALS } from '../cells/arrival.js';
import { earliestSubmitUs, finishedJobs } from '../cells/job-list.js';
import { leftOutOf } from '../cells/left-out.js';
import { gpuHolding, peakHeld } from '../cells/peak.js';
import { ImportTally } from '../import-tally.js';
import type { JobLog, JobLogReader, ReaderOptions } from '../job-log.js';
import { PbsJobs } from './jobs.js';
import { isPbsRecord, PbsRecord, RECORD_HINT } from './record.js';

const FORMAT = 'PBS';
const optionsSchema = z.strictObject({ arrival: z.enum(ARRIVALS).default('eligible') });

function recognises(head: readonly string[]): boolean {
  return head.some(isPbsRecord);
}

function read(input: LineInput, { values, place }: ReaderOptions): JobLog {
  const { arrival } = validate(optionsSchema, values, place);
  const { file } = input;
  const tally = new ImportTally(FORMAT);
  const collected = new PbsJobs(tally, arrival);
  let line = 0;
  for (const text of input.lines()) {
    line += 1;
    const record = PbsRecord.parse(text, file, line);
    if (record !== undefined) {
      collected.add(record);
    } else if (!/^\s*(#|$)/.test(text)) {
      throw new InputError(`${quote(text.trim())} is not a record of a PBS accounting log`, RECORD_HINT, {
        file,
        line,
      });
    }
  }
  collected.finish();
  const originUs = earliestSubmitUs(collected.jobs);
  const leftOut = leftOutOf(collected.dropped, collected.jobs, originUs);
  const jobs = finishedJobs(collected.jobs, originUs, tally);
  const holdings = jobs.map(gpuHolding);
  const notes = [
    `At their peak, the jobs in this log held ${counted(
      peakHeld(holdings, ({ cores }) => cores),
      'core',
    )} at once.`,
  ];
  if (input.endsInMidLine) {
    notes.push('The last line has no line end. If the file was cut short there, its last record may be incomplete.');
  }
  return {
    jobs,
    originUs,
    calendar: { epochUs: originUs, timeZone: 'UTC' },
    machineCores: undefined,
    peakGpus: peakHeld(holdings, ({ request }) => request.gpus),
    report: tally.report(),
    leftOut,
    notes,
  };
}

/** The accounting log of OpenPBS, PBS Pro or Torque. */
export const pbsReader: JobLogReader = { format: FORMAT, recognises, read };
