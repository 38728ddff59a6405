import type { AttemptId } from '../../src/protocol/ids.js';
import type { Dispatch } from '../../src/protocol/messages.js';
import { outputsOf } from '../../src/protocol/messages.js';
import type { Listed } from '../../src/support/attempt-list.js';
import type { EventHandle } from '../engine/engine.js';
import { NO_EVENT } from '../engine/engine.js';
import type { TraceReason } from '../trace/record.js';
import { RecordKind, reasonCode } from '../trace/record.js';
import type { DraftRecord, Trace } from '../trace/trace.js';
import type { Injection } from './faults/injection.js';
import type { WorkerHost } from './worker-host.js';

/** One worker's part of an attempt, as it truly runs. */
export class Process implements Listed<Process> {
  readonly id: AttemptId;
  older: Process | undefined = undefined;
  newer: Process | undefined = undefined;
  /** From its start to its exit. It grows while the process is frozen or slowed. */
  lengthUs: number = 0;
  exitEvent: EventHandle = NO_EVENT;

  constructor(
    readonly host: WorkerHost,
    readonly dispatch: Dispatch,
    readonly startedUs: number,
    /** The fault that will make it fail. */
    readonly failsBy: Injection | undefined,
  ) {
    this.id = dispatch.attempt;
  }

  begin(trace: Trace): void {
    const record = this.draft(trace, RecordKind.ProcessStarted);
    record.value = this.dispatch.cores;
    this.host.processes.add(this);
    trace.commit(record);
  }

  end(trace: Trace, outcome: TraceReason): void {
    const record = this.draft(trace, RecordKind.ProcessEnded);
    record.code = this.dispatch.cores;
    record.reason = reasonCode(outcome);
    record.value = record.timeUs - this.startedUs;
    this.host.processes.remove(this);
    trace.commit(record);
    if (outcome === 'success' && this.dispatch.spec.outputs.length > 0) {
      this.storeOutputs();
    }
  }

  private storeOutputs(): void {
    for (const output of outputsOf(this.dispatch)) {
      this.host.disk.store(output.id);
    }
  }

  private draft(trace: Trace, kind: RecordKind): DraftRecord {
    const record = trace.draft(kind);
    record.task = this.dispatch.task;
    record.id = this.id;
    record.host = this.host.id;
    record.detail = this.dispatch.rank;
    return record;
  }
}
