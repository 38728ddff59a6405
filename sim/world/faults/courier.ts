import { CLIENT, type HostId, MANAGER, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { MessageEffect } from '../../scenario/faults/message-faults.js';
import type { Uses } from '../services.js';
import type { Envelope } from '../transport.js';
import type { Injection } from './injection.js';
import type { MessageFault } from './message-fault.js';

export interface FaultsInForce {
  /** Whether any may lose, delay, reorder or repeat a message that crosses no cut. */
  readonly mayTouchMessages: boolean;
  cutBetween(from: HostId, to: HostId): { readonly injection: Injection } | undefined;
  lagUs(from: HostId, to: HostId, onLag: (injection: Injection) => void): number;
  /** The message faults that match. Those that are then spent are taken away. */
  pick(isPicked: (fault: MessageFault) => boolean): MessageFault[];
}

interface InFlight {
  readonly envelope: Envelope;
  readonly resets: number;
  readonly deliver: (envelope: Envelope) => void;
}

/** The worker whose connection with the manager this is, or `NONE` between peers. */
function managedWorker(from: HostId, to: HostId): WorkerId {
  if (from === CLIENT || to === CLIENT) {
    return NONE;
  }
  if (from === MANAGER) {
    return to;
  }
  return to === MANAGER ? from : NONE;
}

/** Takes each message through the faults in force, which may lose, delay, reorder or repeat it. */
export class Courier {
  /** When the last message arrives that a fault has made late. Others may have to wait behind it. */
  lateUntilUs: number = NONE;
  /** Keeps each connection in order behind a message that is late. */
  private readonly lastArrivalsUs: Map<HostId, Map<HostId, number>> = new Map();
  private readonly resetCounts: Map<WorkerId, number> = new Map();

  constructor(
    private readonly world: Uses<'engine' | 'hosts' | 'topology' | 'liveness'>,
    private readonly faults: FaultsInForce,
  ) {}

  loseInFlight(worker: WorkerId): void {
    this.resetCounts.set(worker, this.resetsOf(worker) + 1);
  }

  carry(envelope: Envelope, deliver: InFlight['deliver']): void {
    const { engine, topology } = this.world;
    const { from, to } = envelope;
    const inFlight: InFlight = { envelope, deliver, resets: this.resetsOf(managedWorker(from, to)) };
    if (this.isLostToCut(envelope)) {
      return;
    }
    if (this.faults.mayTouchMessages || this.lateUntilUs > engine.nowUs) {
      this.carryThroughFaults(inFlight);
    } else {
      engine.inLine(topology.latencyUs(from, to), this.land, inFlight);
    }
  }

  private carryThroughFaults(inFlight: InFlight): void {
    const { engine, topology } = this.world;
    const { envelope } = inFlight;
    const { from, to, task, message } = envelope;
    const matched = this.faults.pick((fault) => fault.picks(message.kind, from, to, task));
    const lateByUs = (kind: MessageEffect['kind']): number =>
      matched.reduce((sumUs, { effect }) => sumUs + (effect.kind === kind ? effect.byUs : 0), 0);
    if (matched.some(({ effect }) => effect.kind === 'drop')) {
      for (const { injection } of matched) {
        this.harm(injection, envelope, undefined);
      }
      envelope.channel.lose?.(message, 'drop');
      return;
    }
    const lagging: Injection[] = [];
    const lagUs = this.faults.lagUs(from, to, (injection) => lagging.push(injection));
    const inOrderUs = this.inOrder(from, to, engine.nowUs + topology.latencyUs(from, to) + lagUs + lateByUs('delay'));
    const arrivesUs = inOrderUs + lateByUs('reorder');
    engine.at(arrivesUs, this.land, inFlight);
    if (matched.length + lagging.length > 0) {
      this.lateUntilUs = Math.max(this.lateUntilUs, arrivesUs);
    }
    for (const injection of lagging) {
      injection.hit({ host: from, peer: to, task, message: message.kind, arrivesUs });
    }
    for (const { effect, injection } of matched) {
      const repeatUs = effect.kind === 'repeat' ? arrivesUs + effect.byUs : undefined;
      this.harm(injection, envelope, repeatUs ?? arrivesUs);
      if (repeatUs !== undefined) {
        engine.at(repeatUs, this.land, inFlight);
      }
    }
  }

  private readonly land = ({ envelope, resets, deliver }: InFlight): void => {
    const wasReset = resets !== this.resetsOf(managedWorker(envelope.from, envelope.to));
    if (!this.isLostToCut(envelope) && !wasReset) {
      deliver(envelope);
    }
  };

  private isLostToCut(envelope: Envelope): boolean {
    const cut = this.faults.cutBetween(envelope.from, envelope.to);
    if (cut !== undefined) {
      this.harm(cut.injection, envelope, undefined);
      envelope.channel.lose?.(envelope.message, 'cut');
    }
    return cut !== undefined;
  }

  /** Records the hit, and has heartbeats go on until the manager can tell what it cost. */
  private harm(injection: Injection, { from, to, task, message }: Envelope, arrivesUs: number | undefined): void {
    const { engine, liveness } = this.world;
    const worker = managedWorker(from, to);
    injection.hit({ host: from, peer: to, task, message: message.kind, arrivesUs });
    if (worker !== NONE) {
      liveness.suspect(this.world.hosts.worker(worker), arrivesUs ?? engine.nowUs);
    }
  }

  private inOrder(from: HostId, to: HostId, arrivesUs: number): number {
    const byReceiver = getOrCreate(this.lastArrivalsUs, from, () => new Map<HostId, number>());
    const inOrderUs = Math.max(arrivesUs, byReceiver.get(to) ?? 0);
    byReceiver.set(to, inOrderUs);
    return inOrderUs;
  }

  private resetsOf(worker: WorkerId): number {
    return this.resetCounts.get(worker) ?? 0;
  }
}
