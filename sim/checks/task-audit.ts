import { TaskState } from '../../src/protocol/task-state.js';
import type { Ledger } from '../ledger/ledger.js';
import type { TaskLedger } from '../ledger/task-ledger.js';
import { RecordKind, type TraceRecord } from '../trace/record.js';
import type { FirstReader } from '../trace/trace.js';
import type { LivelockCheck } from './livelock.js';
import type { SafetyRules } from './safety-rules.js';

/**
 * Hands the ten records that every task makes to the ledger, and then to the checks that need them. These calls are
 * written out because a call through a list of listeners costs more than most of them do.
 */
export class TaskAudit implements FirstReader {
  private readonly tasks: TaskLedger;

  constructor(
    ledger: Ledger,
    private readonly livelock: LivelockCheck,
    /** A log has no truth to check them against. */
    private readonly rules: SafetyRules | undefined,
  ) {
    this.tasks = ledger.tasks;
  }

  readonly read = (record: TraceRecord): void => {
    switch (record.kind) {
      case RecordKind.Move:
        this.moved(record);
        break;
      case RecordKind.Message:
        this.rules?.capacity.messageSent(record);
        break;
      case RecordKind.ProcessStarted:
        this.tasks.processStarted(record);
        this.rules?.processStarted(record);
        break;
      case RecordKind.ProcessEnded:
        this.tasks.processEnded(record);
        this.rules?.processEnded(record);
        break;
      case RecordKind.Submitted:
        this.tasks.submitted(record);
    }
  };

  private moved(record: TraceRecord): void {
    this.tasks.moved(record);
    if (record.code === TaskState.READY) {
      this.livelock.madeReady(record);
    } else if (record.code === TaskState.DONE) {
      this.rules?.order.countedDone(record);
    }
  }
}
