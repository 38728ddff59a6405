import { NONE } from '../../../src/protocol/ids.js';
import { REPLICA_BELIEFS, WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import {
  finalStateOf,
  type LoggedAttempt,
  type LoggedFile,
  type LoggedTask,
  type LoggedTransfer,
  type LoggedWorker,
  needOf,
} from '../../scenario/logs/history.js';
import { RecordKind, reasonCode, type TraceReason, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { LogFacts } from './log-facts.js';

export type TimedRecord = Pick<TraceRecord, 'timeUs' | 'kind'> & Partial<TraceRecord>;

/** The trace records of one task, worker, transfer or file, in order of time. */
export type Thread = Generator<TimedRecord, void>;

export function* workerThread({ joinUs, leaveUs }: LoggedWorker, host: number): Thread {
  yield { timeUs: joinUs, kind: RecordKind.Worker, host, code: WORKER_EVENTS.indexOf('up') };
  yield { timeUs: joinUs, kind: RecordKind.WorkerBelief, host, code: WORKER_BELIEFS.indexOf('joined') };
  if (leaveUs !== NONE) {
    yield { timeUs: leaveUs, kind: RecordKind.Worker, host, code: WORKER_EVENTS.indexOf('exited') };
    yield { timeUs: leaveUs, kind: RecordKind.WorkerBelief, host, code: WORKER_BELIEFS.indexOf('closed') };
  }
}

export function* transferThread(transfer: LoggedTransfer, id: number, file: number): Thread {
  const stream = { id, file, host: transfer.from, peer: transfer.to, value: transfer.bytes };
  yield { timeUs: transfer.startUs, kind: RecordKind.TransferStarted, ...stream };
  yield { timeUs: transfer.endUs, kind: RecordKind.TransferEnded, ...stream, reason: reasonCode('success') };
}

export function* fileThread({ copies }: LoggedFile, file: number): Thread {
  for (const { worker, timeUs } of copies) {
    yield { timeUs, kind: RecordKind.ReplicaBelief, file, host: worker, code: REPLICA_BELIEFS.indexOf('ready') };
  }
}

/** Tells one task's moves and processes. A process that the log does not vouch for has no records. */
export class TaskTeller {
  private readonly task: number;
  private state: TaskState = TaskState.INITIAL;
  private attempt: number = NONE;
  private worker: number = NONE;

  constructor(
    private readonly logged: LoggedTask,
    private readonly facts: LogFacts,
    private readonly nextAttemptId: () => number,
  ) {
    this.task = facts.taskNumber(logged);
  }

  *thread(): Thread {
    const { submitUs, eligibleUs, attempts, endUs, endedAgainUs, outcome } = this.logged;
    yield this.submission();
    if (eligibleUs !== submitUs) {
      yield this.move(submitUs, TaskState.WAITING, 'dependency');
    }
    if (eligibleUs !== NONE) {
      yield this.move(eligibleUs, TaskState.READY);
    }
    for (const attempt of attempts) {
      yield* this.attemptThread(attempt);
    }
    for (const timeUs of [endUs, endedAgainUs].filter((timeUs) => timeUs !== NONE)) {
      yield this.move(timeUs, finalStateOf(this.logged), outcome);
    }
  }

  private submission(): TimedRecord {
    const { task, facts } = this;
    const { submitUs: timeUs, original } = this.logged;
    if (original === undefined) {
      return { timeUs, kind: RecordKind.Submitted, task, value: needOf(this.logged).cores || NONE };
    }
    const file = facts.fileNumber(original.outputs[0]);
    return { timeUs, kind: RecordKind.Recovery, task, detail: facts.taskNumber(original), file };
  }

  private *attemptThread(attempt: LoggedAttempt): Thread {
    const { sentUs, startUs, stopUs, reportedUs, retrievedUs, requeuedUs, outcome } = attempt;
    this.attempt = this.nextAttemptId();
    this.worker = attempt.worker;
    const cores = attempt.share.cores;
    const process = { task: this.task, id: this.attempt, host: this.worker, detail: 0 };
    yield this.move(sentUs, TaskState.RUNNING);
    if (startUs !== NONE) {
      yield { timeUs: startUs, kind: RecordKind.ProcessStarted, ...process, value: cores };
    }
    if (stopUs !== NONE) {
      const ending = { code: cores, reason: reasonCode(outcome), value: stopUs - startUs };
      yield { timeUs: stopUs, kind: RecordKind.ProcessEnded, ...process, ...ending };
    }
    if (reportedUs !== NONE) {
      yield this.move(reportedUs, TaskState.WAITING_RETRIEVAL, outcome);
    }
    if (retrievedUs !== NONE) {
      yield this.move(retrievedUs, TaskState.RETRIEVED);
    }
    if (requeuedUs !== NONE) {
      yield this.move(requeuedUs, TaskState.READY, outcome);
      this.attempt = NONE;
      this.worker = NONE;
    }
  }

  private move(timeUs: number, to: TaskState, why: TraceReason = 'none'): TimedRecord {
    const { task, state: from, attempt: id, worker: host } = this;
    const reason = reasonCode(why === 'success' ? 'none' : why);
    this.state = to;
    return { timeUs, kind: RecordKind.Move, task, detail: from, code: to, id, host, reason };
  }
}
