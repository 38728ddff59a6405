import { type FileId, MANAGER, type TransferId } from '../protocol/ids.js';
import type { Download, FetchFailed, Stored } from '../protocol/messages.js';
import type { SourceView } from '../seams/recovery.js';
import { Fifo } from '../support/fifo.js';
import { type FileRecord, type FileSource, newFileSource, type Replica, type Transfer } from './records.js';
import { exists, isRecorded } from './replica-table.js';
import { type ManagerState, sendEvict } from './state.js';
import { TransferAudit } from './transfer-audit.js';
import type { WorkerRecord } from './worker-record.js';

/** A source, and its copy of the file unless it is the manager. */
interface Supplier {
  readonly source: FileSource;
  readonly replica: Replica | undefined;
}

/** Moves files to workers, within each source's limit on transfers at once. */
export class Transfers implements SourceView {
  private readonly active: Map<TransferId, Transfer> = new Map();
  private readonly managerSource: FileSource = newFileSource(MANAGER);
  nextId: TransferId = 0;
  private readonly audit: TransferAudit;

  constructor(private readonly state: ManagerState) {
    this.audit = new TransferAudit(state, () => this.active.values());
  }

  get activeCount(): number {
    return this.active.size;
  }

  newId(): TransferId {
    return this.nextId++;
  }

  hasFreeSource(fileId: FileId): boolean {
    const file = this.state.replicas.find(fileId);
    return file !== undefined && this.bestSupplier(file) !== undefined;
  }

  /** Records a pending copy, and starts its transfer as soon as a source has a free slot. */
  request(file: FileRecord, worker: WorkerRecord): Replica {
    const replica = this.state.replicas.addPending(file, worker);
    this.supply(replica);
    return replica;
  }

  supply(replica: Replica): void {
    const { file } = replica;
    const supplier = file.unserved === undefined ? this.bestSupplier(file) : undefined;
    if (supplier !== undefined) {
      this.start(replica, supplier);
      return;
    }
    if (file.unserved === undefined) {
      file.unserved = new Fifo();
      for (const { source } of this.suppliersOf(file)) {
        source.wanted.add(file);
      }
    }
    file.unserved.push(replica);
  }

  /** A worker has the whole file, by fetching it or by making it. */
  confirm(file: FileRecord, worker: WorkerRecord): void {
    const replica = this.state.replicas.markReady(file, worker);
    if (file.unserved !== undefined) {
      worker.source.wanted.add(file);
    }
    this.finishTransferTo(replica);
    this.fillSlots(worker.source);
    this.state.ready.wakeReadersOf(file.spec.id);
  }

  /** Forgets a copy, and tells its worker to do the same. */
  discard(replica: Replica): void {
    sendEvict(this.state, replica.worker, replica.file.spec.id);
    this.forget(replica);
  }

  stored(message: Stored): void {
    const transfer = this.active.get(message.transfer);
    if (transfer === undefined) {
      return;
    }
    if (transfer.sourceReplica !== undefined) {
      transfer.sourceReplica.failures = 0;
    }
    this.confirm(transfer.target.file, transfer.target.worker);
  }

  /** Returns the file, unless the news is stale. */
  failed({ transfer: id, file, cause }: FetchFailed): FileRecord | undefined {
    const transfer = this.active.get(id);
    if (transfer === undefined) {
      return undefined;
    }
    const { source, sourceReplica, target } = transfer;
    if (sourceReplica !== undefined && cause !== 'disk-full') {
      sourceReplica.failures += 1;
    }
    const failures = sourceReplica?.failures ?? 0;
    const decision = this.state.policy.afterFailedTransfer({ file, source: source.host, cause, failures });
    if (decision.restSourcesUs > 0) {
      this.rest(source, decision.restSourcesUs);
      this.rest(target.worker.source, decision.restSourcesUs);
    }
    if (decision.dropSourceReplica && sourceReplica !== undefined && isRecorded(sourceReplica)) {
      this.discard(sourceReplica);
      target.file.unfetchableFrom ??= new Set();
      target.file.unfetchableFrom.add(sourceReplica.worker);
    }
    this.forget(target);
    return target.file;
  }

  download({ transfer, file, worker }: Download): void {
    if (this.active.has(transfer)) {
      this.state.outbox.emit({ kind: 'send-stream', transfer, file, to: worker });
    }
  }

  private forget(replica: Replica): void {
    const file = replica.file;
    this.state.replicas.remove(replica);
    this.finishTransferTo(replica);
    if (file.unserved !== undefined && !exists(file)) {
      // The last source is gone. Evicting makes the workers give back the attempts that wait for it.
      for (let waiting = this.nextUnserved(file); waiting !== undefined; waiting = this.nextUnserved(file)) {
        sendEvict(this.state, waiting.worker, file.spec.id);
        this.state.replicas.remove(waiting);
      }
    }
  }

  private start(target: Replica, { source, replica: sourceReplica }: Supplier): void {
    const { outbox, context } = this.state;
    const transfer: Transfer = { id: this.newId(), target, source, sourceReplica };
    this.active.set(transfer.id, transfer);
    target.transfer = transfer;
    target.sinceUs = outbox.nowUs;
    source.busySlots += 1;
    if (sourceReplica !== undefined) {
      sourceReplica.readers += 1;
    }
    context.countWork('transfer', 1);
    const { id: worker, incarnation } = target.worker;
    const file = target.file.spec.id;
    outbox.emit({ kind: 'fetch', worker, incarnation, transfer: transfer.id, file, source: source.host });
    this.audit.transferStarted();
  }

  private finishTransferTo(replica: Replica): void {
    const transfer = replica.transfer;
    if (transfer === undefined) {
      return;
    }
    replica.transfer = undefined;
    this.active.delete(transfer.id);
    transfer.source.busySlots -= 1;
    if (transfer.sourceReplica !== undefined) {
      transfer.sourceReplica.readers -= 1;
    }
    this.fillSlots(transfer.source);
  }

  private fillSlots(source: FileSource): void {
    if (this.state.workers.get(source.host)?.isConnected === false) {
      return;
    }
    for (const file of source.wanted) {
      while (this.hasFreeSlot(source)) {
        const target = this.nextUnserved(file);
        if (target === undefined) {
          source.wanted.delete(file);
          break;
        }
        this.start(target, { source, replica: file.replicas.get(source.host) });
      }
      if (!this.hasFreeSlot(source)) {
        return;
      }
    }
  }

  /** Skips copies that were given up, or made on the spot, while they waited. */
  private nextUnserved(file: FileRecord): Replica | undefined {
    let replica = file.unserved?.shift();
    while (replica !== undefined && (replica.isReady || !replica.worker.isConnected || !isRecorded(replica))) {
      replica = file.unserved?.shift();
    }
    if (replica === undefined) {
      file.unserved = undefined;
    }
    return replica;
  }

  private rest(source: FileSource, durationUs: number): void {
    const outbox = this.state.outbox;
    source.restingUntilUs = outbox.nowUs + durationUs;
    outbox.after(durationUs, () => this.fillSlots(source));
  }

  private hasFreeSlot(source: FileSource): boolean {
    const { settings, outbox } = this.state;
    return source.busySlots < settings.transfers.perSource && source.restingUntilUs <= outbox.nowUs;
  }

  private *suppliersOf(file: FileRecord): Generator<Supplier> {
    for (const replica of file.replicas.values()) {
      if (replica.isReady) {
        yield { source: replica.worker.source, replica };
      }
    }
    if (file.isOnManager) {
      yield { source: this.managerSource, replica: undefined };
    }
  }

  /** Prefers a copy that has not failed, and then the least busy source. */
  private bestSupplier(file: FileRecord): Supplier | undefined {
    const slots = this.state.settings.transfers.perSource;
    let best: Supplier | undefined;
    let bestPenalty = Infinity;
    for (const supplier of this.suppliersOf(file)) {
      const penalty = (supplier.replica?.failures ?? 0) * slots + supplier.source.busySlots;
      if (penalty < bestPenalty && this.hasFreeSlot(supplier.source)) {
        best = supplier;
        bestPenalty = penalty;
      }
      if (bestPenalty === 0) {
        break;
      }
    }
    return best;
  }
}
