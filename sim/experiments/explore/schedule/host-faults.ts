import type { ManagerFaultKind } from '../../../scenario/part.js';
import { survivesManagerFault } from '../../../scenario/part.js';
import type { Aim, FaultKeys } from './aim.js';
import { timeText } from './times.js';

const THROTTLED_BANDWIDTHS: readonly string[] = ['1MB/s', '10MB/s', '100MB/s'];

const MANAGER_SHARE = 0.3;

/** Mostly one worker, and now and then a rack, all but one, or the whole cluster. */
function onWorkers(aim: Aim): FaultKeys {
  const { dice, space } = aim;
  const { worker, timing } = aim.shot();
  if (dice.chance(0.8)) {
    return { worker, ...timing, ...aim.lasting() };
  }
  const others = aim.allWorkersButOne();
  const many = dice.pick([
    { worker: 'all' },
    ...(others.length > 0 ? [{ worker: others }] : []),
    ...(space.racks.length > 0 ? [{ rack: dice.pick(space.racks) }] : []),
  ]);
  return { ...many, ...timing, ...aim.lasting() };
}

/** The manager's host takes a share of these faults, if its program declares that it survives them. */
function onAnyHost(aim: Aim, kind: ManagerFaultKind): FaultKeys {
  const { scenario, baseline, managers } = aim.space;
  const survives = baseline.hosted?.faults.includes(`${kind}-manager`) ?? survivesManagerFault(scenario, kind);
  const isOnManager = survives && aim.dice.chance(MANAGER_SHARE);
  const manager = (): string => (managers.length === 1 ? 'manager' : aim.dice.pick(managers));
  return isOnManager ? { worker: manager(), ...aim.shot().timing, ...aim.lasting() } : onWorkers(aim);
}

function onRoute(aim: Aim): FaultKeys {
  const { dice, space } = aim;
  const { worker: link, timing } = aim.shot();
  const near = aim.worker();
  const far = aim.peerOf(near);
  const route = dice.pick([
    { link },
    { link, direction: dice.pick(['in', 'out']) },
    { between: [near, far] },
    dice.chance(0.5) ? { from: near, to: far } : { from: far, to: near },
    { link: dice.pick([...space.managers, ...space.racks]) },
  ]);
  return { ...route, ...timing, ...aim.lasting() };
}

function partition(aim: Aim): FaultKeys {
  const hosts = [...new Set(aim.dice.times(1, 3, () => aim.worker()))];
  return { hosts, ...aim.shot().timing, ...aim.lasting() };
}

function bandwidth(aim: Aim): FaultKeys {
  const { worker, timing } = aim.shot();
  return { link: worker, bandwidth: aim.dice.pick(THROTTLED_BANDWIDTHS), ...timing, ...aim.lasting() };
}

function reset(aim: Aim): FaultKeys {
  const { worker, timing } = aim.shot();
  const near = aim.worker();
  const route = aim.dice.chance(0.5) ? { link: worker } : { between: [near, aim.peerOf(near)] };
  return { ...route, ...timing };
}

function failTasks(aim: Aim): FaultKeys {
  const failAfter = timeText(aim.times.aroundUs(aim.space.baseline.meanProcessUs / 2));
  // Only what never heals shows whether a scheduler gives up when it should.
  if (aim.space.scenario.system === undefined && aim.dice.chance(0.15)) {
    return { worker: 'all', ...aim.shot().timing };
  }
  return { ...onWorkers(aim), ...aim.dice.maybe(0.3, { share: 0.5 }), ...aim.dice.maybe(0.5, { failAfter }) };
}

/** For each kind that targets workers or links, draws the other keys of one fault. */
export const HOST_FAULTS = {
  crash: (aim: Aim): FaultKeys => ({ ...onAnyHost(aim, 'crash'), ...aim.dice.maybe(0.4, { silent: true }) }),
  pause: (aim: Aim): FaultKeys => onAnyHost(aim, 'pause'),
  slow: (aim: Aim): FaultKeys => ({ ...onWorkers(aim), factor: aim.dice.pick([2, 5, 20]) }),
  drain: onWorkers,
  'fail-tasks': failTasks,
  'disk-full': onWorkers,
  cut: onRoute,
  partition,
  latency: (aim: Aim): FaultKeys => ({ ...onRoute(aim), add: timeText(aim.times.spanUs() / 10 + 1) }),
  bandwidth,
  reset,
} as const;

/** Without a length, these take a worker away for good. */
export const LASTING_KINDS: readonly unknown[] = [
  'crash',
  'pause',
  'drain',
  'cut',
] satisfies (keyof typeof HOST_FAULTS)[];

export function isForGood({ kind, for: length }: FaultKeys): boolean {
  return length === undefined && (LASTING_KINDS.includes(kind) || kind === 'fail-tasks');
}
