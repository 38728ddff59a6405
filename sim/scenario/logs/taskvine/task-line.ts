import { NONE } from '../../../../src/protocol/ids.js';
import type { ImportTally } from '../../readers/import-tally.js';
import { currentAttempt, type LoggedTask, newAttempt } from '../history.js';
import { BadLine } from '../line-reading.js';
import { outcomeOf, Quantities, UNKNOWN_KIND, type Words } from './fields.js';
import type { FileRecords } from './file-records.js';
import type { LibraryRecords } from './library-records.js';
import type { Refusal, TaskRecords } from './task-records.js';
import type { WorkerRecords } from './worker-records.js';

/** What a manager's records have told, up to the one in hand. */
export interface RunSoFar {
  readonly file: string;
  readonly originUs: number;
  readonly timeUs: number;
  readonly hasWorkQueueLayout: boolean;
  readonly tally: ImportTally;
  readonly tasks: TaskRecords;
  readonly workers: WorkerRecords;
  readonly files: FileRecords;
  readonly libraries: LibraryRecords;
}

export const UNSUBMITTED = 'is of a task whose submission is not in the log';

/** Applies a record that starts with TASK. */
export function applyTaskLine(run: RunSoFar, [, id = '', state, ...rest]: Words, line: number): Refusal {
  if (!/^\d+$/.test(id) || state === undefined) {
    throw new BadLine('the task lacks a whole number or a state');
  }
  const task = run.tasks.byId.get(id);
  if (task !== undefined && task.endUs !== NONE) {
    return afterEnd(run, task, state, rest);
  }
  if (state === 'READY' || state === 'WAITING') {
    return queued(run, id, state, rest, line);
  }
  return task === undefined ? unsubmitted(run, id, state, rest) : moved(run, task, state, rest);
}

/** A library is never queued: the manager makes one for the worker that needs it. */
function unsubmitted({ libraries, workers, timeUs }: RunSoFar, id: string, state: string, words: Words): Refusal {
  if (state === 'RUNNING') {
    const share = new Quantities(words.at(-1)).resources();
    libraries.dispatched(id, newAttempt(workers.find(words[0] as string, timeUs), share, timeUs));
    return undefined;
  }
  return libraries.left(id, timeUs) ? undefined : UNSUBMITTED;
}

function afterEnd(run: RunSoFar, task: LoggedTask, state: string, [result, exitCode]: Words): Refusal {
  if (state !== 'DONE' || outcomeOf(result, exitCode) !== 'success' || task.outcome !== 'success') {
    return "comes after its task's end";
  }
  task.endedAgainUs = run.timeUs;
  return undefined;
}

/** The category comes first, and may have spaces. */
function queued(run: RunSoFar, id: string, state: string, words: Words, line: number): Refusal {
  const task = run.tasks.byId.get(id);
  const request = new Quantities(words.at(-1)).resources();
  const attemptNumber = /^\d+$/.test(words.at(-2) ?? '') ? Number(words.at(-2)) : NONE;
  if (task !== undefined) {
    const hasWorkerLeft = run.workers.all[currentAttempt(task)?.worker ?? NONE]?.leaveUs !== NONE;
    return run.tasks.requeue(task, run.timeUs, { attemptNumber, saysWaiting: state === 'WAITING', hasWorkerLeft });
  }
  run.tasks.submit(id, { file: run.file, line }, run.timeUs, request, attemptNumber);
  return undefined;
}

function moved(run: RunSoFar, task: LoggedTask, state: string, words: Words): Refusal {
  const { tasks, timeUs } = run;
  switch (state) {
    case 'RUNNING':
      return dispatched(run, task, words);
    case 'WAITING_RETRIEVAL':
      return tasks.report(task, timeUs);
    case 'RETRIEVED':
      retrieved(run, task, words);
      return undefined;
    case 'DONE':
      tasks.end(task, timeUs, outcomeOf(words[0], words[1]));
      return undefined;
    case 'CANCELED':
    case 'CANCELLED':
      tasks.end(task, timeUs, 'cancelled');
      return undefined;
    default:
      return UNKNOWN_KIND;
  }
}

function dispatched(run: RunSoFar, task: LoggedTask, words: Words): Refusal {
  // Work Queue writes no allocation for a task that it has failed to send.
  const isUnsent = run.hasWorkQueueLayout && /^(FIRST|MAX)_RESOURCES$/.test(words.at(-1) ?? '');
  const quantities = new Quantities(isUnsent ? '{}' : words.at(-1));
  const share = isUnsent ? task.request : quantities.resources();
  const commitUs = quantities.epochUs('time_commit_start') - run.originUs;
  const worker = run.workers.find(words[0] as string, run.timeUs);
  run.workers.noteDispatch();
  run.files.noteDispatch(task.id, worker);
  return run.tasks.dispatch(task, run.timeUs, worker, share, commitUs);
}

function retrieved(run: RunSoFar, task: LoggedTask, words: Words): void {
  const outcome = outcomeOf(words[0], words[1]);
  // Work Queue measures no times. The limits that were exceeded come before what was measured, if they are known.
  const measured = new Quantities(run.hasWorkQueueLayout ? '{}' : words.at(-1));
  const startUs = measured.epochUs('time_worker_start');
  const stopUs = measured.epochUs('time_worker_end');
  const hasTimes = startUs !== NONE && stopUs !== NONE;
  if (hasTimes && currentAttempt(task) !== undefined) {
    run.files.noteProcessStart(startUs);
  }
  const times = hasTimes ? { startUs: startUs - run.originUs, stopUs: stopUs - run.originUs } : undefined;
  if (run.tasks.retrieve(task, run.timeUs, outcome, times)) {
    run.tally.change("has worker times that were moved to fit the manager's clock");
  }
}
