import { randomStream } from '../../../engine/random.js';
import { InputError } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { quote } from '../../../input/quote.js';
import { toSeconds } from '../../../input/text/quantities.js';
import { Dice } from '../dice.js';
import type { SearchSpace } from '../search-space.js';
import { Aim, type FaultKeys } from './aim.js';
import { CLIENT_FAULTS } from './client-faults.js';
import { HOST_FAULTS, LASTING_KINDS } from './host-faults.js';
import { hounding } from './hounding.js';
import { MESSAGE_FAULTS } from './message-faults.js';
import { timeText } from './times.js';

const DRAWS = { ...HOST_FAULTS, ...MESSAGE_FAULTS, ...CLIENT_FAULTS } as const;

export type DrawnKind = keyof typeof DRAWS;
export const DRAWN_KINDS = Object.keys(DRAWS) as readonly DrawnKind[];

export function drawFaults(aim: Aim, kind: DrawnKind): FaultKeys[] {
  return [DRAWS[kind](aim)].flat().map((keys) => ({ kind, ...keys }));
}

/** Reads a list with commas, or `none`. Its order does not matter. */
export function parseKinds(text: string | undefined): DrawnKind[] {
  const names = text?.split(',').map((name) => name.trim()) ?? DRAWN_KINDS;
  const unknown = names.find((name) => !Object.hasOwn(DRAWS, name));
  if (unknown !== undefined && text !== 'none') {
    const problem = `the search draws no fault of the kind ${quote(unknown)}`;
    throw new InputError(problem, suggest(unknown, DRAWN_KINDS, 'kinds'), { file: '--faults' });
  }
  return DRAWN_KINDS.filter((kind) => names.includes(kind));
}

/** Those of the kinds that have a target here. */
export function kindsFor({ features, scenario, baseline }: SearchSpace, kinds: readonly DrawnKind[]): DrawnKind[] {
  const isPointless: Partial<Record<DrawnKind, boolean>> = {
    shutdown: !features.has('batch'),
    bandwidth: !features.has('files') && !features.has('returns'),
    resubmit: baseline.hosted === undefined,
    cancel: scenario.workload.taskCount === 0,
  };
  const { hosted } = baseline;
  const isSupported = (kind: DrawnKind): boolean =>
    hosted === undefined || (hosted.faults.includes(kind) && (hosted.types.length > 0 || !(kind in MESSAGE_FAULTS)));
  return kinds.filter((kind) => !isPointless[kind] && isSupported(kind));
}

/** Faults too mild to break anything. They change which of two things happens first. */
function perturbations(aim: Aim, kinds: readonly DrawnKind[]): FaultKeys[] {
  const { dice, space, times } = aim;
  const always = times.wholePeriod();
  const jitter = timeText(times.aroundUs(Math.max(space.latencyUs, 100) * dice.pick([1, 10])));
  const faults: FaultKeys[] = [];
  if (kinds.includes('latency') && dice.chance(0.2)) {
    faults.push({ kind: 'latency', link: 'manager', jitter, ...always });
  }
  if (kinds.includes('slow') && dice.chance(0.3)) {
    faults.push({ kind: 'slow', worker: aim.worker(), factor: dice.pick([1.01, 1.1, 1.5]), ...always });
  }
  return faults;
}

/** A network that is slow all along widens every race, or makes a sound transfer outlast a timeout. */
function slowNetwork({ dice, space, times }: Aim, kinds: readonly DrawnKind[]): FaultKeys[] {
  const { workload, scheduler } = space.scenario;
  const largestBytes = workload.files.reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const faults: FaultKeys[] = [];
  if (kinds.includes('bandwidth') && largestBytes > 0 && dice.chance(0.15)) {
    const seconds = toSeconds(times.aroundUs(2 * scheduler.requestTimeoutUs));
    const bandwidth = `${Math.ceil(Number((largestBytes / seconds).toPrecision(2)))}B/s`;
    faults.push({ kind: 'bandwidth', link: 'all', bandwidth, at: 0 });
  }
  if (kinds.includes('latency') && dice.chance(0.1)) {
    faults.push({ kind: 'latency', link: 'all', add: dice.pick(['20ms', '200ms']), at: 0 });
  }
  return faults;
}

/** The faults after which a manager has attempts to stop. */
const CAUSES_OF_KILLS: readonly unknown[] = ['cancel', 'pause', 'cut', 'partition', 'reset'] satisfies DrawnKind[];

/** A scheduler's answer to one fault is its least tested code, so sometimes that answer is lost or late as well. */
function followUpFaults(aim: Aim, kinds: readonly DrawnKind[], faults: readonly FaultKeys[]): FaultKeys[] {
  const { dice, times } = aim;
  const possible = kinds.filter((kind) => kind === 'drop' || kind === 'reorder');
  if (possible.length === 0 || dice.chance(0.6)) {
    return [];
  }
  const causes = faults.filter(({ kind }) => CAUSES_OF_KILLS.includes(kind) && dice.chance(0.5));
  return causes.map(({ task }) => {
    const kind = dice.pick(possible);
    const one = task === undefined ? { nth: aim.nth('kill') } : { task, nth: 1 };
    const which = dice.chance(0.3) ? times.wholePeriod() : one;
    return { kind, type: 'kill', ...which, ...(kind === 'drop' ? {} : { by: timeText(times.spanUs()) }) };
  });
}

/** Faults that always heal hide a scheduler that merely waits for them to. At least one worker is spared. */
function lastingDamage(aim: Aim, kinds: readonly DrawnKind[]): FaultKeys[] {
  const { dice, space } = aim;
  // A hosted system may take its longest timeout to notice a frozen worker, and sends real heartbeats all the while.
  const sparesPause = space.baseline.hosted?.timeouts !== undefined && dice.chance(0.7);
  const possible = kinds.filter((kind) => LASTING_KINDS.includes(kind) && !(sparesPause && kind === 'pause'));
  if (possible.length === 0 || space.workers.length === 1 || dice.chance(0.4)) {
    return [];
  }

  const victims = dice.chance(0.2) ? aim.allWorkersButOne() : dice.times(1, 2, () => aim.worker());
  return [...new Set(victims)].slice(0, space.workers.length - 1).map((worker) => {
    const kind = dice.pick(possible);
    const target = kind === 'cut' ? { link: worker } : { worker };
    const silence = kind === 'crash' ? dice.maybe(0.5, { silent: true }) : {};
    return { kind, ...target, ...silence, ...aim.shot().timing };
  });
}

/**
 * The faults of one seed. Most seeds switch most kinds off, since one kind often masks another. Every fault either
 * ends, slows the network, takes a worker away for good, or fails every task from then on.
 */
export function drawFaultSchedule(space: SearchSpace, kinds: readonly DrawnKind[], seed: number): FaultKeys[] {
  if (kinds.length === 0) {
    return [];
  }
  const dice = new Dice(randomStream(seed, 'explore'));
  const aim = new Aim(dice, space);
  const switchedOn = dice.some(dice.pick([0.1, 0.1, 0.2, 0.4]), kinds);
  const passing = switchedOn.flatMap((kind) =>
    dice.times(1, dice.pick([1, 2, 3, 8]), () => drawFaults(aim, kind)).flat(),
  );
  const faults = [...perturbations(aim, kinds), ...passing, ...lastingDamage(aim, kinds)];
  const all = [...faults, ...followUpFaults(aim, kinds, passing)];
  // A real system has timeouts and limits on retries of its own, and each of its events is dear.
  return space.scenario.system === undefined ? [...all, ...slowNetwork(aim, kinds), ...hounding(aim, kinds)] : all;
}
