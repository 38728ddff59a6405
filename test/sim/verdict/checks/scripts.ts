import { listed, observe, workers } from '../../../support/runs.js';
import { withPart } from '../../../support/schedulers.js';

export const send = (task, worker, attempt, more = {}) => ({ kind: 'dispatch', task, worker, attempt, ...more });
export const move = (task, to, reason = undefined) => ({ kind: 'move', task, to, reason });
export const done = (task) => move(task, 'DONE');
export const kill = (task, worker, attempt) => ({ kind: 'kill', task, worker, attempt });
export const wake = (seconds) => ({ kind: 'set-timer', timer: `${seconds}s`, atUs: seconds * 1e6 });

/**
 * Runs a scheduler that answers each input by a script, whose keys are like `submit a`, `result 1` and `timer 5s`.
 * A success that the script leaves out gets its task done.
 */
export function play(tasks, script, { policy = undefined, ...document } = {}) {
  const keyOf = ({ kind, attempt, timer, task, tasks, file }) => `${kind} ${attempt ?? timer ?? task ?? tasks ?? file}`;
  const step = (input) => script[keyOf(input)] ?? (input.outcome === 'success' ? [done(input.task)] : []);
  const data = { cluster: workers(2), workload: listed(...tasks), ...document };
  return observe(
    withPart(data, () => ({ policy, step })),
    { keepRecords: false },
  ).result;
}

/** Each finding's rule or label, or else its kind. */
export const causes = ({ findings }) => findings.map(({ kind, details }) => details.rule ?? details.label ?? kind);
