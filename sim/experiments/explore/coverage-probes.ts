import type { TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import type { Message } from '../../../src/protocol/messages.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { BATCH_EVENTS, type BatchEvent } from '../../trace/batch-events.js';
import {
  messageCode,
  RecordKind,
  reasonCode,
  type TraceReason,
  type TraceRecord,
  WORKER_EVENTS,
} from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { Feature, SearchSpace } from './search-space.js';

/** What earlier records of the run have shown. */
interface Past {
  /** Workers that the manager gave up for their silence, and that have not restarted since. */
  readonly givenUp: Set<WorkerId>;
  readonly cancelled: Set<TaskId>;
  /** Where each task is thought to run. */
  readonly running: Map<TaskId, WorkerId>;
  /** Tasks that were run again to recompute a file. */
  readonly recomputed: Set<TaskId>;
}

interface Sign {
  readonly kind: RecordKind;
  readonly code?: number;
  readonly when?: (record: TraceRecord, past: Past) => boolean;
}

/** A corner of the protocol where bugs hide. A search that never got there has not tested it. */
interface CoverageProbe extends Sign {
  readonly name: string;
  readonly needs?: Feature;
}

function because(reason: TraceReason): (record: TraceRecord) => boolean {
  const code = reasonCode(reason);
  return (record): boolean => record.reason === code;
}

function message(type: Message['kind'], when?: Sign['when']): Sign {
  return { kind: RecordKind.Message, code: messageCode(type), when };
}

function move(to: TaskState, when: Sign['when']): Sign {
  return { kind: RecordKind.Move, code: to, when };
}

function cancelledFrom(state: TaskState): Sign {
  return move(TaskState.CANCELLED, ({ detail: from }) => from === state);
}

function belief(name: (typeof WORKER_BELIEFS)[number], when?: Sign['when']): Sign {
  return { kind: RecordKind.WorkerBelief, code: WORKER_BELIEFS.indexOf(name), when };
}

function batch(event: BatchEvent): Sign {
  return { kind: RecordKind.Batch, code: BATCH_EVENTS.indexOf(event) };
}

function ranTask({ host }: TraceRecord, past: Past): boolean {
  return [...past.running.values()].includes(host);
}

const { READY, RUNNING, WAITING_RETRIEVAL, FAILED } = TaskState;

/** A name is repeated where there are several signs of it: a user's scheduler need not give reasons, or heed a cancel. */
const PROBES: readonly CoverageProbe[] = [
  { name: 'a task loses its worker', ...move(READY, because('worker-lost')) },
  { name: 'a task loses its worker', ...belief('closed', ranTask) },
  { name: 'a task loses its worker', ...belief('silent', ranTask) },
  { name: 'a dispatch goes unanswered', ...move(READY, because('unanswered')) },
  { name: 'a task runs out of retries', ...move(FAILED, because('task-failed')) },
  { name: 'a task waits for a suitable worker to return', kind: RecordKind.Held, when: because('no-worker') },
  { name: 'a worker is given up for its silence', ...belief('silent') },
  { name: 'a worker that was given up comes back', ...belief('joined', ({ host }, past) => past.givenUp.has(host)) },
  {
    name: 'a result comes from a worker that was given up',
    ...message('result', ({ host }, past) => past.givenUp.has(host)),
  },
  { name: 'a worker is excluded for its failures', ...belief('excluded') },
  { name: 'a worker has no room for a dispatch', ...message('result', because('no-room')) },
  { name: 'a dispatch arrives out of order', ...message('result', because('out-of-order')) },
  { name: 'a dispatch reaches a draining worker', ...message('result', because('draining')) },
  { name: 'a queued task is cancelled', ...cancelledFrom(READY) },
  { name: 'a running task is cancelled', ...cancelledFrom(RUNNING) },
  {
    name: 'a running task is cancelled',
    kind: RecordKind.CancelRequested,
    when: ({ task }, past): boolean => past.running.has(task),
  },
  { name: 'a result is sent after its cancel', ...message('result', ({ task }, past) => past.cancelled.has(task)) },
  { name: 'a straggler gets a second attempt', needs: 'speculation', ...move(RUNNING, because('straggler')) },
  { name: 'a task is cancelled during its retrieval', needs: 'returns', ...cancelledFrom(WAITING_RETRIEVAL) },
  { name: 'a retrieval fails', needs: 'returns', ...move(READY, because('retrieval-failed')) },
  {
    name: 'an attempt is given back for a missing input',
    needs: 'files',
    ...message('result', because('input-missing')),
  },
  { name: 'a lost file is recomputed', needs: 'files', kind: RecordKind.Recovery },
  {
    name: 'a recomputed file is lost again',
    needs: 'files',
    kind: RecordKind.Recovery,
    when: ({ detail: original }, past): boolean => past.recomputed.has(original),
  },
  { name: 'a lost file cannot be recomputed', needs: 'files', ...move(FAILED, because('input-lost')) },
  { name: 'a source does not answer', needs: 'files', ...message('fetch-failed', because('connect-timeout')) },
  {
    name: 'a transfer stalls until its timeout',
    needs: 'files',
    ...message('fetch-failed', because('transfer-timeout')),
  },
  { name: 'a peer closes during a fetch', needs: 'peers', ...message('fetch-failed', because('peer-closed')) },
  { name: 'a peer lacks a file that it is thought to hold', needs: 'peers', ...message('not-found') },
  { name: 'a peer is asked for more than it can serve', needs: 'peers', ...message('queued') },
  { name: 'a batch client cancels a job', needs: 'batch', ...batch('scancel') },
  { name: 'a job writes its error flag', needs: 'batch', ...batch('error-flag') },
  { name: 'a batch client is refused a channel', needs: 'batch', ...batch('channel-refused') },
  { name: 'a batch client shuts down', needs: 'batch', ...batch('shutdown') },
];

/** The others are about our own protocol and its beliefs, of which a system with its own messages shows nothing. */
function isOfAnySystem({ kind, code }: Sign): boolean {
  return (
    kind === RecordKind.Recovery ||
    kind === RecordKind.CancelRequested ||
    (kind === RecordKind.Move && code === TaskState.CANCELLED)
  );
}

function probesIn({ features, baseline }: SearchSpace): CoverageProbe[] {
  const probes =
    baseline.hosted?.timeouts === undefined
      ? PROBES
      : PROBES.filter((probe) => isOfAnySystem(probe) && probe.needs !== 'returns');
  return probes.filter(({ needs }) => needs === undefined || features.has(needs));
}

/** The probes that a run of this scenario could reach. */
export function probeNames(space: SearchSpace): string[] {
  return [...new Set(probesIn(space).map(({ name }) => name))];
}

function listen(trace: Trace, { kind, code }: Sign, listener: (record: TraceRecord) => void): void {
  if (code === undefined) {
    trace.on(kind, listener);
  } else if (kind === RecordKind.Move || kind === RecordKind.Message) {
    trace.onCode(kind, code, listener);
  } else {
    trace.on(kind, (record) => record.code === code && listener(record));
  }
}

function remember(trace: Trace, past: Past): void {
  const restart = { kind: RecordKind.Worker, code: WORKER_EVENTS.indexOf('up') };
  listen(trace, belief('silent'), ({ host }) => past.givenUp.add(host));
  listen(trace, belief('joined'), ({ host }) => past.givenUp.delete(host));
  listen(trace, restart, ({ host }) => past.givenUp.delete(host));
  trace.on(RecordKind.Move, ({ task, code, host }) => {
    if (code === RUNNING) {
      past.running.set(task, host);
    } else {
      past.running.delete(task);
    }
  });
  trace.on(RecordKind.CancelRequested, ({ task }) => past.cancelled.add(task));
  trace.on(RecordKind.Recovery, ({ detail: original }) => past.recomputed.add(original));
}

/** Returns a set that gains the name of each probe as the run reaches it. */
export function watchProbes(trace: Trace, space: SearchSpace): ReadonlySet<string> {
  const reached = new Set<string>();
  const past: Past = { givenUp: new Set(), cancelled: new Set(), running: new Map(), recomputed: new Set() };
  for (const probe of probesIn(space)) {
    listen(trace, probe, (record) => {
      if (probe.when?.(record, past) ?? true) {
        reached.add(probe.name);
      }
    });
  }
  // Last, so that a record is judged by what came before it.
  remember(trace, past);
  return reached;
}
