import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { InputError } from '../../input/input-error.js';
import { printable } from '../../input/quote.js';
import type { ByteSink } from '../../output/byte-writer.js';
import { startTraceLines } from '../../output/trace-lines.js';
import type { ObservedRun } from '../../result/observed-run.js';
import type { RunResult } from '../../result/result.js';
import { errorCode, explainSystemError } from '../system-error.js';

const STANDARD_OUTPUT_DESCRIPTOR = 1;
const FULL_PIPE_WAIT_MS = 1;
/** After each wait for the reader, the run starts with cold processor caches. So it waits seldom, and for long. */
const BURST_BYTES = 1 << 22;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Opening a named pipe waits for its reader. */
function openTarget(path: string): number {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory() || (status?.isFile() && status.size > 0)) {
    const mend = 'Give --trace a new file or a pipe, or move this away.';
    throw new InputError('will not overwrite this with a trace', mend, { file: printable(path) });
  }
  return openSync(path, 'a');
}

function openStandardOutput(): number {
  // Node makes a pipe non-blocking. Asking a full one again and again works too, but is much slower.
  (process.stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
  return STANDARD_OUTPUT_DESCRIPTOR;
}

/** Writes to a reader at the reader's pace. As in `OutputFile`, the first error is kept for later. */
class PacedOutput {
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
}

function explained<Result>(path: string | undefined, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw explainSystemError(error, 'write the trace', printable(path ?? 'standard output'));
  }
}

/**
 * Streams the trace of a run that has not begun to a pipe, a new file or, with no `path`, standard output.
 * `drive` runs the run to its end, and calls `afterTurn` now and then.
 */
export async function streamTrace(
  path: string | undefined,
  run: ObservedRun & { readonly foreignCalls?: unknown },
  drive: (afterTurn: () => void) => Promise<RunResult>,
): Promise<RunResult> {
  const descriptor = path === undefined ? openStandardOutput() : explained(path, () => openTarget(path));
  const output = new PacedOutput(descriptor);
  // A user's code is timed, and waiting for the reader within its turn would count as its hang.
  const isTimed = run.foreignCalls !== undefined;
  const heldBack: Uint8Array[] = [];
  const sink: ByteSink = (bytes) => (isTimed ? heldBack.push(bytes.slice()) : output.write(bytes));
  const lines = startTraceLines(run.names, sink, BURST_BYTES);
  run.trace.onEvery((record) => output.hasFailed || lines.write(record));

  function afterTurn(): void {
    for (const bytes of heldBack.splice(0)) {
      output.write(bytes);
    }
    explained(path, () => output.check());
  }

  try {
    const result = await drive(afterTurn);
    lines.flush();
    afterTurn();
    return result;
  } finally {
    if (path !== undefined) {
      closeSync(descriptor);
    }
  }
}
