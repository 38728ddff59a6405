import { NONE } from '../../../../src/protocol/ids.js';
import { randomStream } from '../../../engine/random.js';
import { Dice } from '../dice.js';
import type { FaultKeys } from '../schedule/aim.js';
import { Aim } from '../schedule/aim.js';
import type { DrawnKind } from '../schedule/draw-schedule.js';
import { drawFaults } from '../schedule/draw-schedule.js';
import { isForGood } from '../schedule/host-faults.js';
import { timeAfterTime } from '../schedule/hounding.js';
import { MESSAGE_FAULTS } from '../schedule/message-faults.js';
import { timeText } from '../schedule/times.js';
import type { SearchSpace } from '../search-space.js';
import { writeTime } from '../shrink/amounts.js';
import { without } from '../shrink/draft.js';
import type { Mutation } from '../trial.js';
import type { Moment } from './coverage.js';
import { MOMENT_EVENTS } from './coverage.js';

/** The order in which faults are aimed at one state. Those with more variety, or more effect on a scheduler, recur. */
const TURNS: readonly DrawnKind[] = [
  ...([
    'cancel',
    'crash',
    'drop',
    'reorder',
    'pause',
    'repeat',
    'crash',
    'cut',
    'drain',
    'reset',
    'fail-tasks',
  ] as const),
  ...([
    'disk-full',
    'crash',
    'delay',
    'drop',
    'partition',
    'slow',
    'shutdown',
    'resubmit',
    'latency',
    'bandwidth',
  ] as const),
];
const TYPES_WITH_TASK: readonly string[] = ['dispatch', 'kill', 'result'];
const UPSETS: readonly DrawnKind[] = ['cancel', 'crash', 'cut', 'reset', 'pause'];
const MOST_FAULTS = 40;
/** The first fault at a state is a cancel, which comes only once. */
const LEAST_TURN_TO_RECUR = 1;
const RECURRING_SHARE = 0.2;

/** Draws faults that begin at one moment of a run, on the worker of that moment. */
class FocusedAim extends Aim {
  constructor(
    dice: Dice,
    space: SearchSpace,
    readonly moment: Moment,
  ) {
    super(dice, space);
  }

  override worker(): string {
    const worker = this.space.scenario.cluster.workers[this.moment.worker];
    return worker === undefined || worker.isManager ? super.worker() : worker.name;
  }

  override shot(): { timing: FaultKeys; worker: string } {
    return { timing: this.timing(), worker: this.worker() };
  }

  override batchTiming(): FaultKeys {
    return this.timing();
  }

  /** Picks out the event of the moment, among those of its name. */
  occurrence(): FaultKeys {
    const { owner, nth } = this.moment;
    return owner === NONE ? { nth } : { task: this.space.scenario.workload.taskName(owner), nth };
  }

  timing(afterUs: number = this.dice.chance(0.5) ? 0 : this.times.momentUs()): FaultKeys {
    const event = MOMENT_EVENTS[this.moment.event];
    // A fault comes first at its instant, and to wait for a heartbeat is to make them all real.
    if (event === undefined || event === 'heartbeat') {
      return { at: writeTime(this.moment.atUs + 1 + afterUs) };
    }
    return { on: { event, ...this.occurrence() }, ...(afterUs > 0 && { after: timeText(afterUs) }) };
  }
}

/** The message of the moment itself, or the next few of its task or its worker. */
function onMessages(aim: FocusedAim, kind: DrawnKind): FaultKeys {
  const { dice, moment, times, space } = aim;
  const types = aim.messageTypes.filter((type) => type !== 'heartbeat');
  const event = MOMENT_EVENTS[moment.event] ?? '';
  const lateness = kind === 'drop' ? {} : { by: timeText(dice.chance(0.3) ? times.momentUs() + 1 : times.spanUs()) };
  if (types.includes(event) && dice.chance(0.8)) {
    return { type: event, ...aim.occurrence(), ...lateness };
  }
  if (aim.messageTypes.includes('heartbeat') && dice.chance(0.25)) {
    return { type: 'heartbeat', worker: aim.worker(), nth: 1, count: dice.int(1, 8), ...aim.timing(0), ...lateness };
  }
  const whose =
    moment.task !== NONE && space.baseline.hosted === undefined && dice.chance(0.5)
      ? {
          type: types.filter((type) => TYPES_WITH_TASK.includes(type)),
          task: space.scenario.workload.taskName(moment.task),
        }
      : { type: types, worker: aim.worker() };
  return { ...whose, nth: 1, ...dice.maybe(0.3, { count: dice.int(2, 6) }), ...aim.timing(0), ...lateness };
}

function aimedFaults(
  aim: FocusedAim,
  kind: DrawnKind,
  kinds: readonly DrawnKind[],
  others: readonly FaultKeys[],
): FaultKeys[] {
  const { dice, space, moment } = aim;
  if (kind === 'cancel') {
    return [
      { kind, task: space.scenario.workload.taskName(moment.task), ...aim.timing(dice.chance(0.7) ? 0 : undefined) },
    ];
  }
  if (Object.hasOwn(MESSAGE_FAULTS, kind)) {
    const late = { kind, ...onMessages(aim, kind) };
    // A message that is held back is most out of place if its task or its worker is gone by the time that it arrives.
    const meanwhile = kinds.filter((each) => UPSETS.includes(each) && (each !== 'cancel' || moment.task !== NONE));
    const isUpset = kind !== 'drop' && meanwhile.length > 0 && dice.chance(0.5);
    return [late, ...(isUpset ? aimedFaults(aim, dice.pick(meanwhile), kinds, others) : [])];
  }
  return drawFaults(aim, kind).map((fault) => {
    const mayLast =
      kind === 'crash' && space.workers.length > 1 && fault.worker === aim.worker() && !others.some(isForGood);
    return mayLast && dice.chance(0.25) ? without(fault, 'for') : fault;
  });
}

/** The faults that led up to a time. One that draws at random keeps its place in the list, on which its draws depend. */
function faultsUpTo({ parent, effectsUs }: Mutation, timeUs: number): FaultKeys[] {
  const isEarly = (position: number): boolean => (effectsUs[position] as number) <= timeUs;
  const lastRandom = parent.faults.findLastIndex(
    (fault, position) => isEarly(position) && ('share' in fault || 'jitter' in fault),
  );
  return parent.faults.filter((_, position) => position <= lastRandom || isEarly(position));
}

/** The parent's run as far as a rare state, and then a fault on the task or the worker that is in it. */
export function mutate(space: SearchSpace, kinds: readonly DrawnKind[], mutation: Mutation, seed: number): FaultKeys[] {
  const dice = new Dice(randomStream(seed, 'explore mutation'));
  const lastUs = Math.max(...mutation.aims.map(({ moment }) => moment.atUs));
  const faults = faultsUpTo(mutation, dice.chance(0.8) ? lastUs : Number.MAX_VALUE).slice(0, MOST_FAULTS);
  for (const { moment, turn } of mutation.aims) {
    const possible = TURNS.filter((kind) => kinds.includes(kind) && (kind !== 'cancel' || moment.task !== NONE));
    const kind = possible[turn % possible.length];
    const aimed = kind === undefined ? [] : aimedFaults(new FocusedAim(dice, space, moment), kind, kinds, faults);
    const recurs = space.scenario.system === undefined && turn >= LEAST_TURN_TO_RECUR && dice.chance(RECURRING_SHARE);
    faults.push(...(recurs ? aimed.flatMap((fault) => timeAfterTime(fault, dice)) : aimed));
  }
  return faults;
}
