import { MESSAGE_KINDS } from '../../src/protocol/messages.js';
import { PENDING_REASONS } from '../../src/protocol/pending-reasons.js';
import { EVICTIONS, MANAGER_REASONS, OUTCOMES, TRANSFER_FAILURES } from '../../src/protocol/reasons.js';

export const TRACE_FORMAT_VERSION = 1;

/** `layout.ts` says what each kind's fields mean, and whether it is belief or truth. */
export enum RecordKind {
  Submitted,
  CancelRequested,
  Move,
  Held,
  Recovery,
  WorkerBelief,
  ReplicaBelief,
  Message,
  ProcessStarted,
  ProcessEnded,
  TransferStarted,
  TransferEnded,
  File,
  Worker,
  Manager,
  Fault,
  Batch,
  Work,
  WorkTime,
  Size,
  Sample,
  Threw,
  End,
  Owner,
  Gauge,
}

/** Every record has this one shape. A field that its kind does not use is `NONE`, or 0 for `reason`. */
export interface TraceRecord {
  readonly timeUs: number;
  readonly kind: RecordKind;
  readonly task: number;
  /** An attempt or a transfer. */
  readonly id: number;
  readonly host: number;
  readonly peer: number;
  readonly file: number;
  readonly code: number;
  readonly detail: number;
  /** An index into `REASONS`. */
  readonly reason: number;
  readonly value: number;
}

export const REASONS = [
  ...new Set(['none', ...OUTCOMES, ...TRANSFER_FAILURES, ...MANAGER_REASONS, 'killed'] as const),
  /** Only from a real system's log, which does not say why a worker gave an attempt back. */
  'forsaken',
  ...EVICTIONS,
  ...PENDING_REASONS,
] as const;
export type TraceReason = (typeof REASONS)[number];

export const FILE_EVENTS = ['stored', 'deleted'] as const;

export const WORKER_EVENTS = [
  'up',
  'crashed',
  'exited',
  'paused',
  'resumed',
  'draining',
  // Whether messages can pass both ways between it and the manager.
  'unreachable',
  'reachable',
  // An elastic pool asks for the machine, and gives it back.
  'requested',
  'released',
] as const;
export type WorkerEvent = (typeof WORKER_EVENTS)[number];

export const MANAGER_EVENTS = ['up', 'crashed', 'exited', 'paused', 'resumed'] as const;
/** What a manager does about a task, where several could. */
export const OWNER_EVENTS = ['claimed', 'disclaimed', 'moved'] as const;

/** A `hit` is one message, process or write that a fault has hit. */
export const FAULT_PHASES = ['began', 'ended', 'hit'] as const;

export const STOP_REASONS = [
  /** Every task reached a final state. */
  'finished',
  /** No event was left. */
  'drained',
  /** Events went on, but none of them advanced any task. */
  'no-progress',
  'scheduler-threw',
  'time-limit',
  'event-limit',
  'instant-limit',
  /** A real system's log ends before its run does. */
  'log-ended',
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** Turns the numbers in records back into the names that the user gave. */
export interface TraceNames {
  task(task: number): string;
  /** A worker's name, or `manager`. */
  host(host: number): string;
  file(file: number): string;
  label(label: number): string;
}

/** Maps each name of a list to its index. */
function codesOf<Name extends string>(names: readonly Name[]): (name: Name) => number {
  const codes = new Map(names.map((name, code) => [name, code]));
  return (name: Name): number => codes.get(name) ?? -1;
}

/** A batch client's traffic that is no message between hosts. It can only be dropped. */
export const BATCH_DROPPABLES = ['channel', 'done-flag', 'error-flag'] as const;

/** A message's type is a label. Every trace begins with these, so that the codes of our own protocol are fixed. */
export const BUILTIN_MESSAGE_TYPES = [...MESSAGE_KINDS, ...BATCH_DROPPABLES] as const;
export type BuiltinMessageType = (typeof BUILTIN_MESSAGE_TYPES)[number];

export const messageCode: (type: BuiltinMessageType) => number = codesOf(BUILTIN_MESSAGE_TYPES);

const lookUpReason = codesOf(REASONS);
export const SUCCESS_CODE: number = lookUpReason('success');

export function reasonCode(reason: TraceReason): number {
  return reason === 'success' ? SUCCESS_CODE : lookUpReason(reason);
}

/** In the name of a task that recomputes another's outputs. */
export const RECOVERY_MARK = '~recovery';

const EVICTION_CODES: readonly number[] = EVICTIONS.map(reasonCode);

/** Whether a record's reason is that a site stopped the task. */
export function isEviction(reason: number): boolean {
  return EVICTION_CODES.includes(reason);
}
