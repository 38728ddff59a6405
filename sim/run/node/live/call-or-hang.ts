import { callWatched, TIMED_OUT } from '../../../input/node/watchdog.js';
import type { PluginCalls } from '../../../plugins/plugin-calls.js';
import { hangFault } from '../run-to-end.js';

/** Calls a machine. If the scenario has parts from files, one that hangs is cut off and counts as having thrown. */
export function callOrHang<Result>(calls: PluginCalls | undefined, action: () => Result): Result {
  if (calls === undefined) {
    return action();
  }
  const result = callWatched(calls.timeoutMs, action);
  if (result === TIMED_OUT) {
    throw hangFault(calls);
  }
  return result;
}
