import type { LineInput } from '../../../input/line-input.js';
import { quote } from '../../../input/quote.js';
import { validate } from '../../../input/validate.js';
import { ClusterChoice, OTHER_CLUSTER } from '../cells/clusters.js';
import { earliestSubmitUs, finishedJobs } from '../cells/job-list.js';
import { leftOutOf } from '../cells/left-out.js';
import { gpuHolding, peakHeld } from '../cells/peak.js';
import { ImportTally } from '../import-tally.js';
import type { JobLog, JobLogReader, ReaderOptions } from '../job-log.js';
import { listTitles } from './columns.js';
import { conventionsOf } from './conventions.js';
import { looksLikeJobTable } from './header.js';
import { JobCollector } from './jobs.js';
import { optionsSchema } from './options.js';
import { showsWholeNodes } from './request.js';
import { readTable, type Table } from './table.js';
import { readTitle, WALL_TIME_NAMES } from './titles.js';
import { TableValues } from './values.js';

const FORMAT = 'CSV';
/** A first submit later than this, about three years, counts from some epoch and not from the start of the log. */
const LATEST_FIRST_SUBMIT_US = 1e14;
/** A table that began as Slurm's records may still list each job's steps, which would count its cores twice. */
const NAMED_STEP = /^\d[\d_+]*\.(?:batch|extern)$/;
const STEP = /^\d[\d_+]*\.\w+$/;

function columnNotes({ columns, ignoredTitles }: Table): string[] {
  const notes = ignoredTitles.length === 0 ? [] : [`These columns are ignored: ${listTitles(ignoredTitles)}.`];
  for (const [role, { title }] of columns) {
    if (WALL_TIME_NAMES.includes(readTitle(title).name)) {
      notes.push(`The column ${quote(title)} is taken as the ${role}.`);
    }
  }
  if (!columns.has('submit') && !columns.has('eligible')) {
    const source = columns.has('wait') ? 'its wait before it started' : 'when it started';
    notes.push(
      `No column gives submit times, so each job is submitted ${columns.has('start') ? source : 'at time 0'}.`,
    );
  }
  if (!columns.has('cores') && !columns.has('coresPerNode') && !columns.has('nodes')) {
    notes.push('No column gives cores, so each job takes one.');
  }
  return notes;
}

function read(input: LineInput, { values: given, place }: ReaderOptions): JobLog {
  const options = validate(optionsSchema, given, place);
  const table = readTable(input, options, place);
  const conventions = conventionsOf(table, options, place);
  const values = new TableValues(table, conventions, place);
  const tally = new ImportTally(FORMAT);
  const collector = new JobCollector(values, tally, options.arrival);
  const clusters = new ClusterChoice(options.cluster, place);
  const hasSteps = table.rows.some(({ texts }) => NAMED_STEP.test(texts.id ?? ''));
  for (const row of table.rows) {
    if (hasSteps && STEP.test(row.texts.id ?? '')) {
      tally.drop('a step of a Slurm job');
    } else if (table.isNextflow && row.texts.state?.toUpperCase() === 'CACHED') {
      tally.drop('cached from an earlier run');
    } else if (clusters.keeps(values.name(row, 'cluster'))) {
      collector.add(row, row === table.rows.at(-1));
    } else {
      tally.drop(OTHER_CLUSTER);
    }
  }
  clusters.check(input.file);

  const firstUs = earliestSubmitUs(collector.jobs);
  const keepsItsTimes = !values.timeline.hasDates && firstUs >= 0 && firstUs <= LATEST_FIRST_SUBMIT_US;
  const holdsWholeNodes = options.wholeNodes ?? showsWholeNodes(table, collector.jobs);
  const collected = holdsWholeNodes
    ? collector.jobs.map((job) => ({ ...job, request: { ...job.request, holdsWholeNodes } }))
    : collector.jobs;
  const originUs = keepsItsTimes ? 0 : firstUs;
  const leftOut = leftOutOf(collector.dropped, collected, originUs);
  const jobs = finishedJobs(collected, originUs, tally);
  const notes = [...columnNotes(table), ...conventions.notes];
  if (!keepsItsTimes) {
    notes.push('Times count from the first submit.');
  }
  if (holdsWholeNodes && options.wholeNodes === undefined) {
    notes.push('The jobs ask for nodes rather than cores, so each holds its nodes whole. See the option wholeNodes.');
  }
  const { memoryError } = values;
  if (memoryError !== undefined) {
    notes.push('Amounts of memory that have no unit are not used. Workers with limited memory need units.memory.');
  }
  const peakGpus = peakHeld(jobs.map(gpuHolding), ({ request }) => request.gpus);
  const calendar = values.timeline.calendarFrom(originUs);
  return { jobs, machineCores: undefined, calendar, peakGpus, memoryError, report: tally.report(), leftOut, notes };
}

/** A table with a row for each job, as a spreadsheet or a script saves it. */
export const jobCsvReader: JobLogReader = { format: FORMAT, recognises: looksLikeJobTable, read };
