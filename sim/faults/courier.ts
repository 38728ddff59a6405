import { type HostId, MANAGER, NONE, type TaskId, type WorkerId } from '../../src/protocol/ids.js';
import type { Message } from '../../src/protocol/messages.js';
import type { World } from '../world/world.js';
import type { MessageEffect } from './fault.js';
import type { MessageFault } from './message-fault.js';
import type { Strike } from './strike.js';

export interface FaultsInForce {
  cutBetween(from: HostId, to: HostId): { readonly strike: Strike } | undefined;
  lagUs(from: HostId, to: HostId, onLag: (strike: Strike) => void): number;
  /** The message faults that strike. Those that are then spent are taken away. */
  pick(isPicked: (fault: MessageFault) => boolean): MessageFault[];
}

interface Envelope {
  readonly from: HostId;
  readonly to: HostId;
  readonly message: Message;
  readonly resets: number;
  readonly deliver: (message: never) => void;
}

function taskOf(message: Message): TaskId {
  return 'task' in message ? message.task : NONE;
}

/** The worker whose connection with the manager this is, or `NONE` between peers. */
function managedWorker(from: HostId, to: HostId): WorkerId {
  if (from === MANAGER) {
    return to;
  }
  return to === MANAGER ? from : NONE;
}

/** Takes each message through the faults in force, which may lose, delay, reorder or repeat it. */
export class Courier {
  /** Keeps each connection in order behind a message that is late. */
  private readonly lastArrivalsUs: Map<string, number> = new Map();
  private readonly resetCounts: Map<WorkerId, number> = new Map();

  constructor(
    private readonly world: World,
    private readonly faults: FaultsInForce,
  ) {}

  loseInFlight(worker: WorkerId): void {
    this.resetCounts.set(worker, this.resetsOf(worker) + 1);
  }

  carry<Sent extends Message>(from: HostId, to: HostId, message: Sent, deliver: (message: Sent) => void): void {
    const { engine, topology } = this.world;
    const envelope: Envelope = { from, to, message, deliver, resets: this.resetsOf(managedWorker(from, to)) };
    if (this.isLostToCut(envelope)) {
      return;
    }
    const struck = this.faults.pick((fault) => fault.picks(message.kind, from, to, taskOf(message)));
    const lateByUs = (kind: MessageEffect['kind']): number =>
      struck.reduce((sumUs, { effect }) => sumUs + (effect.kind === kind ? effect.byUs : 0), 0);
    if (struck.some(({ effect }) => effect.kind === 'drop')) {
      for (const { strike } of struck) {
        this.harm(strike, envelope, undefined);
      }
      return;
    }
    const lagging: Strike[] = [];
    const lagUs = this.faults.lagUs(from, to, (strike) => lagging.push(strike));
    const inOrderUs = this.inOrder(from, to, engine.nowUs + topology.latencyUs(from, to) + lagUs + lateByUs('delay'));
    const arrivesUs = inOrderUs + lateByUs('reorder');
    engine.at(arrivesUs, this.land, envelope);
    for (const strike of lagging) {
      strike.hit({ host: from, peer: to, task: taskOf(message), message: message.kind, arrivesUs });
    }
    for (const { effect, strike } of struck) {
      const repeatUs = effect.kind === 'repeat' ? arrivesUs + effect.byUs : undefined;
      this.harm(strike, envelope, repeatUs ?? arrivesUs);
      if (repeatUs !== undefined) {
        engine.at(repeatUs, this.land, envelope);
      }
    }
  }

  private readonly land = (envelope: Envelope): void => {
    const wasReset = envelope.resets !== this.resetsOf(managedWorker(envelope.from, envelope.to));
    if (!this.isLostToCut(envelope) && !wasReset) {
      envelope.deliver(envelope.message as never);
    }
  };

  private isLostToCut(envelope: Envelope): boolean {
    const cut = this.faults.cutBetween(envelope.from, envelope.to);
    if (cut !== undefined) {
      this.harm(cut.strike, envelope, undefined);
    }
    return cut !== undefined;
  }

  /** Records the hit, and has heartbeats go on until the manager can tell what it cost. */
  private harm(strike: Strike, { from, to, message }: Envelope, arrivesUs: number | undefined): void {
    const { engine, liveness } = this.world;
    const worker = managedWorker(from, to);
    strike.hit({ host: from, peer: to, task: taskOf(message), message: message.kind, arrivesUs });
    if (worker !== NONE) {
      liveness.suspect(this.world.worker(worker), arrivesUs ?? engine.nowUs);
    }
  }

  private inOrder(from: HostId, to: HostId, arrivesUs: number): number {
    const connection = `${from} ${to}`;
    const inOrderUs = Math.max(arrivesUs, this.lastArrivalsUs.get(connection) ?? 0);
    this.lastArrivalsUs.set(connection, inOrderUs);
    return inOrderUs;
  }

  private resetsOf(worker: WorkerId): number {
    return this.resetCounts.get(worker) ?? 0;
  }
}
