import type { Socket } from 'node:net';
import type { EndpointId, WorkerId } from '../../../../../src/protocol/ids.js';
import type { PeerMessage } from '../../../../../src/protocol/messages.js';
import type { WorkerInput } from '../../../../../src/protocol/worker-io.js';
import { readFrames, writeFrame } from '../net/frames.js';
import type { Address, Gate } from '../net/gate.js';

/** Carries messages one way, to one incarnation of a peer. */
interface Link {
  readonly socket: Socket;
  readonly incarnation: number;
  /** The agent's endpoints that have used it, and that close with it. */
  readonly endpoints: Set<EndpointId>;
}

/** One worker's connections for messages to and from its peers. */
export class PeerLinks {
  private readonly addresses: Map<WorkerId, Address> = new Map();
  private readonly links: Map<WorkerId, Link> = new Map();

  constructor(
    private readonly gate: Gate,
    private readonly deliver: (input: WorkerInput) => void,
  ) {}

  /** A port of 0 says that the incarnation is over. */
  learn(address: Address): void {
    if (address.incarnation > (this.addresses.get(address.host)?.incarnation ?? -1) || this.isEndOfKnown(address)) {
      this.addresses.set(address.host, address);
    }
  }

  addressOf(peer: WorkerId): Address | undefined {
    const address = this.addresses.get(peer);
    return address?.port === 0 ? undefined : address;
  }

  accept(socket: Socket, from: Address): void {
    this.learn(from);
    readFrames<PeerMessage>(socket, this.deliver);
  }

  send(message: PeerMessage): void {
    const link = this.linkTo(message.to);
    if (link === undefined) {
      if (message.kind === 'connect') {
        this.deliver({ kind: 'endpoint-closed', peer: message.to, endpoint: message.endpoint });
      }
      return;
    }
    if ('endpoint' in message) {
      link.endpoints.add(message.endpoint);
    }
    writeFrame(link.socket, message);
  }

  private isEndOfKnown({ host, incarnation, port }: Address): boolean {
    return port === 0 && incarnation === this.addresses.get(host)?.incarnation;
  }

  private linkTo(peer: WorkerId): Link | undefined {
    const address = this.addressOf(peer);
    const present = this.links.get(peer);
    if (address === undefined || present?.incarnation === address.incarnation) {
      return present;
    }
    // Nothing that comes back is read as a message, so a stranger on a dead peer's port has no say.
    const link: Link = {
      socket: this.gate.dial(address).resume(),
      incarnation: address.incarnation,
      endpoints: new Set(),
    };
    this.links.set(peer, link);
    link.socket.on('close', () => {
      if (this.links.get(peer) === link) {
        this.links.delete(peer);
      }
      for (const endpoint of link.endpoints) {
        this.deliver({ kind: 'endpoint-closed', peer, endpoint });
      }
    });
    return link;
  }
}
