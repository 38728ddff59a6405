import type { AttemptId, FileId, TaskId, TransferId } from '../../../../src/protocol/ids.js';
import type { Outcome } from '../../../../src/protocol/reasons.js';
import type { RecordFields } from '../../../trace/trace.js';
import type { Order } from './orders.js';

/** What travels on a connection between the manager and a worker. */

/** An order, with the ids that the simulation has for what it names. Those that do not apply are `NONE`. */
export interface WireOrder {
  readonly order: Order;
  readonly task: TaskId;
  /** The task whose work is to be done. */
  readonly program: TaskId;
  readonly attempt: AttemptId;
  readonly file: FileId;
  readonly transfer: TransferId;
}

export interface WireReport {
  readonly text?: string;
  /** So many bytes of a file follow the text. */
  readonly zeros?: number;
  /** So many bytes of a file from the manager have arrived. */
  readonly acknowledged?: number;
  /** What the text tells, so that the trace need not read it back. */
  readonly result?: { readonly vineId: number; readonly outcome: Outcome };
  readonly replica?: { readonly file: FileId; readonly belief: 'ready' | 'gone' };
}

/** The types that faults select by. A line that means what one of our own messages does goes under that name. */
export const MESSAGE_TYPES = [
  ...['dispatch', 'kill', 'fetch', 'evict', 'upload', 'ping', 'result', 'heartbeat', 'stored', 'fetch-failed'],
  ...['connect', 'handshake', 'handshake-reply', 'get', 'queued', 'refused', 'not-found'],
  ...['connection-open', 'connection-accept', 'connection-close'],
  ...['clean-up', 'available-results', 'send-results', 'file', 'info', 'exit', 'stale', 'resent'],
] as const;

export type MessageType = (typeof MESSAGE_TYPES)[number];

/** For those who know the lines by their own names. */
export const TYPES_OF_LINES: ReadonlyMap<string, MessageType> = new Map([
  ['task', 'dispatch'],
  ['put', 'fetch'],
  ['puturl', 'fetch'],
  ['unlink', 'evict'],
  ['check', 'ping'],
  ['alive', 'heartbeat'],
  ['complete', 'result'],
  ['cache-update', 'stored'],
  ['cache-invalid', 'fetch-failed'],
]);

export type Send<Message> = (type: MessageType, message: Message, about?: RecordFields) => void;
