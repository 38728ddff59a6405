import type { Dice } from '../dice.js';
import { withEdited } from '../vary/source-keys.js';
import type { Aim, FaultKeys } from './aim.js';
import { EVENTS_WITH_WORKER } from './aim.js';
import { someTask } from './client-faults.js';
import type { DrawnKind } from './draw-schedule.js';
import { isForGood } from './host-faults.js';
import { timeText } from './times.js';

const TIMES: readonly number[] = [2, 3, 4, 5, 8];
const HOUNDED_SHARE = 0.3;
const STEPS_OF_A_TASK: readonly string[] = ['dispatch', 'process-started', 'process-ended'];
const STEPS_OF_A_TRANSFER: readonly string[] = ['fetch', 'upload', 'transfer-started'];

/** The same fault again at the next few occurrences of its event, on whichever worker those have. */
export function timeAfterTime(fault: FaultKeys, dice: Dice): FaultKeys[] {
  const count = dice.pick(TIMES);
  const on = fault.on as { readonly event: string; readonly nth: number } | undefined;
  if (fault.type !== undefined && fault.nth !== undefined) {
    return [{ ...fault, count }];
  }
  const isOnOneWorker = (fault.worker ?? fault.link ?? 'manager') !== 'manager';
  if (on === undefined || !EVENTS_WITH_WORKER.has(on.event) || !isOnOneWorker || isForGood(fault)) {
    return [fault];
  }
  const following = withEdited(fault, ['worker', 'link'], () => 'trigger');
  return Array.from({ length: count }, (_, time) => ({ ...following, on: { ...on, nth: on.nth + time } }));
}

/** Limits, backoffs and fallbacks show only when the same thing goes wrong again and again, which chance seldom does. */
export function hounding(aim: Aim, kinds: readonly DrawnKind[]): FaultKeys[] {
  const { dice, space, times } = aim;
  if (space.scenario.workload.taskCount === 0 || !dice.chance(HOUNDED_SHARE)) {
    return [];
  }
  const transferSteps = STEPS_OF_A_TRANSFER.filter((event) => event in space.baseline.events);
  const isOnTransfers = transferSteps.length > 0 && dice.chance(0.4);
  const event = dice.pick(isOnTransfers ? transferSteps : STEPS_OF_A_TASK);
  const which = isOnTransfers ? { nth: aim.nth(event) } : { task: someTask(aim), nth: 1 };
  const timing = aim.justAfter({ event, ...which });
  const lasting = { for: timeText(times.aroundUs(dice.pick([space.baseline.meanProcessUs, times.spanUs()]))) };
  const type = event === 'process-ended' ? 'result' : event;
  const others = aim.allWorkersButOne();
  const choices: FaultKeys[] = [
    { kind: 'crash', worker: 'trigger', ...timing, ...lasting, ...dice.maybe(0.3, { silent: true }) },
    { kind: 'reset', link: 'trigger', ...timing },
    { kind: dice.pick(['pause', 'drain', 'disk-full']), worker: 'trigger', ...timing, ...lasting },
    { kind: 'cut', link: 'trigger', ...timing, ...lasting },
    ...(others.length > 0
      ? ['fail-tasks', 'disk-full'].map((kind) => ({ kind, worker: others, ...times.wholePeriod() }))
      : []),
    ...(aim.messageTypes.includes(type) ? [1, 2].map(() => ({ kind: 'drop', type, ...which })) : []),
  ];
  const allowed = choices.filter(({ kind }) => kinds.includes(kind as DrawnKind));
  return allowed.length === 0 ? [] : timeAfterTime(dice.pick(allowed), dice);
}
