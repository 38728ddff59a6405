import { BATCH_DROPPABLES } from '../../../trace/record.js';
import type { Aim, FaultKeys } from './aim.js';
import { timeText } from './times.js';

/** Heartbeats are real while a fault can match them, and in a run of months they would be most of the work. */
const MOST_HEARTBEATS = 30;

function window(aim: Aim): FaultKeys {
  const longestUs = MOST_HEARTBEATS * aim.space.scenario.scheduler.heartbeat.intervalUs;
  return { ...aim.shot().timing, for: timeText(Math.min(longestUs, aim.times.spanUs())) };
}

/** A few messages of one type, or a share of them for a while. Either way it ends. */
function someMessages(aim: Aim): FaultKeys {
  const { dice } = aim;
  const type = dice.pick(aim.messageTypes);
  if (type !== 'heartbeat' && dice.chance(0.6)) {
    return { type, nth: aim.nth(type), ...dice.maybe(0.3, { count: dice.int(2, 6) }) };
  }
  return {
    ...dice.maybe(0.5, { type }),
    ...dice.maybe(0.6, { worker: aim.worker() }),
    ...dice.maybe(0.5, { share: dice.pick([0.1, 0.5]) }),
    ...window(aim),
  };
}

function drop(aim: Aim): FaultKeys {
  const { dice, space } = aim;
  if (space.features.has('batch') && dice.chance(0.4)) {
    const type = dice.pick(BATCH_DROPPABLES);
    return { type, nth: aim.nth(type), ...dice.maybe(0.3, { count: dice.int(2, 6) }) };
  }
  return someMessages(aim);
}

function late(aim: Aim): FaultKeys {
  const byUs = aim.dice.chance(0.3) ? aim.times.momentUs() + 1 : aim.times.spanUs();
  return { ...someMessages(aim), by: timeText(byUs) };
}

export const MESSAGE_FAULTS = { drop, delay: late, reorder: late, repeat: late } as const;
