import { randomStream } from '../../../engine/random.js';
import { Dice } from '../dice.js';
import type { SearchSpace } from '../search-space.js';
import type { FaultKeys } from './aim.js';
import { Aim } from './aim.js';
import { cancelOfOneTask } from './client-faults.js';
import type { DrawnKind } from './draw-schedule.js';
import { MESSAGE_FAULTS } from './message-faults.js';
import { timeText } from './times.js';

const RECURRING_KINDS: readonly DrawnKind[] = ['crash', 'pause', 'drain', 'cut', 'reset', 'fail-tasks', 'disk-full'];
/** Each cancel is a fault of its own. */
const MOST_CANCELS = 120;

/** A leak must outgrow what a scheduler may hold anyway, so each kind comes about this often. */
const OCCURRENCES: readonly number[] = [60, 150];

function recurring(aim: Aim, kind: DrawnKind): FaultKeys[] {
  const { dice, space, times } = aim;
  const { firstSubmitUs, lengthUs, meanProcessUs } = space.baseline;
  const [at, until] = [timeText(0, firstSubmitUs), timeText(lengthUs, firstSubmitUs)];
  if (kind === 'cancel') {
    const count = Math.min(MOST_CANCELS, Math.ceil(space.scenario.workload.taskCount / 8));
    return dice.times(count, count, () => ({ kind, ...cancelOfOneTask(aim) }));
  }
  if (Object.hasOwn(MESSAGE_FAULTS, kind)) {
    const types = aim.messageTypes.filter((type) => type !== 'heartbeat');
    const lateness = kind === 'drop' ? {} : { by: timeText(times.aroundUs(meanProcessUs)) };
    return [{ kind, type: dice.some(0.5, types), share: 0.1, count: dice.pick(OCCURRENCES), ...lateness }];
  }
  // Most tasks must still get through between two faults.
  const upUs = Math.max(4 * meanProcessUs, (lengthUs * space.workers.length) / dice.pick(OCCURRENCES));
  const downUs = dice.pick([meanProcessUs, upUs / 4, 1.5 * space.scenario.scheduler.heartbeat.timeoutUs]);
  const target = kind === 'cut' || kind === 'reset' ? { link: space.workers } : { worker: 'all' };
  const length = kind === 'reset' ? {} : { for: timeText(times.aroundUs(downUs)) };
  return [{ kind, ...target, at, until, mtbf: timeText(upUs), ...length }];
}

/** One to three kinds of fault that go on all through a long run. */
export function drawRecurringFaults(space: SearchSpace, kinds: readonly DrawnKind[], seed: number): FaultKeys[] {
  const possible = kinds.filter(
    (kind) => kind === 'cancel' || RECURRING_KINDS.includes(kind) || Object.hasOwn(MESSAGE_FAULTS, kind),
  );
  const aim = new Aim(new Dice(randomStream(seed, 'explore')), space);
  const chosen = possible.length === 0 ? [] : aim.dice.times(1, 3, () => aim.dice.pick(possible));
  return [...new Set(chosen)].flatMap((kind) => recurring(aim, kind));
}
