import { type HostId, MANAGER } from '../../../../src/protocol/ids.js';
import type { Message, PeerMessage, ToManager, ToWorker } from '../../../../src/protocol/messages.js';
import type { Transport } from '../../../world/transport.js';
import type { Face } from '../../../world/world.js';
import type { LiveWorld } from './live-world.js';

/** Records each message, and lets the scenario's faults strike it between its machine and the socket. */
export class LiveTransport implements Face<Transport> {
  constructor(private readonly world: LiveWorld) {}

  toWorker(message: ToWorker): void {
    this.pass(MANAGER, message.worker, message, () => this.world.worker(message.worker).receive(message));
  }

  toManager(message: ToManager): void {
    const { arrivals, liveness, manager } = this.world;
    this.pass(message.worker, MANAGER, message, () =>
      arrivals.atHorizon(() => {
        if (liveness.admit(message)) {
          manager.receive(message);
        }
      }),
    );
  }

  /** With no such faults in the scenario, the worker has sent it already. */
  toPeer(message: PeerMessage): void {
    const sender = this.world.worker(message.from);
    const { incarnation } = sender;
    this.pass(message.from, message.to, message, () => {
      if (this.world.interference.isPossible && sender.incarnation === incarnation) {
        sender.send({ kind: 'relay', message });
      }
    });
  }

  private pass(from: HostId, to: HostId, message: Message, deliver: () => void): void {
    const { recorder, interference } = this.world;
    recorder.messageSent(from, to, message);
    if (interference.isPossible) {
      interference.carry(from, to, message, deliver);
    } else {
      deliver();
    }
  }
}
