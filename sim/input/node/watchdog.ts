import { createContext, Script } from 'node:vm';
import { errorCode } from './system-error.js';

export const TIMED_OUT: unique symbol = Symbol('timed out');

let caller: { readonly script: Script; readonly context: { action?: () => unknown } } | undefined;

function refuseExit(status?: unknown): never {
  throw new Error(`it called process.exit(${status === undefined ? '' : String(status)})`);
}

/**
 * Calls code that includes a user's, and cuts it off if it takes too long; no `finally` within it runs then.
 * Meanwhile that code cannot end the process, and what it writes to standard output goes to standard error.
 */
export function callWatched<Result>(timeoutMs: number, action: () => Result): Result | typeof TIMED_OUT {
  caller ??= { script: new Script('action()', { filename: 'node:watchdog' }), context: createContext({}) };
  const { exit, stdout, stderr } = process;
  const { write } = stdout;
  caller.context.action = action;
  process.exit = refuseExit;
  stdout.write = stderr.write.bind(stderr);
  try {
    return caller.script.runInContext(caller.context, { timeout: timeoutMs, displayErrors: false });
  } catch (thrown) {
    if (errorCode(thrown) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      return TIMED_OUT;
    }
    throw thrown;
  } finally {
    process.exit = exit;
    stdout.write = write;
    caller.context.action = undefined;
  }
}
