import type { TaskId, WorkerId } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { Heartbeat } from '../../../src/protocol/messages.js';
import type { WorkerInput } from '../../../src/protocol/worker-io.js';
import { randomStream } from '../../engine/random.js';
import type { Seams } from '../../scenario/part.js';
import type { Program } from '../host.js';
import type { Services } from '../services.js';
import type { WorkerHost } from '../worker-host.js';
import { Allocations } from './allocations.js';
import type { ClientInput } from './client.js';
import { Client } from './client.js';
import type { HostPrograms } from './host-programs.js';
import type { ManagerSurroundings } from './manager-program.js';
import { ManagerProgram } from './manager-program.js';
import { Messages } from './messages.js';
import { PoolProgram } from './pool-program.js';
import { WorkMeter } from './work-meter.js';
import { WorkerProgram } from './worker-program.js';

/** Puts our own programs on a world's hosts: the manager, an agent on each worker, and the client. */
export class Programs implements HostPrograms {
  private readonly client: Client;
  private readonly meter: WorkMeter;
  private hasStarted: boolean = false;
  /** The latest incarnation's. */
  private manager: ManagerProgram | undefined = undefined;

  constructor(
    private readonly world: Services,
    seams: Seams,
  ) {
    const { engine, trace, scenario, external, errors, hosts, interference, streams, processes } = world;
    const common = { engine, trace, scenario, external, errors, hosts, streams, seams, messages: new Messages(world) };
    const sizes = (): HeldSize[] => [...(this.manager?.sizes() ?? []), ...this.client.sizes()];
    const meter = new WorkMeter(trace, scenario.costs, scenario.workload.taskCount, sizes);
    // Spreads come last: V8 gives each `{ ...a, b }` a class of its own, and code that has met many is slow for good.
    const client = new Client({ interference, meter, ...common });
    const random = randomStream(scenario.seed, 'manager');
    const forManager = { meter, client, random, allocations: new Allocations(hosts), ...common };
    const forWorkers = { processes, introduce: (hello: Heartbeat): boolean => this.introduce(hello), ...common };
    this.meter = meter;
    this.client = client;
    hosts.client.install(() => client);
    hosts.manager.install(() => this.buildManager(forManager));
    for (const host of hosts.workers) {
      host.install(() => new WorkerProgram(forWorkers, host));
    }
  }

  /** Brings up the manager and the workers that it knows from the start, and schedules the later ones. */
  start(absent: ReadonlySet<WorkerId>): void {
    const { hosts, external } = this.world;
    hosts.manager.start();
    if (hosts.workers.some((worker) => !worker.isProvided)) {
      new PoolProgram(this.world).start();
    }
    for (const worker of this.workersInOrderOfJoining()) {
      if (worker.config.joinAtUs > 0) {
        external.at(worker.config.joinAtUs, () => worker.start());
      } else if (!absent.has(worker.id)) {
        worker.start();
      }
    }
    this.hasStarted = true;
  }

  hasEnded(task: TaskId): boolean {
    return this.client.hasEnded(task);
  }

  get isBusy(): boolean {
    return this.manager?.isBusy === true;
  }

  abandon(): void {
    this.hasStarted = true;
    this.manager?.close();
  }

  close(): void {
    this.meter.sample();
    this.manager?.close();
  }

  private buildManager(surroundings: ManagerSurroundings): Program {
    if (this.manager !== undefined) {
      this.world.engine.after(0, () => this.reconnect(), undefined);
    }
    this.manager = new ManagerProgram(surroundings);
    return this.manager;
  }

  /** Whoever had a connection to the manager makes a new one, and says where it stands. */
  private reconnect(): void {
    const { client, workers } = this.world.hosts;
    client.receive<ClientInput>({ kind: 'manager-restarted' });
    for (const worker of workers) {
      worker.receive<WorkerInput>({ kind: 'heartbeat-due' });
    }
  }

  private introduce(hello: Heartbeat): boolean {
    if (!this.hasStarted) {
      this.manager?.prepare(hello);
    }
    return !this.hasStarted;
  }

  private workersInOrderOfJoining(): readonly WorkerHost[] {
    const { hosts, scenario } = this.world;
    if (scenario.scheduler.workerOrder === 'listed') {
      return hosts.workers;
    }
    const random = randomStream(scenario.seed, 'worker order');
    const lots = hosts.workers.map((worker) => ({ worker, lot: random() }));
    return lots.sort((a, b) => a.lot - b.lot).map(({ worker }) => worker);
  }
}
