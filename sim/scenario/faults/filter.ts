import { type HostId, MANAGER } from '../../../src/protocol/ids.js';
import type { Message } from '../../../src/protocol/messages.js';
import type { Place } from '../../input/data-document.js';
import type { FilterKeys } from './common-keys.js';
import { type Directory, ENDS, HOSTS } from './directory.js';
import type { Filter } from './fault.js';

type End = 'manager' | 'worker' | 'either';

/** What a filter can find in a message or an event. */
export interface Traits {
  /** Its sender and its receiver, if it travels. */
  readonly ends?: readonly [End, End];
  readonly hasWorker: boolean;
  readonly hasTask: boolean;
}

const TO_WORKER: Traits = { ends: ['manager', 'worker'], hasWorker: true, hasTask: false };
const TO_MANAGER: Traits = { ends: ['worker', 'manager'], hasWorker: true, hasTask: false };
const BETWEEN_PEERS: Traits = { ends: ['worker', 'worker'], hasWorker: true, hasTask: false };

export const OF_A_TRANSFER: Traits = { ends: ['either', 'either'], hasWorker: true, hasTask: false };
export const OF_A_TASK: Traits = { hasWorker: false, hasTask: true };
export const OF_AN_ATTEMPT: Traits = { hasWorker: true, hasTask: true };

export const MESSAGE_TRAITS: Readonly<Record<Message['kind'], Traits>> = {
  dispatch: { ...TO_WORKER, hasTask: true },
  kill: { ...TO_WORKER, hasTask: true },
  fetch: TO_WORKER,
  evict: TO_WORKER,
  upload: TO_WORKER,
  ping: TO_WORKER,
  result: { ...TO_MANAGER, hasTask: true },
  heartbeat: TO_MANAGER,
  stored: TO_MANAGER,
  'fetch-failed': TO_MANAGER,
  download: TO_MANAGER,
  connect: BETWEEN_PEERS,
  handshake: BETWEEN_PEERS,
  'handshake-reply': BETWEEN_PEERS,
  get: BETWEEN_PEERS,
  queued: BETWEEN_PEERS,
  refused: BETWEEN_PEERS,
  'not-found': BETWEEN_PEERS,
};

export function buildFilter(keys: FilterKeys, directory: Directory, place: Place): Filter {
  const hostsOf = (key: 'from' | 'to' | 'worker'): Set<HostId> | undefined => {
    const names = keys[key];
    return names === undefined ? undefined : directory.hosts(names, key === 'worker' ? HOSTS : ENDS, place.at(key));
  };
  const worker = hostsOf('worker');
  if (worker?.has(MANAGER)) {
    throw place.at('worker').error('the manager is not a worker', 'Write "from: manager" or "to: manager".');
  }
  return {
    from: hostsOf('from'),
    to: hostsOf('to'),
    worker,
    task: keys.task === undefined ? undefined : directory.task(keys.task, place.at('task')),
    nth: keys.nth ?? 1,
  };
}

/** The key of a filter that rules out every match. `reason` follows the name of the message or event. */
interface Obstacle {
  readonly key: keyof FilterKeys;
  readonly reason: string;
}

function allows(hosts: ReadonlySet<HostId> | undefined, end: End): boolean {
  if (hosts === undefined || end === 'either') {
    return true;
  }
  return end === 'manager' ? hosts.has(MANAGER) : hosts.size > (hosts.has(MANAGER) ? 1 : 0);
}

function canBeAt(end: End, hosts: ReadonlySet<HostId> | undefined, workers: ReadonlySet<HostId>): boolean {
  return end !== 'manager' && (hosts === undefined || [...workers].some((worker) => hosts.has(worker)));
}

export function areOneHost(some: ReadonlySet<HostId>, others: ReadonlySet<HostId>): boolean {
  return some.size === 1 && others.size === 1 && [...some].every((host) => others.has(host));
}

function obstacleAtEnds({ from, to, worker }: Filter, [sender, receiver]: readonly [End, End]): Obstacle | undefined {
  if (!allows(from, sender)) {
    return { key: 'from', reason: `always comes from ${sender === 'manager' ? 'the manager' : 'a worker'}` };
  }
  if (!allows(to, receiver)) {
    return { key: 'to', reason: `always goes to ${receiver === 'manager' ? 'the manager' : 'a worker'}` };
  }
  if (from !== undefined && to !== undefined && areOneHost(from, to)) {
    return { key: 'to', reason: 'never goes from a host to itself' };
  }
  if (worker !== undefined && !canBeAt(sender, from, worker) && !canBeAt(receiver, to, worker)) {
    return { key: 'worker', reason: 'with these ends never concerns this worker' };
  }
  return undefined;
}

export function findObstacle(filter: Filter, { ends, hasWorker, hasTask }: Traits): Obstacle | undefined {
  if (filter.task !== undefined && !hasTask) {
    return { key: 'task', reason: 'carries no task' };
  }
  if (filter.worker !== undefined && !hasWorker) {
    return { key: 'worker', reason: 'has no worker' };
  }
  if (ends !== undefined) {
    return obstacleAtEnds(filter, ends);
  }
  if (filter.from !== undefined) {
    return { key: 'from', reason: 'has no sender' };
  }
  return filter.to === undefined ? undefined : { key: 'to', reason: 'has no receiver' };
}

/** Refuses a filter that no message or event called `name` can match. */
export function checkCanMatch(filter: Filter, name: string, traits: Traits, place: Place): void {
  const obstacle = findObstacle(filter, traits);
  if (obstacle !== undefined) {
    const { key, reason } = obstacle;
    throw place.at(key).error(`this can never match, as "${name}" ${reason}`, `Change or remove "${key}".`);
  }
}
