import type { WorkerId } from '../../../src/protocol/ids.js';

interface Connection {
  readonly incarnation: number;
  isOpen: boolean;
}

/** Which incarnation of each worker the manager talks to. A scheduler sees only that workers join and are lost. */
export class Connections {
  private readonly byWorker: Map<WorkerId, Connection> = new Map();

  isOpen(worker: WorkerId): boolean {
    return this.byWorker.get(worker)?.isOpen ?? false;
  }

  incarnationOf(worker: WorkerId): number {
    return this.byWorker.get(worker)?.incarnation ?? 0;
  }

  open(worker: WorkerId, incarnation: number): void {
    this.byWorker.set(worker, { incarnation, isOpen: true });
  }

  /** Closes the connection if it is open to this incarnation or an earlier one, and says whether it did. */
  closeUpTo(worker: WorkerId, incarnation: number): boolean {
    const connection = this.byWorker.get(worker);
    if (!connection?.isOpen || connection.incarnation > incarnation) {
      return false;
    }
    connection.isOpen = false;
    return true;
  }
}
