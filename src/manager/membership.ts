import type { TimerId } from '../protocol/ids.js';
import { NONE } from '../protocol/ids.js';
import type { ConnectionEvent } from '../protocol/manager-io.js';
import type { Heartbeat } from '../protocol/messages.js';
import { TaskState } from '../protocol/task-state.js';
import type { FileRecovery } from './file-recovery.js';
import type { Outcomes } from './outcomes.js';
import type { FileRecord } from './records.js';
import { exists, isRecorded } from './replica-table.js';
import { replicate } from './replication.js';
import { type ManagerState, sendEvict, sendKill } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

/** Admits and drops workers, and brings the manager's beliefs into line with their heartbeats. */
export class Membership {
  private readonly unconfirmed: Set<WorkerRecord> = new Set();
  private reportDeadline: TimerId = NONE;

  constructor(
    private readonly state: ManagerState,
    private readonly outcomes: Outcomes,
    private readonly transfers: Transfers,
    private readonly recovery: FileRecovery,
  ) {}

  /** After a restart, a worker gets no task until it reports. One that does not may have ended unseen. */
  awaitReports(): void {
    const { workers, outbox, settings } = this.state;
    for (const worker of workers.all.filter(({ isConnected }) => isConnected)) {
      this.unconfirmed.add(worker);
      workers.setConfirmed(worker, false);
    }
    if (this.unconfirmed.size > 0) {
      this.reportDeadline = outbox.after(settings.heartbeat.timeoutUs, () => {
        for (const worker of this.unconfirmed) {
          this.drop(worker, 'silent');
        }
      });
    }
  }

  /** News of a later incarnation's end means that the known one has ended too. */
  connectionChanged(event: ConnectionEvent): void {
    const worker = this.state.workers.get(event.worker);
    if (event.kind === 'worker-heard') {
      if (!worker?.isConnected) {
        this.state.outbox.emit({ kind: 'ping', worker: event.worker, incarnation: event.incarnation });
      }
    } else if (worker?.isConnected && worker.incarnation <= event.incarnation) {
      this.drop(worker, event.kind === 'worker-closed' ? 'closed' : 'silent');
    }
  }

  heartbeat(heartbeat: Heartbeat): void {
    const { workers, ready, outbox, journal } = this.state;
    const known = workers.get(heartbeat.worker);
    if (known !== undefined && heartbeat.incarnation < known.incarnation) {
      return;
    }
    // Until a worker knows this epoch, an order of the last manager's may still change what it holds.
    if ((heartbeat.epoch ?? 0) !== (journal?.epoch ?? 0)) {
      outbox.emit({ kind: 'ping', worker: heartbeat.worker, incarnation: heartbeat.incarnation });
      return;
    }
    if (known?.isConnected && heartbeat.incarnation > known.incarnation) {
      this.drop(known, 'closed');
    }
    const isJoining = !known?.isConnected;
    const worker = isJoining ? this.join(heartbeat) : known;
    this.stopAwaiting(worker);
    if (heartbeat.draining && !worker.isDraining) {
      workers.drain(worker);
    }
    this.reconcileAttempts(worker, heartbeat);
    if (worker.replicas.size > 0) {
      this.reconcileKnownFiles(worker, heartbeat);
    }
    if (heartbeat.files.length + heartbeat.awaitedFiles.length > 0) {
      this.reconcileUnknownFiles(worker, heartbeat);
    }
    if (isJoining) {
      ready.workerJoined();
    }
  }

  private join({ worker, incarnation, capacity, features }: Heartbeat): WorkerRecord {
    const hello = { worker, incarnation, capacity, features };
    this.state.journal?.write({ kind: 'hello', hello });
    return this.state.workers.join(hello);
  }

  private stopAwaiting(worker: WorkerRecord): void {
    if (this.unconfirmed.delete(worker)) {
      this.state.workers.setConfirmed(worker, true);
    }
    if (this.unconfirmed.size === 0) {
      this.state.outbox.cancel(this.reportDeadline);
    }
  }

  private drop(worker: WorkerRecord, belief: 'closed' | 'silent'): void {
    this.state.workers.leave(worker, belief);
    this.stopAwaiting(worker);
    const replicas = [...worker.replicas.values()];
    for (const replica of replicas) {
      this.transfers.discard(replica);
    }
    this.outcomes.workerLost(worker);
    for (const { file } of replicas) {
      this.makeUpForLostCopy(file);
    }
  }

  private makeUpForLostCopy(file: FileRecord): void {
    const { recompute, replicate: restoresReplicas } = this.state.settings.afterLoss;
    if (restoresReplicas) {
      replicate(this.state, this.transfers, file);
    }
    const isMissed = recompute === 'at-once' && !exists(file) && file.readersLeft > 0;
    // A producer that is not done yet will run again anyway.
    if (isMissed && this.state.tasks.state(file.spec.producer) === TaskState.DONE) {
      this.recovery.recover(file.spec);
    }
  }

  /** Whether the worker must have known of a request by the time that it sent the heartbeat. */
  private isOverdue(sinceUs: number, heartbeat: Heartbeat): boolean {
    return sinceUs + this.state.settings.requestTimeoutUs <= heartbeat.sentAtUs;
  }

  private reconcileAttempts(worker: WorkerRecord, heartbeat: Heartbeat): void {
    for (const result of heartbeat.recentResults) {
      this.outcomes.result(result);
    }
    for (const { task, attempt } of heartbeat.attempts) {
      if (worker.attempts.find(attempt) === undefined) {
        sendKill(this.state, worker, task, attempt);
      }
    }
    if (worker.attempts.size > 0) {
      this.giveUpUnanswered(worker, heartbeat);
    }
  }

  private giveUpUnanswered(worker: WorkerRecord, heartbeat: Heartbeat): void {
    const held = new Set(heartbeat.attempts.map(({ attempt }) => attempt));
    for (const attempt of worker.attempts.list()) {
      if (!held.has(attempt.id) && !attempt.hasSucceeded && this.isOverdue(attempt.sentAtUs, heartbeat)) {
        this.outcomes.lose(attempt, 'unanswered');
      }
    }
  }

  private reconcileKnownFiles(worker: WorkerRecord, heartbeat: Heartbeat): void {
    const stored = new Set(heartbeat.files);
    const fetching = new Set(heartbeat.transfers);
    for (const [file, replica] of [...worker.replicas]) {
      const isInDoubt = replica.isReady || (replica.transfer !== undefined && !fetching.has(replica.transfer.id));
      if (!isRecorded(replica) || replica.sinceUs > heartbeat.sentAtUs) {
        continue;
      }
      if (stored.has(file) && !replica.isReady) {
        this.transfers.confirm(replica.file, worker);
      } else if (!stored.has(file) && isInDoubt && this.isOverdue(replica.sinceUs, heartbeat)) {
        this.transfers.discard(replica);
      }
    }
  }

  /** A worker that was given up for lost may come back with files that are worth having. */
  private reconcileUnknownFiles(worker: WorkerRecord, heartbeat: Heartbeat): void {
    const { replicas, tasks } = this.state;
    const comingOutputs = new Set(
      worker.attempts.list().flatMap(({ spec }) => spec.outputs.map((output) => output.id)),
    );
    for (const id of heartbeat.files) {
      if (worker.hasReplica(id) || comingOutputs.has(id)) {
        continue;
      }
      const file = replicas.find(id);
      const isUsable = file !== undefined && (file.isOnManager || tasks.state(file.spec.producer) === TaskState.DONE);
      if (isUsable) {
        this.transfers.confirm(file, worker);
      } else {
        sendEvict(this.state, worker, id);
      }
    }
    for (const id of heartbeat.awaitedFiles) {
      if (!worker.hasReplica(id)) {
        sendEvict(this.state, worker, id);
      }
    }
  }
}
