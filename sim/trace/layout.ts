import { REPLICA_BELIEFS, WORKER_BELIEFS } from '../../src/protocol/manager-io.js';
import { STATE_NAMES } from '../../src/protocol/task-state.js';
import { BATCH_EVENTS } from './batch-events.js';
import {
  FAULT_PHASES,
  FILE_EVENTS,
  MANAGER_EVENTS,
  OWNER_EVENTS,
  REASONS,
  RecordKind,
  STOP_REASONS,
  type TraceRecord,
  WORKER_EVENTS,
} from './record.js';

/** How to show a number: as it is, through `TraceNames`, or as an index into a list. */
export type FieldType = 'number' | 'task' | 'host' | 'file' | 'label' | readonly string[];

export interface FieldLayout {
  /** Its key in `trace.jsonl`. The field is left out there when it is `NONE`, or is the reason `none`. */
  readonly key: string;
  readonly slot: Exclude<keyof TraceRecord, 'timeUs' | 'kind'>;
  readonly type: FieldType;
}

/** The order in which the trace's writer and its parser hold a record's numbers. */
export const SLOTS: readonly FieldLayout['slot'][] = [
  'task',
  'id',
  'host',
  'peer',
  'file',
  'code',
  'detail',
  'reason',
  'value',
];

interface RecordLayout {
  readonly name: string;
  /** What the scheduler believes, or what really happened. */
  readonly side: 'belief' | 'truth';
  readonly fields: readonly FieldLayout[];
}

function field(key: string, slot: FieldLayout['slot'], type: FieldType = 'number'): FieldLayout {
  return { key, slot, type };
}

const task = field('task', 'task', 'task');
const attempt = field('attempt', 'id');
const worker = field('worker', 'host', 'host');
const file = field('file', 'file', 'file');
const reason = field('reason', 'reason', REASONS);
const label = field('label', 'code', 'label');
const from = field('from', 'host', 'host');
const to = field('to', 'peer', 'host');
const cores = field('cores', 'value');
const rank = field('rank', 'detail');
const stream = [field('transfer', 'id'), file, from, to, field('bytes', 'value')];

function belief(name: string, ...fields: FieldLayout[]): RecordLayout {
  return { name, side: 'belief', fields };
}

function truth(name: string, ...fields: FieldLayout[]): RecordLayout {
  return { name, side: 'truth', fields };
}

export const RECORD_LAYOUTS: Readonly<Record<RecordKind, RecordLayout>> = {
  [RecordKind.Submitted]: truth('submitted', task, cores),
  [RecordKind.CancelRequested]: truth('cancel-requested', task),
  [RecordKind.Move]: belief(
    'move',
    task,
    field('from', 'detail', STATE_NAMES),
    field('to', 'code', STATE_NAMES),
    attempt,
    worker,
    reason,
    field('triesLeft', 'value'),
  ),
  [RecordKind.Held]: belief('held', task, reason, file, field('untilUs', 'value')),
  [RecordKind.Recovery]: belief('recovery', task, field('original', 'detail', 'task'), file),
  [RecordKind.WorkerBelief]: belief('worker-belief', worker, field('belief', 'code', WORKER_BELIEFS)),
  [RecordKind.ReplicaBelief]: belief(
    'replica-belief',
    file,
    field('host', 'host', 'host'),
    field('belief', 'code', REPLICA_BELIEFS),
  ),
  // Recorded when it is sent. `id` is the attempt, transfer or endpoint that it is about. `about` is the source in
  // a `fetch`, and the peer that a `fetch-failed` names. Only a `dispatch` has `cores`.
  [RecordKind.Message]: truth(
    'message',
    field('type', 'code', 'label'),
    from,
    to,
    task,
    field('id', 'id'),
    file,
    field('about', 'detail', 'host'),
    reason,
    cores,
  ),
  [RecordKind.ProcessStarted]: truth('process-started', task, attempt, worker, rank, cores),
  [RecordKind.ProcessEnded]: truth(
    'process-ended',
    task,
    attempt,
    worker,
    rank,
    field('cores', 'code'),
    reason,
    field('ranUs', 'value'),
  ),
  [RecordKind.TransferStarted]: truth('transfer-started', ...stream),
  [RecordKind.TransferEnded]: truth('transfer-ended', ...stream, reason),
  [RecordKind.File]: truth('file', file, field('host', 'host', 'host'), field('event', 'code', FILE_EVENTS)),
  [RecordKind.Worker]: truth('worker', worker, field('event', 'code', WORKER_EVENTS)),
  // Its first start is not recorded.
  [RecordKind.Manager]: truth('manager', field('event', 'code', MANAGER_EVENTS)),
  [RecordKind.Fault]: truth(
    'fault',
    field('fault', 'id'),
    field('type', 'code', 'label'),
    field('phase', 'detail', FAULT_PHASES),
    field('host', 'host', 'host'),
    field('peer', 'peer', 'host'),
    task,
    field('message', 'file', 'label'),
    field('arrivesUs', 'value'),
  ),
  [RecordKind.Batch]: truth('batch', field('event', 'code', BATCH_EVENTS), task, field('job', 'id')),
  // Work and its time are totals since the last sample.
  [RecordKind.Work]: belief('work', label, field('steps', 'value')),
  [RecordKind.WorkTime]: truth('work-time', label, field('busyUs', 'value')),
  [RecordKind.Size]: belief('size', label, field('size', 'value'), field('cap', 'detail')),
  [RecordKind.Sample]: truth('sample', field('endedTasks', 'value')),
  [RecordKind.Threw]: truth('threw', field('host', 'host', 'host'), field('error', 'code', 'label')),
  [RecordKind.End]: truth('end', field('stoppedBy', 'code', STOP_REASONS)),
  [RecordKind.Owner]: belief(
    'owner',
    task,
    field('host', 'host', 'host'),
    field('event', 'code', OWNER_EVENTS),
    field('untilUs', 'value'),
  ),
  // Recorded as it changes, where a size is sampled.
  [RecordKind.Gauge]: belief(
    'gauge',
    field('host', 'host', 'host'),
    label,
    field('value', 'value'),
    field('limit', 'detail'),
  ),
};
