import type { Aim, FaultKeys } from './aim.js';
import { timeText } from './times.js';

/** The moments in a task's life at which a cancel races with something else. */
export const TASK_EVENTS: readonly string[] = [
  'submit',
  'READY',
  'dispatch',
  'process-started',
  'result',
  'WAITING_RETRIEVAL',
];

const LONG_TASK_SAMPLE = 32;

/** A task that should have stopped shows only if it runs on for long, so long tasks get more than their share. */
export function someTask({ dice, space }: Aim): string {
  const { workload } = space.scenario;
  const sampleSize = dice.chance(0.25) ? LONG_TASK_SAMPLE : 1;
  const sample = dice.times(sampleSize, sampleSize, () => dice.int(0, workload.taskCount - 1));
  const longest = sample.reduce((best, task) => (workload.durationUs(task) > workload.durationUs(best) ? task : best));
  return workload.taskName(longest);
}

export function cancelOfOneTask(aim: Aim, events: readonly string[] = TASK_EVENTS): FaultKeys {
  const task = someTask(aim);
  return { task, ...aim.justAfter({ event: aim.dice.pick(events), task }) };
}

/** One task at a telling moment, or several at once, as when a user gives up. */
function cancel(aim: Aim): FaultKeys | FaultKeys[] {
  const { dice, space } = aim;
  if (space.features.has('batch') && dice.chance(0.7)) {
    return { task: space.scenario.workload.taskName(dice.pick(space.computations)), ...aim.batchTiming() };
  }
  if (dice.chance(0.6)) {
    return cancelOfOneTask(aim);
  }
  const { timing } = aim.shot();
  return dice.times(1, dice.pick([1, 8]), () => ({ task: someTask(aim), ...timing }));
}

function resubmit(aim: Aim): FaultKeys {
  const gap = timeText(aim.times.momentUs());
  return { ...aim.dice.maybe(0.5, { task: someTask(aim) }), ...aim.shot().timing, gap };
}

function shutdown(aim: Aim): FaultKeys {
  return aim.dice.chance(0.5) ? aim.batchTiming() : aim.atSomeTime();
}

export const CLIENT_FAULTS = { cancel, shutdown, resubmit } as const;
