import { type HostId, MANAGER, NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import type { Effect } from '../../scenario/faults/fault.js';
import type { MessageEffect } from '../../scenario/faults/message-faults.js';
import type { BATCH_DROPPABLES } from '../../trace/record.js';
import type { Uses } from '../services.js';
import { Courier, type FaultsInForce } from './courier.js';
import type { Crossing } from './crossing.js';
import type { Injection } from './injection.js';
import { MessageFault } from './message-fault.js';

const TOUCHES_MESSAGES: readonly Effect['kind'][] = [
  'cut',
  'partition',
  'latency',
  'reset',
  'drop',
  'delay',
  'repeat',
  'reorder',
];

interface Cut {
  readonly crossing: Crossing;
  readonly injection: Injection;
}

interface Lag extends Cut {
  readonly addUs: number;
  readonly jitterUs: number;
}

/** The link and message faults that are in force, and which workers they put out of reach. */
export class Interference implements FaultsInForce {
  /** Without such faults in the scenario, the transport does not come here at all. */
  readonly isPossible: boolean;
  private readonly cuts: Set<Cut> = new Set();
  private readonly lags: Set<Lag> = new Set();
  private readonly messageFaults: Map<MessageFault, () => void> = new Map();
  readonly courier: Courier;
  /** The faults that wait for a message of some type. */
  readonly triggers: Set<{ readonly event: string }> = new Set();

  constructor(
    private readonly world: Uses<'engine' | 'scenario' | 'hosts' | 'topology' | 'liveness' | 'streams' | 'connections'>,
  ) {
    this.courier = new Courier(world, this);
    this.isPossible = world.scenario.faults.some(({ effect }) => TOUCHES_MESSAGES.includes(effect.kind));
  }

  get mayTouchMessages(): boolean {
    return this.lags.size + this.messageFaults.size > 0;
  }

  /** Each `add` returns how to take the fault away again. */
  addCut(crossing: Crossing, injection: Injection): () => void {
    const cut: Cut = { crossing, injection };
    this.cuts.add(cut);
    this.reachChanged(crossing);
    return (): void => {
      this.cuts.delete(cut);
      this.reachChanged(crossing);
    };
  }

  addLag(lag: Lag): () => void {
    const { liveness, scenario } = this.world;
    const { intervalUs, timeoutUs } = scenario.scheduler.heartbeat;
    const mayLookSilent = lag.addUs + lag.jitterUs >= timeoutUs - intervalUs;
    const release = mayLookSilent ? liveness.keepBeating((worker) => lag.crossing.has(worker, MANAGER)) : undefined;
    this.lags.add(lag);
    return (): void => {
      this.lags.delete(lag);
      release?.();
    };
  }

  addMessageFault(effect: MessageEffect, injection: Injection): () => void {
    const fault = new MessageFault(effect, injection);
    this.messageFaults.set(
      fault,
      this.world.liveness.keepBeating((worker) => fault.isAboutHeartbeatsOf(worker)),
    );
    this.reviewSilenced(fault);
    return (): void => this.removeMessageFault(fault);
  }

  isCut(from: HostId, to: HostId): boolean {
    return this.cutBetween(from, to) !== undefined;
  }

  /** What faults may now touch or wait for: the messages of these hosts, and of these types. Nothing if it may be any. */
  watchedMessages(): { hosts: HostId[]; types: string[] } | undefined {
    const hosts = [...this.cuts, ...this.lags].flatMap(({ crossing }) => [...crossing.inside]);
    const types = [...this.triggers].map(({ event }) => event);
    for (const { effect } of this.messageFaults.keys()) {
      types.push(...(effect.types ?? []));
      hosts.push(...(effect.types === undefined ? (effect.filter.worker ?? [MANAGER]) : []));
    }
    const isAny = hosts.includes(MANAGER) || this.courier.lateUntilUs >= this.world.engine.nowUs;
    return isAny ? undefined : { hosts, types };
  }

  /** The latency that faults add to something sent now. */
  lagUs(from: HostId, to: HostId, onLag?: (injection: Injection) => void): number {
    let totalUs = 0;
    for (const { crossing, addUs, jitterUs, injection } of this.lags) {
      if (crossing.has(from, to)) {
        totalUs += addUs + Math.round(jitterUs * injection.random());
        onLag?.(injection);
      }
    }
    return totalUs;
  }

  /** Whether a fault drops this piece of a batch client's traffic. */
  swallows(type: (typeof BATCH_DROPPABLES)[number], task: TaskId): boolean {
    const matched = this.pick((fault) => fault.picks(type, NONE, NONE, task));
    for (const { injection } of matched) {
      injection.hit({ host: NONE, task, message: type });
    }
    return matched.length > 0;
  }

  /** No worker is within reach of a manager that is down or paused. */
  managerChanged(): void {
    for (const { id } of this.world.hosts.workers) {
      this.reviewReach(id);
    }
  }

  pick(isPicked: (fault: MessageFault) => boolean): MessageFault[] {
    const matched = [...this.messageFaults.keys()].filter(isPicked);
    for (const fault of matched.filter(({ isSpent }) => isSpent)) {
      this.removeMessageFault(fault);
    }
    return matched;
  }

  cutBetween(from: HostId, to: HostId): Cut | undefined {
    if (this.cuts.size === 0) {
      return undefined;
    }
    for (const cut of this.cuts) {
      if (cut.crossing.has(from, to)) {
        return cut;
      }
    }
    return undefined;
  }

  private removeMessageFault(fault: MessageFault): void {
    this.messageFaults.get(fault)?.();
    this.messageFaults.delete(fault);
    this.reviewSilenced(fault);
  }

  private reachChanged(crossing: Crossing): void {
    const { hosts, liveness, streams } = this.world;
    for (const worker of crossing.workersCutFromManager(hosts.workers.length)) {
      this.reviewReach(worker);
      liveness.watch(this.world.hosts.worker(worker));
    }
    if (hosts.managers.length > 1) {
      this.managerChanged();
    }
    for (const host of crossing.inside) {
      streams.hostChanged(host);
    }
    this.world.connections.reviewAll();
  }

  private reviewSilenced(fault: MessageFault): void {
    for (const { id } of this.world.hosts.workers) {
      if (fault.silences(id)) {
        this.reviewReach(id);
      }
    }
  }

  private reviewReach(worker: WorkerId): void {
    const isCutOff = this.world.hosts.managers.every(
      ({ id, isActive }) => !isActive || this.isCut(worker, id) || this.isCut(id, worker),
    );
    const isSilenced = [...this.messageFaults.keys()].some((fault) => fault.silences(worker));
    this.world.hosts.worker(worker).setReachable(!isCutOff && !isSilenced);
  }
}
