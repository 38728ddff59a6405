import { type HostId, MANAGER, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import type { Route, Target } from '../../scenario/faults/fault.js';
import type { LinkEffect } from '../../scenario/faults/link-faults.js';
import { isHosted } from '../../scenario/system.js';
import type { Uses } from '../services.js';
import { Crossing } from './crossing.js';
import type { ApplyEffect, Injection } from './injection.js';

type LinkServices = Uses<
  'engine' | 'external' | 'hosts' | 'topology' | 'interference' | 'liveness' | 'endpoints' | 'connections' | 'scenario'
>;

/** TaskVine's workers wait this long before their first try at reconnecting. */
const RECONNECT_US = 1_000_000;

function throttle(
  { topology }: Uses<'topology'>,
  { hosts, rack }: Target,
  direction: Route['direction'],
  rate: number,
): () => void {
  const cables = rack === NONE ? hosts.map((host) => topology.hostCable(host)) : [topology.rackCable(rack)];
  const links = cables.flatMap(({ up, down }) => ({ out: [up], in: [down], both: [up, down] })[direction]);
  const repairs = links.map((link) => topology.limit(link, rate));
  return (): void => {
    for (const repair of repairs) {
      repair();
    }
  };
}

function resetManagerConnection(world: LinkServices, worker: WorkerId, injection: Injection): void {
  const { engine, interference, liveness } = world;
  const host = world.hosts.worker(worker);
  const repair = interference.addCut(
    new Crossing([worker], { peers: new Set([MANAGER]), direction: 'both' }),
    injection,
  );
  const backAtUs = engine.nowUs + RECONNECT_US;
  interference.courier.loseInFlight(worker);
  liveness.suspect(host, backAtUs);
  world.hosts.manager.receive({ kind: 'worker-closed', worker, incarnation: host.incarnation });
  world.external.at(backAtUs, () => {
    repair();
    host.receive({ kind: 'heartbeat-due' });
  });
}

function prepareReset(
  world: LinkServices,
  effect: LinkEffect & { kind: 'reset' },
  target: Target,
): ApplyEffect | undefined {
  const crossing = new Crossing(target.hosts, { peers: effect.peers, direction: 'both' });
  const isUp = (host: HostId): boolean => host !== MANAGER && world.hosts.worker(host).isUp;
  const resetConnections = world.connections.prepareReset(
    (from, to) => effect.endpoints === 'all' && crossing.has(from, to),
  );
  const reconnecting =
    effect.endpoints === 'spare' || isHosted(world.scenario.system)
      ? []
      : crossing.workersCutFromManager(world.hosts.workers.length).filter(isUp);
  const endpoints = target.hosts
    .filter(isUp)
    .flatMap((worker) => world.endpoints.of(worker))
    .filter(({ worker, peer, isSpare }) => crossing.has(worker, peer) && (isSpare || effect.endpoints === 'all'));
  if (reconnecting.length + endpoints.length === 0 && resetConnections === undefined) {
    return undefined;
  }
  return (injection): void => {
    resetConnections?.();
    for (const worker of reconnecting) {
      resetManagerConnection(world, worker, injection);
    }
    for (const { worker, peer, endpoint } of endpoints) {
      world.endpoints.close(worker, peer, endpoint);
      world.endpoints.close(peer, worker, endpoint);
    }
    injection.end();
  };
}

export function prepareLinkEffect(world: LinkServices, effect: LinkEffect, target: Target): ApplyEffect | undefined {
  const interference = world.interference;
  switch (effect.kind) {
    case 'reset':
      return prepareReset(world, effect, target);
    case 'bandwidth':
      return (injection): void => injection.endWith(throttle(world, target, effect.direction, effect.bytesPerSecond));
    case 'latency':
      return (injection): void => {
        const crossing = new Crossing(target.hosts, effect.route);
        injection.endWith(interference.addLag({ crossing, addUs: effect.addUs, jitterUs: effect.jitterUs, injection }));
      };
    default:
      return (injection): void =>
        injection.endWith(interference.addCut(new Crossing(target.hosts, effect.route), injection));
  }
}
