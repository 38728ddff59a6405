import { NONE } from '../../../src/protocol/ids.js';
import { ANY_WORKERS, fitsWithin, type Resources } from '../../../src/protocol/task.js';
import { Place } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { formatCount } from '../../input/text/quantities.js';
import { ImportTally } from '../readers/import-tally.js';
import type { ImportReport } from '../readers/job-log.js';
import type { ImportedWorkload } from '../workload/imported-workload.js';
import type { ListedTask } from '../workload/source-schema.js';
import { type History, type LoggedTask, needOf } from './history.js';
import { loggedCluster } from './logged-cluster.js';

export { isFluxEventlog } from './flux/events.js';
export { isTransactionsLog } from './taskvine/transactions.js';

export interface LogWorkload {
  readonly workload: ImportedWorkload;
  /** Counts the log's tasks. */
  readonly report: ImportReport;
  readonly recordedWaitsUs: (number | undefined)[];
}

function measuredUs({ attempts }: LoggedTask): number | undefined {
  const attempt = attempts.findLast(({ stopUs }) => stopUs !== NONE);
  return attempt === undefined ? undefined : attempt.stopUs - attempt.startUs;
}

function recordedWaitUs({ attempts, eligibleUs }: LoggedTask): number | undefined {
  const attempt = attempts.find(({ startUs }) => startUs !== NONE);
  return attempt === undefined ? undefined : attempt.startUs - eligibleUs;
}

/** Of a task that the log leaves running. */
function runSoFarUs({ attempts }: LoggedTask, nowUs: number): number {
  const startUs = attempts.at(-1)?.startUs ?? NONE;
  return startUs === NONE ? 0 : nowUs - startUs;
}

/** The cores and GPUs that it was given, and the memory and disk that it asked for, as far as it was given them. */
function replayedNeed(task: LoggedTask): Resources {
  const share = needOf(task);
  const asked = (key: keyof Resources): number => Math.min(task.request[key], share[key] || Infinity);
  return {
    cores: share.cores || 1,
    memoryBytes: asked('memoryBytes'),
    diskBytes: asked('diskBytes'),
    gpus: share.gpus,
  };
}

/** Why a task with no measured run is not work to replay, if it is not. */
function reasonToDrop(task: LoggedTask, hasRequests: boolean, capacities: readonly Resources[]): string | undefined {
  if (task.outcome === 'cancelled') {
    return 'cancelled before it ran';
  }
  // Workers that give a task back leave its work still to do.
  if (task.endUs !== NONE && task.outcome !== 'forsaken' && task.outcome !== 'success') {
    return 'failed before it ran';
  }
  if (!hasRequests && task.attempts.every(({ startUs }) => startUs === NONE)) {
    return 'had not started when the log ended';
  }
  const need = replayedNeed(task);
  const fits = task.attempts.length > 0 || capacities.some((capacity) => fitsWithin(need, capacity));
  return fits ? undefined : 'never ran, and no worker in the log could hold it';
}

function keptTasks({ tasks, recoveryTasks, workers, hasRequests }: History, tally: ImportTally): LoggedTask[] {
  for (const _ of recoveryTasks) {
    tally.drop('a recovery task, which the simulated manager makes for itself');
  }
  const capacities = [...new Map(workers.map(({ capacity }) => [JSON.stringify(capacity), capacity])).values()];
  return tasks.filter((task) => {
    const isMeasured = measuredUs(task) !== undefined;
    const reason = isMeasured ? undefined : reasonToDrop(task, hasRequests, capacities);
    if (reason !== undefined) {
      tally.drop(reason);
      return false;
    }
    tally.keep();
    if (!isMeasured) {
      tally.change('has no measured run, and takes the median duration');
    } else if (task.endUs !== NONE && task.outcome !== 'success') {
      tally.change('did not succeed, and is replayed as a success of the same length');
    }
    return true;
  });
}

function listedTask(task: LoggedTask, { workers }: History, at: number, duration: number): ListedTask {
  const { cores, memoryBytes, diskBytes, gpus } = replayedNeed(task);
  // TaskVine counts a task's files in its disk, and a scenario counts them beside it.
  const disk = [...task.inputs, ...task.outputs].reduce((left, { bytes }) => left - bytes, diskBytes);
  // An exported log shows a task that spans workers on the first of them.
  const spansWorkers = cores > (workers[task.attempts.at(-1)?.worker ?? NONE]?.capacity.cores ?? Infinity);
  return {
    id: task.id,
    at,
    duration,
    cores,
    memory: memoryBytes,
    gpus,
    ...(disk > 0 ? { disk } : {}),
    ...(spansWorkers ? { workers: ANY_WORKERS } : {}),
    inputs: task.inputs.map(({ name }) => name),
    outputs: task.outputs.map(({ name, bytes, isReturned }) => ({ name, size: bytes, returned: isReturned })),
    ...(task.user === undefined ? {} : { pool: task.user }),
  };
}

function droppedLineNotes({ report }: History): string[] {
  return Object.entries(report.dropped).map(([reason, count]) => `Lines left out (${reason}): ${formatCount(count)}.`);
}

/** The work that a log's manager was given, to run again on the workers that it had. */
export function asWorkload(history: History): LogWorkload {
  const { file } = history;
  const tally = new ImportTally(history.report.format);
  const kept = keptTasks(history, tally);
  const durationsUs = Float64Array.from(kept.flatMap((task) => measuredUs(task) ?? [])).sort();
  const medianUs = durationsUs[durationsUs.length >> 1];
  if (medianUs === undefined) {
    const problem = 'no task in this log ran to its end, so there is no duration to replay';
    throw new InputError(problem, 'Use "clustersim analyze" to see what happened.', { file });
  }
  const produced = new Set(kept.flatMap(({ outputs }) => outputs));
  const tasks = kept.map((task) => {
    // A wait that no replayed task causes, such as a hold, is over by the time of the submission.
    const waitsForInput = task.inputs.some((input) => produced.has(input));
    const at = waitsForInput ? task.submitUs : Math.max(task.submitUs, task.eligibleUs);
    return listedTask(task, history, at, measuredUs(task) ?? Math.max(medianUs, runSoFarUs(task, history.endUs)));
  });
  const outsideInputs = new Set(kept.flatMap(({ inputs }) => inputs.filter((input) => !produced.has(input))));
  const recordedWaitsUs = kept.map(recordedWaitUs);
  const isKept = new Set(kept);
  const stillQueued = history.tasks.filter((task) => task.endUs === NONE && !isKept.has(task));
  const workload: ImportedWorkload = {
    tasks,
    placeOf: (index) => new Place(() => kept[index]?.location ?? { file }),
    files: [...outsideInputs].map(({ name, bytes }) => ({ name, size: bytes })),
    filesPlace: new Place(() => ({ file })),
    recordedWaitsUs,
    leftOut: stillQueued.map(({ submitUs }) => ({ submitUs, jobs: 1, coreUs: 0 })),
    notes: [...history.notes, ...droppedLineNotes(history)],
    standalone: loggedCluster(
      history,
      tasks.some(({ disk }) => disk !== undefined),
    ),
  };
  return { workload, report: tally.report(), recordedWaitsUs };
}
