import { randomStream } from '../../../engine/random.js';
import { Dice } from '../dice.js';
import type { SearchSpace } from '../search-space.js';
import { writeTime } from '../shrink/amounts.js';
import type { Shape } from '../trial.js';
import { isVisitor } from '../vary/turnover.js';
import type { FaultKeys } from './aim.js';
import { Aim } from './aim.js';
import { cancelOfOneTask, TASK_EVENTS } from './client-faults.js';
import type { DrawnKind } from './draw-schedule.js';
import { MESSAGE_FAULTS } from './message-faults.js';
import { timeText } from './times.js';

const RECURRING_KINDS: readonly DrawnKind[] = ['crash', 'pause', 'drain', 'cut', 'reset', 'fail-tasks', 'disk-full'];
/** Each cancel is a fault of its own. */
const MOST_CANCELS = 120;

/** A leak must outgrow what a scheduler may hold anyway, so each kind comes about this often. */
const OCCURRENCES: readonly number[] = [60, 150];

function recurring(aim: Aim, kind: DrawnKind, stretch: number): FaultKeys[] {
  const { dice, space, times } = aim;
  const { firstSubmitUs, lengthUs, meanProcessUs } = space.baseline;
  const occurrences = stretch * dice.pick(OCCURRENCES);
  const [at, until] = [timeText(0, firstSubmitUs), timeText(lengthUs, firstSubmitUs)];
  if (kind === 'cancel') {
    const count = Math.min(stretch * MOST_CANCELS, Math.ceil(space.scenario.workload.taskCount / 8));
    const events = dice.some(0.3, TASK_EVENTS);
    return dice.times(count, count, () => ({ kind, ...cancelOfOneTask(aim, events) }));
  }
  if (Object.hasOwn(MESSAGE_FAULTS, kind)) {
    const types = aim.messageTypes.filter((type) => type !== 'heartbeat');
    const lateness = kind === 'drop' ? {} : { by: timeText(times.aroundUs(meanProcessUs)) };
    return [{ kind, type: dice.some(0.5, types), share: 0.1, count: occurrences, ...lateness }];
  }
  // Most tasks must still get through between two faults.
  const upUs = Math.max(4 * meanProcessUs, (lengthUs * space.workers.length) / occurrences);
  const downUs = dice.pick([meanProcessUs, upUs / 4, 1.5 * space.scenario.scheduler.heartbeat.timeoutUs]);
  const target = kind === 'cut' || kind === 'reset' ? { link: space.workers } : { worker: 'all' };
  const length = kind === 'reset' ? {} : { for: timeText(times.aroundUs(downUs)) };
  return [{ kind, ...target, at, until, mtbf: timeText(upUs), ...length }];
}

/** Each visitor joins in its turn, and is gone for good before the next but one comes. */
function visits({ dice, space }: Aim): FaultKeys[] {
  const { firstSubmitUs, lengthUs } = space.baseline;
  const visitors = space.workers.filter(isVisitor);
  const turnUs = lengthUs / visitors.length;
  const isSilent = dice.chance(0.5);
  return visitors.flatMap((worker, turn) => [
    { kind: 'join', worker, at: writeTime(Math.ceil(firstSubmitUs + turn * turnUs)) },
    { kind: 'crash', worker, silent: isSilent, at: writeTime(Math.ceil(firstSubmitUs + (turn + 1.5) * turnUs)) },
  ]);
}

/** A few kinds of fault that go on all through a long run, `stretch` times as long as usual. */
export function drawLongFaults(
  space: SearchSpace,
  kinds: readonly DrawnKind[],
  seed: number,
  { turnover }: Shape,
  stretch: number = 1,
): FaultKeys[] {
  const possible = kinds.filter((kind) => RECURRING_KINDS.includes(kind) || Object.hasOwn(MESSAGE_FAULTS, kind));
  const aim = new Aim(new Dice(randomStream(seed, 'explore')), space);
  if (turnover === true) {
    return visits(aim);
  }
  // Cancels end tasks in every state, and so leave the most to clear up. They come last, as they take the most draws.
  const cancels = kinds.includes('cancel') && aim.dice.chance(0.5) ? (['cancel'] as const) : [];
  // One kind alone leaves the clearest trend, and many have more chances to leave one.
  const count = possible.length === 0 ? 0 : aim.dice.pick([1, 2, 4, 6]) - cancels.length;
  const drawn = aim.dice.times(count, count, () => aim.dice.pick(possible));
  return [...new Set([...drawn, ...cancels])].flatMap((kind) => recurring(aim, kind, stretch));
}
