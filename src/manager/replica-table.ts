import { type FileId, MANAGER, NONE } from '../protocol/ids.js';
import type { ReplicaBelief } from '../protocol/manager-io.js';
import type { FileSpec } from '../protocol/task.js';
import type { ManagerOutbox } from './manager-outbox.js';
import type { FileRecord, Replica } from './records.js';
import type { WorkerRecord } from './worker-record.js';

export function exists(file: FileRecord): boolean {
  return file.isOnManager || file.readyCount > 0;
}

export function isRecorded(replica: Replica): boolean {
  return replica.file.replicas.get(replica.worker.id) === replica;
}

/** Where the manager believes each file to be. */
export class ReplicaTable {
  private readonly files: Map<FileId, FileRecord> = new Map();

  constructor(private readonly outbox: ManagerOutbox) {}

  find(file: FileId): FileRecord | undefined {
    return this.files.get(file);
  }

  recordOf(spec: FileSpec): FileRecord {
    let file = this.files.get(spec.id);
    if (file === undefined) {
      file = {
        spec,
        replicas: new Map(),
        readyCount: 0,
        isOnManager: spec.producer === NONE,
        readersLeft: spec.readers,
        failedReplications: 0,
        unfetchableFrom: undefined,
        unserved: undefined,
      };
      this.files.set(spec.id, file);
    }
    return file;
  }

  addPending(file: FileRecord, worker: WorkerRecord): Replica {
    const replica = this.add(file, worker);
    this.announce(replica, 'pending');
    return replica;
  }

  markReady(file: FileRecord, worker: WorkerRecord): Replica {
    const replica = file.replicas.get(worker.id) ?? this.add(file, worker);
    replica.sinceUs = this.outbox.nowUs;
    if (!replica.isReady) {
      replica.isReady = true;
      file.readyCount += 1;
      this.announce(replica, 'ready');
    }
    return replica;
  }

  markOnManager(file: FileRecord): void {
    file.isOnManager = true;
    this.outbox.emit({ kind: 'replica-belief', file: file.spec.id, host: MANAGER, belief: 'ready' });
  }

  remove(replica: Replica): void {
    const { file, worker } = replica;
    file.replicas.delete(worker.id);
    file.readyCount -= replica.isReady ? 1 : 0;
    worker.removeReplica(file.spec.id);
    worker.source.wanted.delete(file);
    worker.fileBytes -= file.spec.bytes;
    this.announce(replica, 'gone');
  }

  private add(file: FileRecord, worker: WorkerRecord): Replica {
    const sinceUs = this.outbox.nowUs;
    const replica: Replica = { file, worker, isReady: false, sinceUs, failures: 0, readers: 0, transfer: undefined };
    file.replicas.set(worker.id, replica);
    worker.addReplica(replica);
    worker.fileBytes += file.spec.bytes;
    return replica;
  }

  private announce({ file, worker }: Replica, belief: ReplicaBelief['belief']): void {
    this.outbox.emit({ kind: 'replica-belief', file: file.spec.id, host: worker.id, belief });
  }
}
