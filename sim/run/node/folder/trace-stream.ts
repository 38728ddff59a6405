import { explainSystemError } from '../../../input/node/system-error.js';
import { printable } from '../../../input/quote.js';
import type { ByteSink } from '../../../trace/jsonl/byte-writer.js';
import { startTraceLines } from '../../../trace/jsonl/trace-lines.js';
import type { RunResult } from '../../../verdict/result.js';
import type { ObservedRun } from '../../observed-run.js';
import { openTraceTarget } from './trace-target.js';

/** After each wait for a reader, the run starts with cold processor caches. So it waits seldom, and for long. */
const BURST_BYTES = 1 << 22;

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
  run: ObservedRun & { readonly pluginCalls?: unknown },
  drive: (afterTurn: () => void) => Promise<RunResult>,
): Promise<RunResult> {
  const output = explained(path, () => openTraceTarget(path));
  // A user's code is timed, and waiting for the reader within its turn would count as its hang.
  const isTimed = run.pluginCalls !== undefined;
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
    explained(path, () => output.finish());
    return result;
  } finally {
    output.close();
  }
}
