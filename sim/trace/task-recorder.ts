import { type AttemptId, type HostId, MANAGER, type TaskId, type WorkerId } from '../../src/protocol/ids.js';
import type { Assigned, Dispatch, Message, Result } from '../../src/protocol/messages.js';
import type { TaskState } from '../../src/protocol/task-state.js';
import { RecordKind, reasonCode, SUCCESS_CODE, type TraceReason } from './record.js';
import { messageCode, recordMessage } from './recorders.js';
import type { DraftRecord, Trace } from './trace.js';

// The common codes are looked up once.
const DISPATCH = messageCode('dispatch');
const RESULT = messageCode('result');

/**
 * Makes the ten records that every task has. Each function takes the three steps of `Trace.commit` itself, so that V8
 * compiles a digest that knows which fields are blank, and a direct call to the auditor.
 */
export class TaskRecorder {
  constructor(private readonly trace: Trace) {}

  readonly submitted = (task: TaskId, cores: number): void => {
    const { trace } = this;
    const record = trace.draft(RecordKind.Submitted);
    record.task = task;
    record.value = cores;
    trace.digest.add(record);
    trace.auditor?.submitted(record);
    trace.publish(record);
  };

  readonly moved = (
    task: TaskId,
    from: TaskState,
    to: TaskState,
    attempt: AttemptId,
    worker: WorkerId,
    reason: number,
    triesLeft: number,
  ): void => {
    const { trace } = this;
    const record = trace.draft(RecordKind.Move);
    record.task = task;
    record.id = attempt;
    record.host = worker;
    record.detail = from;
    record.code = to;
    record.reason = reason;
    record.value = triesLeft;
    trace.digest.add(record);
    trace.auditor?.moved(record);
    trace.publish(record);
  };

  readonly messageSent = (from: HostId, to: HostId, message: Message): void => {
    if (message.kind === 'dispatch') {
      this.dispatchSent(message);
    } else if (message.kind === 'result') {
      this.resultSent(message);
    } else {
      recordMessage(this.trace, from, to, message);
    }
  };

  private readonly dispatchSent = ({ worker, task, attempt, cores }: Dispatch): void => {
    const { trace } = this;
    const record = trace.draft(RecordKind.Message);
    record.host = MANAGER;
    record.peer = worker;
    record.code = DISPATCH;
    record.task = task;
    record.id = attempt;
    record.value = cores;
    trace.digest.add(record);
    trace.auditor?.messageSent(record);
    trace.publish(record);
  };

  private readonly resultSent = ({ worker, task, attempt, file, outcome }: Result): void => {
    const { trace } = this;
    const reason = outcome === 'success' ? SUCCESS_CODE : reasonCode(outcome);
    const record = trace.draft(RecordKind.Message);
    record.host = worker;
    record.peer = MANAGER;
    record.code = RESULT;
    record.task = task;
    record.id = attempt;
    record.file = file;
    record.reason = reason;
    trace.digest.add(record);
    trace.auditor?.messageSent(record);
    trace.publish(record);
  };

  readonly processStarted = (process: Assigned): void => {
    const { trace } = this;
    const record = this.draftProcess(RecordKind.ProcessStarted, process);
    record.value = process.cores;
    trace.digest.add(record);
    trace.auditor?.processStarted(record);
    trace.publish(record);
  };

  readonly processEnded = (process: Assigned, outcome: TraceReason, ranUs: number): void => {
    const { trace } = this;
    const reason = outcome === 'success' ? SUCCESS_CODE : reasonCode(outcome);
    const record = this.draftProcess(RecordKind.ProcessEnded, process);
    record.code = process.cores;
    record.reason = reason;
    record.value = ranUs;
    trace.digest.add(record);
    trace.auditor?.processEnded(record);
    trace.publish(record);
  };

  private draftProcess(kind: RecordKind, process: Assigned): DraftRecord {
    const record = this.trace.draft(kind);
    record.task = process.task;
    record.id = process.attempt;
    record.host = process.worker;
    record.detail = process.rank;
    return record;
  }
}
