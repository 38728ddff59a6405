import type { PendingReason } from '../../../src/protocol/pending-reasons.js';
import { EVICTIONS } from '../../../src/protocol/reasons.js';
import { counted, formatBytes } from '../../input/text/quantities.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import type { TraceReason } from '../../trace/record.js';
import type { TraceEntry } from '../../trace/trace-entry.js';
import { describeBatchEntry } from './batch-wording.js';
import { describeFaultEntry } from './fault-wording.js';
import { describePending } from './pending-wording.js';
import type { Subject } from './subject.js';
import { describeLength, type TaskFacts } from './task-facts.js';

const REASON_PHRASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    none: 'no reason was given',
    success: 'it succeeded',
    'task-failed': 'it exited with an error',
    'time-limit': 'it passed its time limit',
    'disk-full': 'the disk was full',
    'input-missing': 'an input was missing',
    'no-room': 'the worker had no room for it',
    'out-of-order': 'the worker got it out of order',
    draining: 'the worker was draining',
    'connect-timeout': 'the connection timed out',
    'transfer-timeout': 'the transfer timed out',
    refused: 'the source refused',
    'not-found': 'the source did not have it',
    'peer-closed': 'the other end closed the connection',
    aborted: 'it was called off',
    'worker-lost': 'its worker was lost',
    unanswered: 'its worker never answered',
    'retrieval-failed': 'its outputs could not be retrieved',
    dependency: 'it depends on other tasks',
    throttle: 'its array is throttled',
    backoff: 'it backs off before another try',
    'no-worker': 'no worker can take it',
    'input-lost': 'an input was lost',
    'dependency-failed': 'a dependency can never hold',
    'no-disk-space': 'no worker has the disk space',
    cancelled: 'it was cancelled',
    straggler: 'it ran far longer than others of its stage',
    killed: 'it was killed',
    forsaken: 'the worker gave it back (forsaken)',
    preempted: 'another job preempted it',
    'node-down': 'its node went down',
  } satisfies Record<Exclude<TraceReason, PendingReason>, string>),
);

const WORKER_PHRASES: ReadonlyMap<string | undefined, string> = new Map([
  ['up', 'comes up'],
  ['crashed', 'crashes, and its processes and files are gone'],
  ['exited', 'exits'],
  ['paused', 'freezes, with its processes and transfers'],
  ['resumed', 'runs again'],
  ['unreachable', 'is cut off from the manager'],
  ['reachable', 'can reach the manager again'],
  ['requested', 'is asked for by the elastic pool'],
  ['released', 'is given back by the elastic pool'],
  ['joined', 'has joined'],
  ['closed', 'is no longer connected'],
  ['silent', 'has fallen silent'],
  ['draining', 'is draining'],
  ['excluded', 'gets no tasks for a while'],
  ['readmitted', 'may take tasks again'],
]);

const MANAGER_PHRASES: ReadonlyMap<string | undefined, string> = new Map([
  ['up', 'starts again'],
  ['crashed', 'crashes'],
  ['exited', 'exits'],
  ['paused', 'freezes'],
  ['resumed', 'runs again'],
]);

const UNNAMED_SOURCE = 'a source that the log does not name';

export function reasonPhrase(reason: string = 'none'): string {
  return REASON_PHRASES.get(reason) ?? reason;
}

function because({ reason, file }: TraceEntry): string {
  const phrase = reason === undefined ? '' : `: ${reasonPhrase(reason)}`;
  return file === undefined ? phrase : `${phrase} (${file})`;
}

function describeMove(entry: TraceEntry): string {
  const { from, to, attempt, worker, triesLeft } = entry;
  const move = `${from} → ${to}`;
  if (from === 'RUNNING' && to === 'RUNNING') {
    return `a speculative copy, attempt ${attempt}, goes to ${worker}${because(entry)}`;
  }
  if (to === 'RUNNING') {
    return `${move}: attempt ${attempt} on ${worker}`;
  }
  if (triesLeft !== undefined) {
    return `${move}${because(entry)}; ${counted(triesLeft, 'try', 'tries')} left`;
  }
  const isRetry = to === 'READY' && attempt !== undefined && !EVICTIONS.some((reason) => reason === entry.reason);
  return `${move}${because(entry)}${isRetry ? '; nothing counts its tries' : ''}`;
}

function describeMessage(entry: TraceEntry): string {
  const { type, from, to, id, file, about } = entry;
  switch (type) {
    case 'dispatch':
      return `${from} sends attempt ${id} to ${to}`;
    case 'result':
      return `${from} reports on attempt ${id}${because(entry)}`;
    case 'kill':
      return `${from} tells ${to} to kill attempt ${id}`;
    case 'fetch':
      return `${from} tells ${to} to fetch ${file} from ${about}`;
    case 'fetch-failed':
      return `${from} could not fetch ${file}${about === undefined ? '' : ` from ${about}`}: ${reasonPhrase(entry.reason)}`;
    case 'evict':
      return `${from} tells ${to} to delete ${file}`;
    case 'queued':
      return `${from} queues the request of ${to} for ${file}`;
    default:
      return `${from} sends "${type}" to ${to}${because(entry)}`;
  }
}

function describeTransferEnd({ file, from = UNNAMED_SOURCE, to, reason }: TraceEntry): string {
  if (reason === 'success') {
    return `${file} reaches ${to} from ${from}`;
  }
  return `${file} does not get from ${from} to ${to}: ${reasonPhrase(reason)}`;
}

function describeProcessEnd(entry: TraceEntry, facts: TaskFacts | undefined): string {
  return `attempt ${entry.attempt} ends on ${entry.worker} after ${describeLength(entry.ranUs ?? 0, facts)}${because(entry)}`;
}

/** One entry in plain words, without its task. One that has no wording is given as its kind. */
export function describeKind(entry: TraceEntry, facts?: TaskFacts): string {
  const { file, host, worker } = entry;
  switch (entry.kind) {
    case 'submitted':
      return entry.cores === undefined ? 'submitted' : `submitted, asking for ${counted(entry.cores, 'core')}`;
    case 'cancel-requested':
      return 'its client asks to cancel it';
    case 'move':
      return describeMove(entry);
    case 'held':
      return (
        describePending(entry.reason) ??
        `held${entry.untilUs === undefined ? '' : ` until ${exactSeconds(entry.untilUs)} s`}${because(entry)}`
      );
    case 'recovery':
      return `submitted, to run ${entry.original} again because ${file ?? 'an output'} is lost`;
    case 'message':
      return describeMessage(entry);
    case 'process-started':
      return `attempt ${entry.attempt} starts on ${worker}`;
    case 'process-ended':
      return describeProcessEnd(entry, facts);
    case 'transfer-started':
      return `${file} (${formatBytes(entry.bytes ?? 0)}) starts from ${entry.from ?? UNNAMED_SOURCE} to ${entry.to}`;
    case 'transfer-ended':
      return describeTransferEnd(entry);
    case 'replica-belief':
      return `the replica of ${file} on ${host} is ${entry.belief}`;
    case 'file':
      return `${file} is ${entry.event} on ${host}`;
    case 'worker':
    case 'worker-belief':
      return `${worker} ${WORKER_PHRASES.get(entry.event ?? entry.belief)}`;
    case 'manager':
      return `the manager ${MANAGER_PHRASES.get(entry.event)}`;
    case 'fault':
      return describeFaultEntry(entry);
    case 'batch':
      return describeBatchEntry(entry);
    case 'threw':
      return `the code of ${host} throws: ${entry.error}`;
    default:
      return entry.kind;
  }
}

/** One entry in plain words, as part of the subject's story. */
export function describeEntry(
  entry: TraceEntry,
  { task, isComputation, partOf, isFromLog, isHosted }: Subject,
  facts?: TaskFacts,
): string {
  // Neither a log nor a hosted system need say whether anything counts a task's tries.
  const mayHideTries = isFromLog || (isHosted && entry.triesLeft === undefined);
  if (mayHideTries && entry.kind === 'move' && entry.to === 'READY') {
    const move = `${entry.from} → READY${because(entry)}`;
    return entry.task === task ? move : `recovery task ${entry.task}: ${move}`;
  }
  if (partOf !== undefined && entry.task === partOf) {
    return `its computation ${partOf}: ${describeKind(entry)}`;
  }
  if (entry.task !== undefined && entry.task !== task) {
    return `${isComputation ? 'task' : 'recovery task'} ${entry.task}: ${describeKind(entry)}`;
  }
  if (isComputation && entry.kind === 'submitted') {
    return 'handed to the batch client';
  }
  return isComputation && entry.to === 'WAITING' ? `${entry.from} → WAITING for its jobs` : describeKind(entry, facts);
}
