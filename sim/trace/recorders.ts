import type { HostId, TaskId } from '../../src/protocol/ids.js';
import {
  REPLICA_BELIEFS,
  type RecoverySubmitted,
  type ReplicaBelief,
  type TaskHeld,
  WORKER_BELIEFS,
  type WorkerBelief,
} from '../../src/protocol/manager-io.js';
import { FILE_EVENTS, RecordKind, reasonCode } from './record.js';
import type { Trace } from './trace.js';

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

export function recordSubmission(trace: Trace, task: TaskId, cores: number): void {
  const record = trace.draft(RecordKind.Submitted);
  record.task = task;
  record.value = cores;
  trace.commit(record);
}

export function recordFile(trace: Trace, file: number, host: HostId, event: (typeof FILE_EVENTS)[number]): void {
  const record = trace.draft(RecordKind.File);
  record.file = file;
  record.host = host;
  record.code = FILE_EVENTS.indexOf(event);
  trace.commit(record);
}
