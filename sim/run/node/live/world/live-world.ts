import type { Socket } from 'node:net';
import type { WorkerId } from '../../../../../src/protocol/ids.js';
import { assert } from '../../../../../src/support/assert.js';
import type { Scenario, WorkerConfig } from '../../../../scenario/scenario.js';
import { World } from '../../../../world/world.js';
import type { Address, Greeting } from '../net/gate.js';
import type { Briefing } from '../protocol.js';
import { Arrivals } from './arrivals.js';
import { LiveLiveness } from './live-liveness.js';
import { LiveProcesses } from './live-processes.js';
import { LiveStreams } from './live-streams.js';
import { LiveTransport } from './live-transport.js';
import { RemoteWorker } from './remote-worker.js';
import { Site } from './site.js';
import type { WorkerProcess } from './worker-process.js';

/** The world with real processes, sockets and files. Its manager's host, client and faults are the simulation's. */
export class LiveWorld extends World {
  override readonly transport: LiveTransport = new LiveTransport(this);
  override readonly liveness: LiveLiveness = new LiveLiveness(this);
  override readonly streams: LiveStreams = new LiveStreams(this);
  override readonly processes: LiveProcesses = new LiveProcesses(this);

  readonly arrivals: Arrivals;
  private openSite: Site | undefined = undefined;

  constructor(
    scenario: Scenario,
    readonly workerParts: Briefing['parts'],
  ) {
    super(scenario);
    this.arrivals = new Arrivals(this.engine);
  }

  get site(): Site {
    assert(this.openSite !== undefined, 'the live world is not open');
    return this.openSite;
  }

  get workers(): readonly RemoteWorker[] {
    return this.hosts.workers as readonly RemoteWorker[];
  }

  worker(id: number): RemoteWorker {
    return this.workers[id] as RemoteWorker;
  }

  async open(stagedFolder: string | undefined): Promise<void> {
    this.openSite = new Site(stagedFolder, (socket, greeting) => this.admit(socket, greeting));
    await this.site.gate.open();
    this.streams.open();
  }

  close(): void {
    this.openSite?.close();
  }

  /** Tells a new worker and those that are up of each other. */
  introduceToPeers(newcomer: WorkerProcess): void {
    this.announce(newcomer.address as Address);
    for (const { isUp, endedSilently, process } of this.workers) {
      if ((isUp || endedSilently) && process?.address !== undefined && process !== newcomer) {
        newcomer.send({ kind: 'peer', address: process.address });
      }
    }
  }

  announce(address: Address): void {
    for (const worker of this.workers) {
      worker.send({ kind: 'peer', address });
    }
  }

  protected override newWorker(id: WorkerId, config: WorkerConfig): RemoteWorker {
    return new RemoteWorker(this, id, config);
  }

  private admit(socket: Socket, { from, cargo }: Greeting): void {
    const process = this.workers[from.host]?.process;
    if (cargo !== undefined) {
      this.streams.receive(socket, from.host, cargo);
    } else if (process?.incarnation === from.incarnation && process.address === undefined) {
      process.attach(socket, from);
    } else {
      socket.destroy();
    }
  }
}
