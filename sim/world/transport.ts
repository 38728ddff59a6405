import { MANAGER } from '../../src/protocol/ids.js';
import type { PeerMessage, ToManager, ToWorker } from '../../src/protocol/messages.js';
import type { World } from './world.js';

/** Carries control messages. They pay their route's latency and no bandwidth, and stay in order but for faults. */
export class Transport {
  constructor(private readonly world: World) {}

  readonly toWorker = (message: ToWorker): void => {
    const { engine, recorder, topology, interference } = this.world;
    recorder.messageSent(MANAGER, message.worker, message);
    if (interference.isPossible) {
      interference.carry(MANAGER, message.worker, message, this.reachWorker);
    } else {
      engine.inLine(topology.managerLatencyUs(message.worker), this.reachWorker, message);
    }
  };

  readonly toManager = (message: ToManager): void => {
    const { engine, recorder, topology, interference } = this.world;
    recorder.messageSent(message.worker, MANAGER, message);
    if (interference.isPossible) {
      interference.carry(message.worker, MANAGER, message, this.reachManager);
    } else {
      engine.inLine(topology.managerLatencyUs(message.worker), this.reachManager, message);
    }
  };

  toPeer(message: PeerMessage): void {
    const { engine, recorder, topology, interference, endpoints } = this.world;
    recorder.messageSent(message.from, message.to, message);
    endpoints.observe(message);
    if (interference.isPossible) {
      interference.carry(message.from, message.to, message, this.reachPeer);
    } else {
      engine.after(topology.latencyUs(message.from, message.to), this.reachPeer, message);
    }
  }

  private readonly reachWorker = (message: ToWorker): void => {
    this.world.worker(message.worker).receive(message);
  };

  private readonly reachManager = (message: ToManager): void => {
    if (this.world.liveness.admit(message)) {
      this.world.manager.receive(message);
    }
  };

  private readonly reachPeer = (message: PeerMessage): void => {
    const peer = this.world.worker(message.to);
    if (peer.isUp) {
      peer.receive(message);
    } else if (message.kind === 'connect' && !peer.endedSilently) {
      this.world.endpoints.close(message.to, message.from, message.endpoint);
    }
  };
}
