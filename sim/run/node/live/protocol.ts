import type { FileId, HostId, TransferId } from '../../../../src/protocol/ids.js';
import type { AbortStream, SendStream, TimerOutput } from '../../../../src/protocol/machine.js';
import type { PeerMessage } from '../../../../src/protocol/messages.js';
import type { TransferFailure } from '../../../../src/protocol/reasons.js';
import type { ProcessExited, WorkerInput, WorkerOutput } from '../../../../src/protocol/worker-io.js';
import type { WorkerSetup } from '../../../../src/worker/state.js';
import type { ProgramError } from '../../../scenario/part-error.js';
import type { Address, Cargo } from './net/gate.js';

/** What a worker's process reads from its standard input, where nobody else can see it. */
export interface Briefing {
  readonly secret: Uint8Array;
  readonly manager: Address;
  readonly folder: string;
  readonly setup: WorkerSetup;
  /** The monotonic time at which the run began, if it has. */
  readonly epochUs: number | undefined;
  /** The saved scenario, if it has parts that run on workers. */
  readonly parts: { readonly scenario: unknown; readonly timeoutMs: number | undefined } | undefined;
  /** Whether a message to a peer waits for a `relay` order, so that faults can be injected. */
  readonly asksToRelay: boolean;
}

export interface NamedFile {
  readonly id: FileId;
  readonly name: string;
  readonly bytes: number;
}

/** What a task really does. It travels beside the dispatch, and the agent never sees it. */
export interface Program {
  readonly taskName: string;
  readonly command: string | undefined;
  readonly sleepUs: number;
  readonly inputs: readonly NamedFile[];
  readonly outputs: readonly NamedFile[];
  /** Whether it is to exit with an error. */
  readonly fails: boolean;
  /** When a fault kills it, or Infinity. */
  readonly killAfterUs: number;
}

/** From the manager's process to a worker's. */
export type Order =
  | { readonly kind: 'begin'; readonly epochUs: number }
  | { readonly kind: 'input'; readonly input: WorkerInput; readonly program: Program | undefined }
  /** Its exit is refused, since a task that spans workers holds it. */
  | { readonly kind: 'stay' }
  | { readonly kind: 'peer'; readonly address: Address }
  | { readonly kind: 'relay'; readonly message: PeerMessage };

export interface StreamOpened {
  readonly kind: 'stream-opened';
  readonly side: 'sender' | 'receiver';
  readonly from: HostId;
  readonly to: HostId;
  readonly cargo: Cargo;
}

export interface StreamClosed {
  readonly kind: 'stream-closed';
  readonly transfer: TransferId;
  readonly failure: TransferFailure | undefined;
  /** How many arrived. */
  readonly bytes: number;
  /** The file that the reporter now holds. */
  readonly stored?: FileId;
}

export type StreamNews = StreamOpened | StreamClosed;

/** What a worker's process has done: its agent's messages, and the truth that the trace needs. */
export type News =
  | Exclude<WorkerOutput, TimerOutput | SendStream | AbortStream>
  | ProcessExited
  | StreamNews
  /** Its agent is built, and has said hello. */
  | { readonly kind: 'ready' }
  | { readonly kind: 'status'; readonly ordersTaken: number; readonly timers: number }
  | { readonly kind: 'threw'; readonly text: string; readonly error: ProgramError }
  /** The process cannot go on, for a reason that is not its agent's. */
  | { readonly kind: 'broke'; readonly text: string; readonly isBadInput: boolean };

export interface Report {
  readonly atUs: number;
  readonly news: News;
}
