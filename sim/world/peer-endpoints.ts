import type { EndpointId, WorkerId } from '../../src/protocol/ids.js';
import type { PeerMessage } from '../../src/protocol/messages.js';
import { getOrCreate } from '../../src/support/maps.js';
import type { Host } from './host.js';
import type { Uses } from './services.js';
import type { WorkerHost } from './worker-host.js';

interface Opening {
  readonly opener: WorkerId;
  isAnswered: boolean;
  /** Of two that were opened at once from opposite sides, the one from the worker with the higher id. */
  isSpare: boolean;
}

interface OpenEndpoint {
  readonly worker: WorkerId;
  readonly peer: WorkerId;
  readonly endpoint: EndpointId;
  readonly isSpare: boolean;
}

/** The connections that are truly open between workers, so that the far end learns when one closes. */
export class PeerEndpoints {
  /** By worker and then by peer. The two workers share the innermost map. */
  private readonly open: Map<WorkerId, Map<WorkerId, Map<EndpointId, Opening>>> = new Map();

  constructor(private readonly world: Uses<'engine' | 'hosts' | 'topology' | 'interference'>) {}

  observe(message: PeerMessage): void {
    if (message.kind === 'connect') {
      this.opened(message.from, message.to, message.endpoint);
    } else if (message.kind === 'handshake-reply') {
      const opening = this.between(message.from, message.to).get(message.endpoint);
      if (opening !== undefined) {
        opening.isAnswered = true;
      }
    }
  }

  of(worker: WorkerId): OpenEndpoint[] {
    return [...(this.open.get(worker) ?? [])].flatMap(([peer, openings]) =>
      [...openings].map(([endpoint, { isSpare }]) => ({ worker, peer, endpoint, isSpare })),
    );
  }

  /** Closes an endpoint at `closer`. The other side hears of it after the route's latency, unless the route is cut. */
  close(closer: WorkerId, other: WorkerId, endpoint: EndpointId): void {
    const { engine, topology, interference } = this.world;
    const tell = (host: WorkerHost): void => host.receive({ kind: 'endpoint-closed', peer: closer, endpoint });
    this.between(closer, other).delete(endpoint);
    if (!interference.isCut(closer, other)) {
      engine.after(topology.latencyUs(closer, other), tell, this.world.hosts.worker(other));
    }
  }

  /** A host that is known to be down refuses a connection. */
  admit(message: PeerMessage): boolean {
    const { isUp, endedSilently } = this.world.hosts.get(message.to);
    if (!isUp && !endedSilently && message.kind === 'connect') {
      this.close(message.to, message.from, message.endpoint);
    }
    return isUp;
  }

  hostEnded({ id, endedSilently }: Host): void {
    for (const { peer, endpoint } of endedSilently ? [] : this.of(id)) {
      this.close(id, peer, endpoint);
    }
  }

  private opened(opener: WorkerId, listener: WorkerId, endpoint: EndpointId): void {
    const openings = this.between(opener, listener);
    const opening: Opening = { opener, isAnswered: false, isSpare: false };
    const rival = [...openings.values()].at(-1);
    if (rival?.opener === listener && !rival.isAnswered) {
      (opener > listener ? opening : rival).isSpare = true;
    }
    openings.set(endpoint, opening);
  }

  private between(worker: WorkerId, peer: WorkerId): Map<EndpointId, Opening> {
    const openings = getOrCreate(this.peersOf(worker), peer, () => new Map<EndpointId, Opening>());
    this.peersOf(peer).set(worker, openings);
    return openings;
  }

  private peersOf(worker: WorkerId): Map<WorkerId, Map<EndpointId, Opening>> {
    return getOrCreate(this.open, worker, () => new Map());
  }
}
