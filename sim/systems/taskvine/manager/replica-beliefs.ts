import type { FileId, WorkerId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { ReplicaBelief } from '../../../../src/protocol/manager-io.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import { recordBelief } from '../../../trace/recorders.js';
import type { Trace } from '../../../trace/trace.js';

type Belief = ReplicaBelief['belief'];

/** Where the manager believes each file to be. That follows from what it has ordered, and from what it has been told. */
export class ReplicaBeliefs {
  private readonly filesByName: Map<string, FileId> = new Map();
  /** By worker, and then by socket: the manager may still hold a dead connection of a worker that has a new one. */
  private readonly held: Map<WorkerId, Map<number, Map<FileId, Belief>>> = new Map();

  constructor(private readonly trace: Trace) {}

  fileNamed(name: string): FileId {
    return this.filesByName.get(name) ?? NONE;
  }

  /** Notes the name that the manager gave a file, unless it is known already. */
  learn(name: string, file: FileId): FileId {
    return getOrCreate(this.filesByName, name, () => file);
  }

  set(worker: WorkerId, socket: number, file: FileId, belief: Belief): void {
    const bySocket = getOrCreate(this.held, worker, () => new Map<number, Map<FileId, Belief>>());
    const overall = (): Belief => {
      const beliefs = [...bySocket.values()].map((files) => files.get(file));
      return (['ready', 'pending'] as const).find((best) => beliefs.includes(best)) ?? 'gone';
    };
    const before = overall();
    getOrCreate(bySocket, socket, () => new Map<FileId, Belief>()).set(file, belief);
    if (overall() !== before) {
      recordBelief(this.trace, { kind: 'replica-belief', file, host: worker, belief: overall() });
    }
  }

  forget(worker: WorkerId, socket: number): void {
    for (const file of this.held.get(worker)?.get(socket)?.keys() ?? []) {
      this.set(worker, socket, file, 'gone');
    }
    this.held.get(worker)?.delete(socket);
  }
}
