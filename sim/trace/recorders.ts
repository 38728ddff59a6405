import { type HostId, NONE } from '../../src/protocol/ids.js';
import {
  REPLICA_BELIEFS,
  type RecoverySubmitted,
  type ReplicaBelief,
  type TaskHeld,
  WORKER_BELIEFS,
  type WorkerBelief,
} from '../../src/protocol/manager-io.js';
import { type Dispatch, MESSAGE_KINDS, type Message, type Result } from '../../src/protocol/messages.js';
import { codesOf, FILE_EVENTS, RecordKind, reasonCode } from './record.js';
import type { Trace } from './trace.js';

export const messageCode: (kind: Message['kind']) => number = codesOf(MESSAGE_KINDS);

export function recordBelief(trace: Trace, belief: TaskHeld | RecoverySubmitted | WorkerBelief | ReplicaBelief): void {
  switch (belief.kind) {
    case 'held': {
      const { task, file, reason, untilUs } = belief;
      trace.add(RecordKind.Held, { task, file, reason: reasonCode(reason), value: untilUs });
      break;
    }
    case 'recovery':
      trace.add(RecordKind.Recovery, { task: belief.task, detail: belief.original, file: belief.file });
      break;
    case 'worker-belief': {
      const record = trace.draft(RecordKind.WorkerBelief);
      record.host = belief.worker;
      record.code = WORKER_BELIEFS.indexOf(belief.belief);
      trace.commit(record);
      break;
    }
    case 'replica-belief': {
      const record = trace.draft(RecordKind.ReplicaBelief);
      record.file = belief.file;
      record.host = belief.host;
      record.code = REPLICA_BELIEFS.indexOf(belief.belief);
      trace.commit(record);
    }
  }
}

/** `TaskRecorder` has the other two kinds. */
export function recordMessage(
  trace: Trace,
  from: HostId,
  to: HostId,
  message: Exclude<Message, Dispatch | Result>,
): void {
  const record = trace.draft(RecordKind.Message);
  record.host = from;
  record.peer = to;
  record.code = messageCode(message.kind);
  record.file = 'file' in message ? message.file : NONE;
  if ('transfer' in message) {
    record.id = message.transfer;
  } else if ('endpoint' in message) {
    record.id = message.endpoint;
  }
  if (message.kind === 'kill') {
    record.task = message.task;
    record.id = message.attempt;
  } else if (message.kind === 'fetch') {
    record.detail = message.source;
  } else if (message.kind === 'fetch-failed') {
    record.detail = message.peer;
    record.reason = reasonCode(message.cause);
  }
  trace.commit(record);
}

export function recordFile(trace: Trace, file: number, host: HostId, event: (typeof FILE_EVENTS)[number]): void {
  const record = trace.draft(RecordKind.File);
  record.file = file;
  record.host = host;
  record.code = FILE_EVENTS.indexOf(event);
  trace.commit(record);
}
