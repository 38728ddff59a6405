import { toSeconds } from '../../sim/input/text/quantities.js';
import type { ObservedRun } from '../../sim/run/observed-run.js';
import { RecordKind } from '../../sim/trace/record.js';
import { TaskState } from '../../src/protocol/task-state.js';

/** A value that holds from this time, in seconds, until the next step. */
export interface Step {
  readonly time: number;
  readonly value: number;
}

/** The list fills as the run goes on. Recovery tasks do not count. */
export function watchDoneTasks(run: ObservedRun): Step[] {
  const steps: Step[] = [{ time: 0, value: 0 }];
  run.trace.on(RecordKind.Move, ({ timeUs, task, code }) => {
    if (code === TaskState.DONE && task < run.taskCount) {
      steps.push({ time: toSeconds(timeUs), value: steps.length });
    }
  });
  return steps;
}

/** The part between two times, with a step at each of them. */
export function stepsWithin(steps: readonly Step[], from: number, to: number): Step[] {
  const at = (time: number): Step => ({ time, value: steps.findLast((step) => step.time <= time)?.value ?? 0 });
  return [at(from), ...steps.filter(({ time }) => time > from && time < to), at(to)];
}

/** Keeps about `most` steps, evenly spaced, and both ends. */
export function thinned(steps: readonly Step[], most: number): Step[] {
  const stride = Math.ceil(steps.length / most);
  return steps.filter((_, index) => index % stride === 0 || index >= steps.length - 2);
}
