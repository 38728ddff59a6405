import { RecordKind, type TraceRecord } from './record.js';

/** Gets the kinds of record that every task makes, before any listener and without the cost of one. */
export interface Auditor {
  submitted(record: TraceRecord): void;
  moved(record: TraceRecord): void;
  messageSent(record: TraceRecord): void;
  processStarted(record: TraceRecord): void;
  processEnded(record: TraceRecord): void;
}

export function tellAuditor(auditor: Auditor, record: TraceRecord): void {
  switch (record.kind) {
    case RecordKind.Submitted:
      auditor.submitted(record);
      break;
    case RecordKind.Move:
      auditor.moved(record);
      break;
    case RecordKind.Message:
      auditor.messageSent(record);
      break;
    case RecordKind.ProcessStarted:
      auditor.processStarted(record);
      break;
    case RecordKind.ProcessEnded:
      auditor.processEnded(record);
  }
}
