import type { Place } from '../../input/data-document.js';
import { formatDuration } from '../../input/text/quantities.js';
import type { ImportReport, JobLog, LeftOut } from '../readers/job-log.js';
import type { ImportedTasks } from './imported-file.js';
import { type ImportedFile, isJobLog } from './imported-file.js';
import type { DeclaredFile, ListedTask, Source } from './source-schema.js';

/** Which records a source's `window` keeps, and where its `load` moves them. */
interface Reshaping {
  /** The positions of the kept records. */
  readonly kept: readonly number[];
  readonly submitsUs: readonly number[];
  readonly report: ImportReport;
  readonly leftOut: readonly LeftOut[];
  readonly notes: readonly string[];
}

function withCount(counts: ImportReport['changed'], reason: string, count: number): ImportReport['changed'] {
  return count === 0 ? counts : { ...counts, [reason]: count };
}

function earliest(timesUs: readonly number[]): number {
  return timesUs.reduce((least, timeUs) => Math.min(least, timeUs), Infinity);
}

function latest(timesUs: readonly number[]): number {
  return timesUs.reduce((most, timeUs) => Math.max(most, timeUs), 0);
}

function loadNotes(load: number, moved: number): string[] {
  if (load === 1) {
    return [];
  }
  if (moved === 0) {
    return ['"load" has no effect here: it moves submit times, and all the tasks are submitted together.'];
  }
  const verb = load > 1 ? 'compressed' : 'stretched';
  return [`Submit times are ${verb} for ${load} times the load. Run times and widths are as recorded.`];
}

function plan(contents: ImportedFile, allUs: readonly number[], source: Source, place: Place): Reshaping {
  const { window: { from = 0, to = Infinity } = {}, load = 1 } = source;
  const kept = [...allUs.keys()].filter((index) => from <= (allUs[index] as number) && (allUs[index] as number) < to);
  if (kept.length === 0) {
    const hint = `The file's submit times run from ${formatDuration(earliest(allUs))} to ${formatDuration(latest(allUs))}.`;
    throw place.at('window').error('nothing is submitted within the window', hint);
  }
  const recordedUs = kept.map((index) => allUs[index] as number);
  const firstUs = earliest(recordedUs);
  const submitsUs = recordedUs.map((timeUs) => firstUs + Math.round((timeUs - firstUs) / load));
  if (latest(submitsUs) > Number.MAX_SAFE_INTEGER) {
    throw place.at('load').error('this load stretches the submit times beyond 285 years', 'Raise it.');
  }
  const moved = submitsUs.filter((timeUs, index) => timeUs !== recordedUs[index]).length;
  const outside = allUs.length - kept.length;
  const { report, leftOut = [], notes } = contents;
  return {
    kept,
    submitsUs,
    report: {
      ...report,
      kept: report.kept - outside,
      changed: withCount(report.changed, 'submit time scaled for the load', moved),
      dropped: withCount(report.dropped, 'submitted outside the window', outside),
    },
    leftOut: leftOut.filter(({ submitUs = from }) => from <= Math.max(0, submitUs) && submitUs < to),
    notes: [...notes, ...loadNotes(load, moved)],
  };
}

function reshapedLog(log: JobLog, { kept, submitsUs, report, leftOut, notes }: Reshaping): JobLog {
  const jobs = kept.map((index, position) => ({
    ...(log.jobs[index] as JobLog['jobs'][number]),
    submitUs: submitsUs[position] as number,
  }));
  return { ...log, jobs, report, leftOut, notes };
}

/** A task outside the window is not waited for, and what it makes for the others starts on the manager. */
function reshapedTasks(workload: ImportedTasks, { kept, submitsUs, report, leftOut, notes }: Reshaping): ImportedTasks {
  const isKept = new Set(kept);
  const outside = workload.tasks.filter((_, index) => !isKept.has(index));
  const outsideIds = new Set(outside.map(({ id }) => id));
  const within = (ids: string[] | undefined): string[] | undefined => ids?.filter((id) => !outsideIds.has(id));
  const tasks = kept.map((index, position): ListedTask => {
    const task = workload.tasks[index] as ListedTask;
    const at = submitsUs[position] as number;
    return {
      ...task,
      at,
      cancelAt: task.cancelAt === undefined ? undefined : task.cancelAt + at - (task.at ?? 0),
      after: within(task.after),
      afterFailure: within(task.afterFailure),
      afterEnd: within(task.afterEnd),
    };
  });
  const inputs = new Set(tasks.flatMap((task) => task.inputs ?? []));
  const supplied = outside
    .flatMap(({ outputs }) => outputs ?? [])
    .filter(({ name }) => inputs.has(name))
    .map(({ name, size = 0 }): DeclaredFile => ({ name, size }));
  const { recordedWaitsUs } = workload;
  return {
    ...workload,
    tasks,
    files: [...workload.files, ...supplied],
    placeOf: (position, key) => workload.placeOf(kept[position] as number, key),
    recordedWaitsUs: recordedWaitsUs && kept.map((index) => recordedWaitsUs[index]),
    report,
    leftOut,
    notes,
  };
}

/** Cuts a file's contents to the source's `window`, and scales its `load`. */
export function reshaped(contents: ImportedFile, source: Source, place: Place): ImportedFile {
  if (source.window === undefined && source.load === undefined) {
    return contents;
  }
  if (isJobLog(contents)) {
    const submitsUs = contents.jobs.map(({ submitUs }) => submitUs);
    return reshapedLog(contents, plan(contents, submitsUs, source, place));
  }
  const submitsUs = contents.tasks.map(({ at }) => at ?? 0);
  return reshapedTasks(contents, plan(contents, submitsUs, source, place));
}
