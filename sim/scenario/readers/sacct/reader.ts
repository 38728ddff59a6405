import * as z from 'zod';
import { Recent } from '../../../../src/support/recent.js';
import { name } from '../../../input/fields.js';
import type { LineInput } from '../../../input/line-input.js';
import { counted } from '../../../input/text/quantities.js';
import { validate } from '../../../input/validate.js';
import { ARRIVALS } from '../cells/arrival.js';
import { checkJobCount } from '../cells/cell.js';
import { ClusterChoice } from '../cells/clusters.js';
import { DATE_ORDERS } from '../cells/dates.js';
import { earliestSubmitUs, finishedJobs } from '../cells/job-list.js';
import { leftOutOf } from '../cells/left-out.js';
import { gpuHolding, type Holding, peakHeld } from '../cells/peak.js';
import { Timeline } from '../cells/timeline.js';
import { ImportTally } from '../import-tally.js';
import type { JobLog, JobLogReader, ReaderOptions } from '../job-log.js';
import { looksLikeSacct, readHeader } from './header.js';
import { joinRuns } from './join-runs.js';
import { readRecords, type SacctRecord } from './records.js';
import { type Run, type RunContext, readRun } from './run.js';

const FORMAT = 'sacct';

const optionsSchema = z.strictObject({
  arrival: z.enum(ARRIVALS).default('eligible'),
  cluster: name.optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
});

/** Most ids have one row, and so need no longer key. */
function keyOf({ job: { id }, submitUs, startUs, cluster }: Run, runs: ReadonlyMap<string, Run>): string {
  const first = runs.get(id);
  const isFirst =
    first === undefined || (first.submitUs === submitUs && first.startUs === startUs && first.cluster === cluster);
  return isFirst ? id : `${id} ${submitUs} ${startUs} ${cluster}`;
}

/** Exports of neighbouring periods both list a job that ran across their border. The longer record is the later. */
function distinctRuns(
  records: Iterable<SacctRecord | undefined>,
  context: RunContext,
  tally: ImportTally,
  file: string,
): Run[] {
  const runs = new Map<string, Run>();
  for (const record of records) {
    const run = record === undefined ? 'a remark, not a job' : readRun(record, context);
    if (typeof run === 'string') {
      tally.drop(run);
      continue;
    }
    const key = keyOf(run, runs);
    const twin = runs.get(key);
    if (twin !== undefined) {
      tally.drop('the same run as another row');
    }
    if (twin === undefined || run.job.durationUs > twin.job.durationUs) {
      runs.set(key, run);
    }
    checkJobCount(runs.size, { file, line: run.job.line });
  }
  return [...runs.values()];
}

function notesOn(runs: readonly Run[], input: LineInput): string[] {
  const holdings = runs.map(
    ({ job, startUs, wasSuspended }): Holding => ({ job, startUs: wasSuspended ? undefined : startUs }),
  );
  const peak = peakHeld(holdings, ({ cores }) => cores);
  const notes = runs.every(({ startUs }) => startUs === undefined)
    ? []
    : [`At their peak, the jobs in this log held ${counted(peak, 'core')} at once.`];
  if (input.endsInMidLine) {
    notes.push('The last line has no line end. If the file was cut short there, its last value may be incomplete.');
  }
  return notes;
}

function read(input: LineInput, { values, place, isForSite = false }: ReaderOptions): JobLog {
  const { arrival, cluster, dateOrder } = validate(optionsSchema, values, place);
  const header = readHeader(input.head, input.file);
  const tally = new ImportTally(FORMAT);
  const clusters = new ClusterChoice(cluster, place);
  const context: RunContext = {
    timeline: new Timeline(dateOrder),
    arrival,
    clusters,
    dropped: [],
    isForSite,
    names: new Recent(),
    requests: new Recent(),
  };
  const rows = distinctRuns(readRecords(input, header, place), context, tally, input.file);
  const runs = isForSite ? joinRuns(rows, tally) : rows;
  clusters.check(input.file);
  for (const { changes } of runs) {
    tally.keep();
    for (const change of changes) {
      tally.change(change);
    }
  }
  const arrivals = runs.map(({ job }) => job);
  // A suspended job keeps its GPUs.
  const peakGpus = peakHeld(
    arrivals.filter(({ request }) => request.gpus > 0).map(gpuHolding),
    ({ request }) => request.gpus,
  );
  const originUs = earliestSubmitUs(arrivals);
  const leftOut = leftOutOf(context.dropped, arrivals, originUs);
  const notes = notesOn(rows, input);
  const jobs = finishedJobs(arrivals, originUs, tally, isForSite);
  return {
    jobs,
    machineCores: undefined,
    originUs,
    hasLocalTimes: context.timeline.hasLocalTimes,
    calendar: context.timeline.calendarFrom(originUs),
    peakGpus,
    report: tally.report(),
    leftOut,
    notes,
  };
}

/** The accounting records of Slurm, as `sacct --parsable` or `--parsable2` prints them. */
export const sacctReader: JobLogReader = { format: FORMAT, recognises: looksLikeSacct, read };
