import type { HostId } from '../../../src/protocol/ids.js';
import { CLIENT, MANAGER } from '../../../src/protocol/ids.js';
import type { Scenario } from '../../scenario/scenario.js';
import { Names } from '../wire/names.js';

/** Names as in the scheduler's protocol, and also those of the managers and the client. */
export class HostNames extends Names {
  constructor(private readonly scenario: Scenario) {
    super({ workload: scenario.workload, workers: scenario.cluster.workers });
  }

  override host(host: HostId): string {
    return host === CLIENT ? 'client' : super.host(host);
  }

  hostId(name: unknown): HostId | undefined {
    if (name === 'manager' || name === 'client') {
      return name === 'manager' ? MANAGER : CLIENT;
    }
    return this.workerId(name);
  }

  roleOf(name: unknown): 'manager' | 'worker' | 'client' | undefined {
    const host = this.hostId(name);
    if (host === undefined || host === CLIENT) {
      return host === CLIENT ? 'client' : undefined;
    }
    return host === MANAGER || this.scenario.cluster.workers[host]?.isManager ? 'manager' : 'worker';
  }
}
