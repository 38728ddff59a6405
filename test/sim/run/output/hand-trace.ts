import { Trace } from '../../../../sim/trace/trace.js';
import { MANAGER } from '../../../../src/protocol/ids.js';

export const SECOND = 1_000_000;

export const NAMES = {
  task: (task) => `t${task}`,
  host: (host) => (host === MANAGER ? 'manager' : `w${host}`),
  file: (file) => `f${file}`,
  label: (label) => `label${label}`,
};

/** An observed run whose records a test writes by hand. */
export function handRun(sizes = {}) {
  const run = { names: NAMES, nowUs: 0, taskCount: 0, endedTasks: 0, workerCount: 1, ...sizes };
  run.trace = new Trace(run);
  run.at = (seconds, kind, fields) => {
    run.nowUs = Math.round(seconds * SECOND);
    run.trace.add(kind, fields);
  };
  return run;
}
