import { NONE } from '../../../../src/protocol/ids.js';
import type { Resources } from '../../../../src/protocol/task.js';
import type { InputLocation } from '../../../input/input-error.js';
import type { TraceReason } from '../../../trace/record.js';
import {
  checkTaskCount,
  currentAttempt,
  type LoggedAttempt,
  type LoggedTask,
  newAttempt,
  newTask,
} from '../history.js';

/** Why a record was not used, or undefined if it was. */
export type Refusal = string | undefined;

const OUT_OF_TURN = "does not follow from its task's state";

/** A process's times, by its worker's own clock. */
interface WorkerTimes {
  readonly startUs: number;
  readonly stopUs: number;
}

interface Requeue {
  /** `NONE` if the record has none. */
  readonly attemptNumber: number;
  readonly saysWaiting: boolean;
  readonly hasWorkerLeft: boolean;
}

/** The tasks of one run, from its TASK records. */
export class TaskRecords {
  readonly byId: Map<string, LoggedTask> = new Map();
  private readonly attemptNumbers: Map<LoggedTask, number> = new Map();

  submit(id: string, location: InputLocation, timeUs: number, request: Resources, attemptNumber: number): void {
    checkTaskCount(this.byId.size + 1, location);
    const task = newTask(id, location, timeUs, request);
    this.byId.set(id, task);
    this.attemptNumbers.set(task, attemptNumber);
  }

  /**
   * Neither system labels a forsaken attempt. TaskVine queues it under the same number. Work Queue, which has no
   * numbers, and early TaskVine, which both say WAITING, send it from a connected worker straight back to the queue.
   */
  requeue(task: LoggedTask, timeUs: number, { attemptNumber, saysWaiting, hasWorkerLeft }: Requeue): Refusal {
    const attempt = currentAttempt(task);
    if (attempt === undefined) {
      return OUT_OF_TURN;
    }
    const isSameNumber = attemptNumber !== NONE && attemptNumber === this.attemptNumbers.get(task);
    const isReported = attempt.reportedUs !== NONE;
    this.attemptNumbers.set(task, attemptNumber);
    attempt.requeuedUs = timeUs;
    if (attempt.outcome !== 'none') {
      return undefined;
    }
    if (hasWorkerLeft) {
      attempt.outcome = 'worker-lost';
    } else if (isSameNumber || (saysWaiting && !isReported)) {
      attempt.outcome = 'forsaken';
      attempt.reportedUs = isReported ? attempt.reportedUs : timeUs;
    } else {
      attempt.outcome = isReported ? 'task-failed' : 'killed';
    }
    return undefined;
  }

  /** The record is written once the task has been sent, by when it may have begun; so `commitUs` is the better time. */
  dispatch(task: LoggedTask, timeUs: number, worker: number, share: Resources, commitUs: number): Refusal {
    if (currentAttempt(task) !== undefined) {
      return OUT_OF_TURN;
    }
    const readyUs = task.attempts.at(-1)?.requeuedUs ?? task.submitUs;
    const sentUs = commitUs >= readyUs ? Math.min(commitUs, timeUs) : timeUs;
    task.attempts.push(newAttempt(worker, share, sentUs));
    return undefined;
  }

  report(task: LoggedTask, timeUs: number): Refusal {
    const attempt = currentAttempt(task);
    if (attempt?.reportedUs !== NONE) {
      return OUT_OF_TURN;
    }
    attempt.reportedUs = timeUs;
    return undefined;
  }

  /** Returns whether the worker's times had to be moved. A task that is given up in the queue has no attempt. */
  retrieve(task: LoggedTask, timeUs: number, outcome: TraceReason, times: WorkerTimes | undefined): boolean {
    const attempt = currentAttempt(task);
    if (attempt?.retrievedUs !== NONE) {
      return false;
    }
    // The manager could not send an input, so the worker never had the task.
    if (outcome === 'input-missing' && attempt.reportedUs === NONE) {
      attempt.outcome = outcome;
      return false;
    }
    attempt.reportedUs = attempt.reportedUs === NONE ? timeUs : attempt.reportedUs;
    attempt.retrievedUs = timeUs;
    attempt.outcome = outcome;
    if (outcome === 'forsaken' || outcome === 'input-missing') {
      return false;
    }
    return placeProcess(attempt, times ?? { startUs: attempt.sentUs, stopUs: attempt.reportedUs });
  }

  end(task: LoggedTask, timeUs: number, outcome: TraceReason): void {
    const attempt = currentAttempt(task);
    if (attempt?.outcome === 'none') {
      attempt.outcome = outcome;
    }
    task.endUs = timeUs;
    task.outcome = outcome;
    this.attemptNumbers.delete(task);
  }

  /** A task that was queued again only because the shutdown took its worker has made no retry cycle. */
  undoRequeuesFrom(shutdownUs: number): void {
    for (const { attempts } of this.byId.values()) {
      const last = attempts.at(-1);
      if (last !== undefined && last.requeuedUs >= shutdownUs && last.retrievedUs === NONE) {
        last.requeuedUs = NONE;
        last.outcome = 'none';
      }
    }
  }
}

/** A worker's clock may differ from the manager's. The process keeps its length, between dispatch and report. */
function placeProcess(attempt: LoggedAttempt, { startUs, stopUs }: WorkerTimes): boolean {
  const lengthUs = Math.max(0, Math.min(stopUs - startUs, attempt.reportedUs - attempt.sentUs));
  attempt.startUs = Math.max(attempt.sentUs, Math.min(startUs, attempt.reportedUs - lengthUs));
  attempt.stopUs = attempt.startUs + lengthUs;
  return attempt.startUs !== startUs || attempt.stopUs !== stopUs;
}
