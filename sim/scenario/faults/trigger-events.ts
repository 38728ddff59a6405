import { MESSAGE_KINDS } from '../../../src/protocol/messages.js';
import { STATE_NAMES, TaskState } from '../../../src/protocol/task-state.js';
import { BATCH_EVENTS } from '../../trace/batch-events.js';
import { RecordKind } from '../../trace/record.js';

/** The records that an event stands for. */
export interface RecordPattern {
  readonly kind: RecordKind;
  readonly code?: number;
}

function coded(kind: RecordKind, names: readonly string[]): [string, RecordPattern][] {
  return names.map((name, code) => [name, { kind, code }]);
}

/** What can set a fault off: a message that is sent, a task's move to a state, or one of the rest. */
export const TRIGGER_EVENTS: ReadonlyMap<string, RecordPattern> = new Map([
  ...coded(RecordKind.Message, MESSAGE_KINDS),
  ...coded(RecordKind.Move, STATE_NAMES).slice(TaskState.WAITING),
  ...coded(RecordKind.Batch, BATCH_EVENTS),
  ['submit', { kind: RecordKind.Submitted }],
  ['cancel', { kind: RecordKind.CancelRequested }],
  ['recovery', { kind: RecordKind.Recovery }],
  ['process-started', { kind: RecordKind.ProcessStarted }],
  ['process-ended', { kind: RecordKind.ProcessEnded }],
  ['transfer-started', { kind: RecordKind.TransferStarted }],
  ['transfer-ended', { kind: RecordKind.TransferEnded }],
]);
