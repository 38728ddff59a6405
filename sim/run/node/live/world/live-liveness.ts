import type { WorkerId } from '../../../../../src/protocol/ids.js';
import type { ToManager } from '../../../../../src/protocol/messages.js';
import type { HostEvent } from '../../../../world/host.js';
import type { Liveness } from '../../../../world/liveness.js';
import type { PublicPart } from '../../../../world/services.js';
import type { WorkerHost } from '../../../../world/worker-host.js';
import type { LiveWorld } from './live-world.js';

/** A worker's connection, as the manager's side sees it. */
interface Line {
  readonly incarnation: number;
  heardUs: number;
  /** When the last two heartbeats that got through were sent, the earlier first. */
  beatsUs: readonly [number, number];
  isSilent: boolean;
  /** Its worker has lost power, so the manager is never to see it close. */
  staysOpen: boolean;
}

/** Tells the manager when a connection closes, falls silent or is heard again. Every heartbeat is real. */
export class LiveLiveness implements PublicPart<Liveness> {
  private readonly lines: Map<WorkerId, Line> = new Map();
  private readonly closedIncarnations: Map<WorkerId, number> = new Map();

  constructor(private readonly world: LiveWorld) {}

  // These three make a simulated worker's heartbeats real, and so have nothing to do here.
  keepBeating(): () => void {
    return (): void => undefined;
  }

  suspect(): void {}

  watch(): undefined {}

  workerChanged({ id, incarnation, endedSilently }: WorkerHost, event: HostEvent): void {
    if (event === 'up') {
      const heardUs = this.world.engine.nowUs;
      this.lines.set(id, { incarnation, heardUs, beatsUs: [0, 0], isSilent: false, staysOpen: false });
    } else if (event === 'crashed' || event === 'exited') {
      (this.lines.get(id) as Line).staysOpen = endedSilently;
    }
  }

  admit(message: ToManager): boolean {
    const { worker, incarnation } = message;
    const line = this.lines.get(worker);
    if (line?.incarnation === incarnation) {
      line.heardUs = this.world.engine.nowUs;
      line.beatsUs = message.kind === 'heartbeat' ? [line.beatsUs[1], message.sentAtUs] : line.beatsUs;
      if (line.isSilent) {
        line.isSilent = false;
        this.world.hosts.manager.receive({ kind: 'worker-heard', worker, incarnation });
      }
    }
    return incarnation > (this.closedIncarnations.get(worker) ?? -1);
  }

  connectionClosed(worker: WorkerId, incarnation: number): void {
    this.world.arrivals.atHorizon(() => {
      const line = this.lines.get(worker);
      if (line?.incarnation === incarnation && !line.staysOpen) {
        this.lines.delete(worker);
        this.closedIncarnations.set(worker, incarnation);
        this.world.hosts.manager.receive({ kind: 'worker-closed', worker, incarnation });
      }
    });
  }

  noticeSilences(): void {
    const { engine, scenario, hosts } = this.world;
    for (const [worker, line] of this.lines) {
      if (!line.isSilent && engine.nowUs - line.heardUs >= scenario.scheduler.heartbeat.timeoutUs) {
        line.isSilent = true;
        hosts.manager.receive({ kind: 'worker-silent', worker, incarnation: line.incarnation });
      }
    }
  }

  /** Whether each connection is known to be silent, or has brought two heartbeats that were sent after this time. */
  isSettledSince(sinceUs: number): boolean {
    return [...this.lines.values()].every(({ isSilent, beatsUs }) => isSilent || beatsUs[0] > sinceUs);
  }
}
