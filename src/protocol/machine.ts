import type { FileId, HostId, TimerId, TransferId } from './ids.js';
import type { TransferFailure } from './reasons.js';

/** How many of something a machine holds. */
export interface HeldSize {
  readonly label: string;
  readonly size: number;
  /** The size that it never exceeds, if it is bounded on purpose. */
  readonly cap?: number;
}

/** Tells a step its time, and takes its outputs. */
export interface Sink<Output> {
  readonly nowUs: number;
  emit(output: Output): void;
}

/** Takes one input and the time, and says what to do. It has no clock and does no I/O. */
export interface Machine<Input, Output> {
  step(input: Input, nowUs: number): readonly Output[];

  sizes?(): readonly HeldSize[];
  /** For one that stands in for something outside, such as a process, and must let go of it. */
  close?(): void;
}

/** A host's disk has a log, which survives a crash up to the last `disk-sync`. */
export type DiskOutput = { readonly kind: 'disk-append'; readonly entry: unknown } | { readonly kind: 'disk-sync' };

export interface TimerFired {
  readonly kind: 'timer';
  readonly timer: TimerId;
}

export type TimerOutput =
  | { readonly kind: 'set-timer'; readonly timer: TimerId; readonly atUs: number }
  | { readonly kind: 'cancel-timer'; readonly timer: TimerId };

/** The first byte of a file has reached this host. From here on the transport reports a stream that goes quiet. */
export interface StreamStarted {
  readonly kind: 'stream-started';
  readonly transfer: TransferId;
}

export interface StreamEnded {
  readonly kind: 'stream-ended';
  readonly transfer: TransferId;
  readonly file: FileId;
  readonly failure: TransferFailure | undefined;
}

export interface SendStream {
  readonly kind: 'send-stream';
  readonly transfer: TransferId;
  readonly file: FileId;
  readonly to: HostId;
}

export interface AbortStream {
  readonly kind: 'abort-stream';
  readonly transfer: TransferId;
}
