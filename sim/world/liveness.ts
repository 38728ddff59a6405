import { MANAGER, type WorkerId } from '../../src/protocol/ids.js';
import type { ConnectionEvent } from '../../src/protocol/manager-io.js';
import type { ToManager } from '../../src/protocol/messages.js';
import { type EventHandle, NO_EVENT } from '../engine/engine.js';
import { isHosted } from '../scenario/system.js';
import type { HostEvent } from './host.js';
import type { Uses } from './services.js';
import type { WorkerHost } from './worker-host.js';

/** A connection that a fault has touched. Its heartbeats are real messages. */
interface Watch {
  readonly host: WorkerHost;
  /** The watch ends with the arrival of a heartbeat that was sent at this time or later. */
  healedAtUs: number;
  isSilent: boolean;
  silenceEvent: EventHandle;
  beatEvent: EventHandle;
}

/**
 * Tells the manager when a worker's connection closes, falls silent or is heard again.
 * Healthy heartbeats would change nothing, so they are not sent: only the time of the last one is computed.
 */
export class Liveness {
  private readonly watches: Map<WorkerId, Watch> = new Map();
  private readonly beatKeepers: Set<(worker: WorkerId) => boolean> = new Set();
  /** For each worker, the last incarnation whose connection the manager has seen close. */
  private readonly closedIncarnations: Map<WorkerId, number> = new Map();

  constructor(private readonly world: Uses<'engine' | 'scenario' | 'hosts' | 'topology' | 'interference'>) {}

  /** Makes these workers' heartbeats real, until the function that it returns is called. */
  keepBeating(isWanted: (worker: WorkerId) => boolean): () => void {
    this.beatKeepers.add(isWanted);
    for (const host of this.world.hosts.workers) {
      if (isWanted(host.id)) {
        this.watch(host);
      }
    }
    return (): void => {
      this.beatKeepers.delete(isWanted);
    };
  }

  /** Something may have been lost, up to this time. A heartbeat one request timeout later will show it. */
  suspect(host: WorkerHost, untilUs: number): void {
    const watch = this.watch(host);
    if (watch !== undefined) {
      watch.healedAtUs = Math.max(watch.healedAtUs, untilUs + this.world.scenario.scheduler.requestTimeoutUs);
    }
  }

  /** Call it whenever the worker may have lost or regained its voice. One that is gone for all to see needs no watch. */
  watch(host: WorkerHost): Watch | undefined {
    const watch = this.watches.get(host.id) ?? (host.isUp && this.isAskedFor ? this.beginWatch(host) : undefined);
    if (watch !== undefined) {
      watch.healedAtUs = Math.max(watch.healedAtUs, this.world.engine.nowUs);
      this.awaitBeat(watch);
    }
    return watch;
  }

  workerChanged(host: WorkerHost, event: HostEvent): void {
    if (!this.isAskedFor) {
      return;
    }
    if (event === 'crashed' || event === 'exited') {
      this.workerEnded(host);
    } else if (event !== 'up' || this.watches.has(host.id) || this.isKeptBeating(host.id)) {
      this.watch(host);
    }
  }

  private get isAskedFor(): boolean {
    return !isHosted(this.world.scenario.system);
  }

  private workerEnded(host: WorkerHost): void {
    const { engine, topology, interference } = this.world;
    if (host.endedSilently || interference.isPossible) {
      const watch = this.watches.get(host.id) ?? this.beginWatch(host);
      watch.healedAtUs = Math.max(watch.healedAtUs, engine.nowUs);
    }
    if (!host.endedSilently) {
      const closed: ConnectionEvent = { kind: 'worker-closed', worker: host.id, incarnation: host.incarnation };
      engine.after(topology.latencyUs(host.id, MANAGER), this.noticeClose, closed);
    }
  }

  /** Notes a message's arrival. Returns false if its connection has closed meanwhile. */
  admit(message: ToManager): boolean {
    if (
      this.closedIncarnations.size > 0 &&
      message.incarnation <= (this.closedIncarnations.get(message.worker) ?? -1)
    ) {
      return false;
    }
    const watch = this.watches.size === 0 ? undefined : this.watches.get(message.worker);
    if (watch !== undefined) {
      this.heard(watch, message);
    }
    return true;
  }

  private heard(watch: Watch, message: ToManager): void {
    const { worker, incarnation } = message;
    const host = watch.host;
    const showsAll = message.kind === 'heartbeat' && message.sentAtUs >= watch.healedAtUs;
    if (showsAll && incarnation === host.incarnation && this.canSpeak(host) && !this.isKeptBeating(worker)) {
      this.endWatch(watch);
    } else {
      this.awaitSilence(watch, this.world.engine.nowUs);
    }
    if (watch.isSilent) {
      watch.isSilent = false;
      this.world.hosts.manager.receive({ kind: 'worker-heard', worker, incarnation });
    }
  }

  private beginWatch(host: WorkerHost): Watch {
    const { engine, topology } = this.world;
    const watch: Watch = { host, healedAtUs: 0, isSilent: false, silenceEvent: NO_EVENT, beatEvent: NO_EVENT };
    this.watches.set(host.id, watch);
    this.awaitSilence(watch, engine.nowUs - this.sinceLastBeatUs(host) + topology.latencyUs(host.id, MANAGER));
    return watch;
  }

  private endWatch(watch: Watch): void {
    this.world.engine.cancel(watch.silenceEvent);
    this.world.engine.cancel(watch.beatEvent);
    this.watches.delete(watch.host.id);
  }

  private sinceLastBeatUs(host: WorkerHost): number {
    return (this.world.engine.nowUs - host.upSinceUs) % this.world.scenario.scheduler.heartbeat.intervalUs;
  }

  private canSpeak(host: WorkerHost): boolean {
    return host.isActive && !this.world.interference.isCut(host.id, MANAGER);
  }

  private isKeptBeating(worker: WorkerId): boolean {
    return this.beatKeepers.size > 0 && [...this.beatKeepers].some((isWanted) => isWanted(worker));
  }

  /** A worker that cannot be heard sends no heartbeats, so that a long outage costs nothing. */
  private awaitBeat(watch: Watch): void {
    const { engine, scenario } = this.world;
    if (watch.beatEvent === NO_EVENT && this.canSpeak(watch.host)) {
      const untilNextUs = scenario.scheduler.heartbeat.intervalUs - this.sinceLastBeatUs(watch.host);
      watch.beatEvent = engine.after(untilNextUs, this.beat, watch);
    }
  }

  private readonly beat = (watch: Watch): void => {
    watch.beatEvent = NO_EVENT;
    if (this.canSpeak(watch.host)) {
      this.awaitBeat(watch);
      watch.host.receive({ kind: 'heartbeat-due' });
    }
  };

  private awaitSilence(watch: Watch, lastHeardUs: number): void {
    const { engine, scenario } = this.world;
    engine.cancel(watch.silenceEvent);
    watch.silenceEvent = engine.at(lastHeardUs + scenario.scheduler.heartbeat.timeoutUs, this.noticeSilence, watch);
  }

  private readonly noticeSilence = (watch: Watch): void => {
    watch.silenceEvent = NO_EVENT;
    watch.isSilent = true;
    this.world.hosts.manager.receive({
      kind: 'worker-silent',
      worker: watch.host.id,
      incarnation: watch.host.incarnation,
    });
  };

  /** Across a cut link the close goes unseen, and only the silence tells. */
  private readonly noticeClose = (closed: ConnectionEvent): void => {
    const { worker, incarnation } = closed;
    if (this.world.interference.isCut(worker, MANAGER)) {
      return;
    }
    const watch = this.watches.get(worker);
    if (watch?.host.incarnation === incarnation) {
      this.endWatch(watch);
    }
    this.closedIncarnations.set(worker, incarnation);
    this.world.hosts.manager.receive(closed);
  };
}
