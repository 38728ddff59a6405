import type { HostId, WorkerId } from '../../src/protocol/ids.js';
import { CLIENT, MANAGER } from '../../src/protocol/ids.js';
import type { HostServices } from './host.js';
import { Host } from './host.js';
import type { WorkerHost } from './worker-host.js';

/** Every host of a run, by its id. */
export class HostTable {
  readonly manager: Host;
  /** With those that a system's further managers run on, which are also among the `workers`. */
  readonly managers: readonly Host[];
  /** The user's machine. It sits beside the manager, with no link between them. */
  readonly client: Host;

  constructor(
    services: HostServices,
    readonly workers: readonly WorkerHost[],
  ) {
    this.manager = new Host(services, MANAGER);
    this.managers = [this.manager, ...workers.filter(({ config }) => config.isManager)];
    this.client = new Host(services, CLIENT);
  }

  get(id: HostId): Host {
    if (id >= 0) {
      return this.worker(id);
    }
    return id === MANAGER ? this.manager : this.client;
  }

  worker(id: WorkerId): WorkerHost {
    return this.workers[id] as WorkerHost;
  }
}
