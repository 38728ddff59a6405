import { totalCores } from '../../../src/protocol/capacity.js';
import type { TaskId } from '../../../src/protocol/ids.js';
import type { Dispatch } from '../../../src/protocol/messages.js';
import { append, takeAll } from '../../../src/support/maps.js';
import type { HostTable } from '../host-table.js';
import type { WorkerHost } from '../worker-host.js';

/**
 * A task that spans workers holds them all while it runs. An agent sees only its own part, and takes itself for idle
 * once that has ended, so whoever retires workers must ask the manager, as an elastic pool does.
 */
export class Allocations {
  private readonly hostsOfTask: Map<TaskId, WorkerHost[]> = new Map();

  constructor(private readonly hosts: HostTable) {}

  dispatched({ task, worker, cores, spec }: Dispatch): void {
    const host = cores < totalCores(spec) ? this.hosts.workers[worker] : undefined;
    if (host !== undefined) {
      host.allocate();
      append(this.hostsOfTask, task, host);
    }
  }

  stoppedRunning(task: TaskId): void {
    if (this.hostsOfTask.size > 0) {
      this.release(task);
    }
  }

  private release(task: TaskId): void {
    for (const host of takeAll(this.hostsOfTask, task)) {
      host.deallocate();
    }
  }
}
