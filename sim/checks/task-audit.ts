import { TaskState } from '../../src/protocol/task-state.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Auditor } from '../trace/auditor.js';
import type { TraceRecord } from '../trace/record.js';
import type { CancelRule } from './cancel-rule.js';
import type { CapacityRules } from './capacity-rules.js';
import type { DiskRule } from './disk-rule.js';
import type { LivelockCheck } from './livelock.js';
import type { OnceRule } from './once-rule.js';
import type { OrderRules } from './order-rules.js';

/** The rules that compare what the scheduler did with the truth. */
export interface SafetyRules {
  readonly capacity: CapacityRules;
  readonly disk: DiskRule;
  readonly order: OrderRules;
  readonly once: OnceRule;
  readonly cancel: CancelRule;
}

/** Hands the records that every task makes to the ledger, and then to the checks that need them. */
export class TaskAudit implements Auditor {
  constructor(
    private readonly ledger: Ledger,
    private readonly livelock: LivelockCheck,
    /** A log has no truth to check them against. */
    private readonly rules: SafetyRules | undefined,
  ) {}

  readonly submitted = (record: TraceRecord): void => {
    this.ledger.tasks.submitted(record);
  };

  readonly moved = (record: TraceRecord): void => {
    this.ledger.tasks.moved(record);
    if (record.code === TaskState.READY) {
      this.livelock.madeReady(record);
    } else if (record.code === TaskState.DONE) {
      this.rules?.order.countedDone(record);
    } else if (record.code === TaskState.RUNNING && record.detail > TaskState.READY) {
      this.livelock.sentAgain(record);
    }
  };

  readonly messageSent = (record: TraceRecord): void => {
    this.rules?.capacity.messageSent(record);
  };

  readonly processStarted = (record: TraceRecord): void => {
    const { ledger, rules } = this;
    ledger.tasks.processStarted(record);
    if (rules !== undefined) {
      const spec = ledger.spec(record.task);
      rules.capacity.processStarted(record, spec);
      rules.order.processStarted(record, spec);
      rules.once.processStarted(record);
      rules.cancel.processStarted(record);
    }
  };

  readonly processEnded = (record: TraceRecord): void => {
    const { ledger, rules } = this;
    ledger.tasks.processEnded(record);
    if (rules !== undefined) {
      rules.capacity.processEnded(record);
      rules.cancel.processEnded(record);
    }
  };
}
