import type { AttemptId, EndpointId, FileId, HostId, TaskId, TransferId, WorkerId } from './ids.js';
import type { Outcome, TransferFailure } from './reasons.js';
import type { FileSpec, Resources, TaskSpec } from './task.js';

/** Names the worker at one end of a manager's connection. A worker that restarts has a higher incarnation. */
interface Addressed<Kind extends string> {
  readonly kind: Kind;
  readonly worker: WorkerId;
  readonly incarnation: number;
  /** On orders and heartbeats: how often the manager has restarted, as far as the sender knows. Left out for 0. */
  readonly epoch?: number;
}

export interface Dispatch extends Addressed<'dispatch'> {
  readonly task: TaskId;
  readonly attempt: AttemptId;
  /** The worker's position among those that share this attempt. Rank 0 reads and writes the files. */
  readonly rank: number;
  /** The task whose work is to be done. It differs from `task` when a lost file is recomputed. */
  readonly program: TaskId;
  readonly spec: TaskSpec;
  /** This worker's part of the task's cores. */
  readonly cores: number;
  /** Inputs whose `fetch` will follow when a source has a free slot. */
  readonly promised: readonly FileId[];
}

interface Kill extends Addressed<'kill'> {
  readonly task: TaskId;
  readonly attempt: AttemptId;
}

export interface Fetch extends Addressed<'fetch'> {
  readonly transfer: TransferId;
  readonly file: FileId;
  readonly source: HostId;
}

/** Deletes a file, stops fetching it, and forsakes the attempts that wait for it. */
interface Evict extends Addressed<'evict'> {
  readonly file: FileId;
}

/** Asks for an output to be sent to the manager. */
export interface Upload extends Addressed<'upload'> {
  readonly transfer: TransferId;
  readonly file: FileId;
}

/** Asks for a heartbeat now. */
type Ping = Addressed<'ping'>;

export type ToWorker = Dispatch | Kill | Fetch | Evict | Upload | Ping;

export interface Result extends Addressed<'result'> {
  readonly task: TaskId;
  readonly attempt: AttemptId;
  readonly outcome: Outcome;
  /** The input that was missing, or `NONE`. */
  readonly file: FileId;
}

/** Introduces a worker and says all that it holds, so that the manager can correct what lost messages left wrong. */
export interface Heartbeat extends Addressed<'heartbeat'> {
  readonly sentAtUs: number;
  readonly capacity: Resources;
  readonly features: readonly string[];
  readonly draining: boolean;
  readonly attempts: readonly { readonly task: TaskId; readonly attempt: AttemptId }[];
  readonly recentResults: readonly Result[];
  readonly files: readonly FileId[];
  /** Files that were promised, or are being fetched. */
  readonly awaitedFiles: readonly FileId[];
  readonly transfers: readonly TransferId[];
}

export interface Stored extends Addressed<'stored'> {
  readonly transfer: TransferId;
  readonly file: FileId;
}

export interface FetchFailed extends Addressed<'fetch-failed'> {
  readonly transfer: TransferId;
  readonly file: FileId;
  readonly cause: TransferFailure;
  /** The host at fault, or `NONE` if the worker does not say. */
  readonly peer: HostId;
}

/** Asks the manager to send a file that it holds. */
export interface Download extends Addressed<'download'> {
  readonly transfer: TransferId;
  readonly file: FileId;
}

export type ToManager = Result | Heartbeat | Stored | FetchFailed | Download;

interface BetweenPeers<Kind extends string> {
  readonly kind: Kind;
  readonly from: WorkerId;
  readonly to: WorkerId;
}

/** The initiator sends `connect`, the listener starts the `handshake`, and the initiator replies. */
export interface Handshake extends BetweenPeers<'connect' | 'handshake' | 'handshake-reply'> {
  readonly endpoint: EndpointId;
}

/** A `get` is answered by the file's stream, or by one of the other three. */
export interface FileRequest extends BetweenPeers<'get' | 'queued' | 'refused' | 'not-found'> {
  readonly transfer: TransferId;
  readonly file: FileId;
}

export type PeerMessage = Handshake | FileRequest;

export type Message = ToWorker | ToManager | PeerMessage;

export const MESSAGE_KINDS = [
  'dispatch',
  'result',
  'kill',
  'fetch',
  'evict',
  'upload',
  'ping',
  'heartbeat',
  'stored',
  'fetch-failed',
  'download',
  'connect',
  'handshake',
  'handshake-reply',
  'get',
  'queued',
  'refused',
  'not-found',
] as const satisfies readonly Message['kind'][];

/** Submits `count` consecutive tasks from `first`, all alike. */
export interface Submit {
  readonly kind: 'submit';
  readonly first: TaskId;
  readonly count: number;
  readonly spec: TaskSpec;
}

interface Cancel {
  readonly kind: 'cancel';
  readonly task: TaskId;
}

export type FromClient = Submit | Cancel;

export function inputsOf(dispatch: Dispatch): readonly FileSpec[] {
  return dispatch.rank === 0 ? dispatch.spec.inputs : [];
}

export function outputsOf(dispatch: Dispatch): readonly FileSpec[] {
  return dispatch.rank === 0 ? dispatch.spec.outputs : [];
}
