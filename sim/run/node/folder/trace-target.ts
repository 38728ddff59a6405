import { closeSync, lstatSync, openSync, statSync, writeSync } from 'node:fs';
import { InputError } from '../../../input/input-error.js';
import { OutputFile } from '../../../input/node/output-file.js';
import { errorCode } from '../../../input/node/system-error.js';
import { printable } from '../../../input/quote.js';

const STANDARD_OUTPUT_DESCRIPTOR = 1;
const FULL_PIPE_WAIT_MS = 1;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Where a streamed trace goes. As in `OutputFile`, the first error is kept for `check`. */
export type TraceTarget = Pick<OutputFile, 'hasFailed' | 'write' | 'check' | 'finish' | 'close'>;

/** Writes to a reader at the reader's pace. */
class PacedOutput implements TraceTarget {
  private error: unknown;

  constructor(private readonly descriptor: number) {}

  get hasFailed(): boolean {
    return this.error !== undefined;
  }

  write(bytes: Uint8Array): void {
    for (let written = 0; written < bytes.length && !this.hasFailed; ) {
      try {
        written += writeSync(this.descriptor, bytes, written);
      } catch (error) {
        if (errorCode(error) === 'EAGAIN') {
          Atomics.wait(sleeper, 0, 0, FULL_PIPE_WAIT_MS);
        } else {
          this.error = error;
        }
      }
    }
  }

  /** A reader that has left, as `head` does, has all that it wants. */
  check(): void {
    if (this.hasFailed && !['EPIPE', 'ECONNRESET'].includes(String(errorCode(this.error)))) {
      throw this.error;
    }
  }

  finish(): void {
    this.check();
  }

  close(): void {
    if (this.descriptor !== STANDARD_OUTPUT_DESCRIPTOR) {
      closeSync(this.descriptor);
    }
  }
}

function openStandardOutput(): TraceTarget {
  // Node makes a pipe non-blocking. Asking a full one again and again works too, but is much slower.
  (process.stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
  return new PacedOutput(STANDARD_OUTPUT_DESCRIPTOR);
}

/** With no `path`, it is standard output. Opening a named pipe waits for its reader. */
export function openTraceTarget(path: string | undefined): TraceTarget {
  if (path === undefined) {
    return openStandardOutput();
  }
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) {
    return new OutputFile(path);
  }
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory() || (status?.isFile() && status.size > 0)) {
    const hint = 'Give --trace a new file or a pipe, or move this away.';
    throw new InputError('will not overwrite this with a trace', hint, { file: printable(path) });
  }
  return new PacedOutput(openSync(path, 'a'));
}
