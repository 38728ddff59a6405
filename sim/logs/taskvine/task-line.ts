import { NONE } from '../../../src/protocol/ids.js';
import type { ImportTally } from '../../readers/import-tally.js';
import { currentAttempt, type LoggedTask } from '../history.js';
import { BadLine } from '../line-reading.js';
import { outcomeOf, Quantities, UNKNOWN_KIND, type Words } from './fields.js';
import type { FileRecords } from './file-records.js';
import type { Refusal, TaskRecords } from './task-records.js';
import type { WorkerRecords } from './worker-records.js';

/** What a manager's records have told, up to the one in hand. */
export interface RunSoFar {
  readonly file: string;
  readonly originUs: number;
  readonly timeUs: number;
  readonly isWorkQueue: boolean;
  readonly tally: ImportTally;
  readonly tasks: TaskRecords;
  readonly workers: WorkerRecords;
  readonly files: FileRecords;
}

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
    return queued(run, id, task, rest, line);
  }
  return task === undefined ? 'is of a task whose submission is not in the log' : moved(run, task, state, rest);
}

function afterEnd(run: RunSoFar, task: LoggedTask, state: string, [result, exitCode]: Words): Refusal {
  if (state !== 'DONE' || outcomeOf(result, exitCode) !== 'success' || task.outcome !== 'success') {
    return "comes after its task's end";
  }
  task.endedAgainUs = run.timeUs;
  return undefined;
}

/** The category comes first, and may have spaces. */
function queued(run: RunSoFar, id: string, task: LoggedTask | undefined, words: Words, line: number): Refusal {
  const request = new Quantities(words.at(-1)).resources();
  const attemptNumber = /^\d+$/.test(words.at(-2) ?? '') ? Number(words.at(-2)) : NONE;
  if (task !== undefined) {
    return run.tasks.requeue(task, run.timeUs, attemptNumber, words.includes('MAX_RESOURCES'));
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
  const quantities = new Quantities(words.at(-1));
  const share = quantities.resources();
  const commitUs = quantities.epochUs('time_commit_start') - run.originUs;
  const worker = run.workers.find(words[0] as string, run.timeUs);
  run.workers.noteDispatch();
  run.files.noteDispatch(task.id, worker);
  return run.tasks.dispatch(task, run.timeUs, worker, share, commitUs);
}

function retrieved(run: RunSoFar, task: LoggedTask, words: Words): void {
  const outcome = outcomeOf(words[0], words[1]);
  // Work Queue leaves out what was measured when it has nothing to say.
  const measured = new Quantities(run.isWorkQueue ? (words[3] ?? '{}') : words[3]);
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
