import { MANAGER } from '../../../../../src/protocol/ids.js';
import type { PeerMessage } from '../../../../../src/protocol/messages.js';
import type { Envelope } from '../../../../world/transport.js';
import { Transport } from '../../../../world/transport.js';
import type { LiveWorld } from './live-world.js';

/** Lets the scenario's faults act on each message between its machine and the socket. */
export class LiveTransport extends Transport {
  constructor(private readonly live: LiveWorld) {
    super(live);
  }

  /** With no such faults in the scenario, a worker has already sent a message for a peer. */
  protected override carry(envelope: Envelope): void {
    const { interference, arrivals, hosts } = this.live;
    const { from, to, message } = envelope;
    const { incarnation } = hosts.get(from);
    const pass = (): void => {
      if (from === MANAGER) {
        this.deliver(envelope);
      } else if (to === MANAGER) {
        arrivals.atHorizon(() => this.deliver(envelope));
      } else if (interference.isPossible && hosts.get(from).incarnation === incarnation) {
        this.live.worker(from).send({ kind: 'relay', message: message as PeerMessage });
      }
    };
    if (interference.isPossible) {
      interference.courier.carry(envelope, pass);
    } else {
      pass();
    }
  }
}
