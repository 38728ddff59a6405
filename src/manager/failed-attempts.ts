import { type FileId, NONE, type TaskId } from '../protocol/ids.js';
import type { Reason } from '../protocol/reasons.js';
import type { RetryDecision } from '../seams/recovery.js';
import { getOrCreate } from '../support/maps.js';
import { PeerComparison } from './peer-comparison.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

interface TaskFailures {
  failures: number;
  otherSetbacks: number;
  readonly avoided: Set<WorkerRecord>;
}

/** Counts what has gone wrong for each unfinished task, and carries out the recovery policy's side effects. */
export class FailedAttempts {
  private readonly byTask: Map<TaskId, TaskFailures> = new Map();
  /** Kept only once a task has failed. */
  private peers: PeerComparison | undefined = undefined;

  constructor(
    private readonly state: ManagerState,
    private readonly transfers: Transfers,
  ) {}

  get size(): number {
    return this.byTask.size;
  }

  avoidedBy(task: TaskId): ReadonlySet<WorkerRecord> | undefined {
    const avoided = this.byTask.size === 0 ? undefined : this.byTask.get(task)?.avoided;
    return avoided?.size === 0 ? undefined : avoided;
  }

  /** Keeps the task off this worker while any other could run it. */
  avoid(task: TaskId, worker: WorkerRecord): void {
    this.of(task).avoided.add(worker);
  }

  started(lead: Attempt): void {
    this.peers?.started(lead, this.failuresOf(lead.task));
  }

  succeeded(part: Attempt): void {
    this.state.policy.afterSuccess?.(part.worker.id);
    this.peers?.succeeded(part, this.failuresOf(part.task));
  }

  count(task: TaskId, reason: Reason): TaskFailures {
    const counts = this.of(task);
    counts[reason === 'task-failed' ? 'failures' : 'otherSetbacks'] += 1;
    return counts;
  }

  record(attempt: Attempt, reason: Reason, missingInput: FileId = NONE): RetryDecision {
    const { task, worker } = attempt;
    const failingShare = reason === 'task-failed' ? this.compareWithPeers(attempt) : 1;
    const counts = this.count(task, reason);
    const { failures, otherSetbacks } = counts;
    const setback = { task, worker: worker.id, reason, failures, otherSetbacks, failingShare };
    const decision = this.state.policy.afterSetback(setback);
    if (decision.avoidWorker) {
      counts.avoided.add(worker);
    }
    if (decision.excludeWorkerUs > 0 && worker.isConnected) {
      this.state.workers.exclude(worker, decision.excludeWorkerUs);
    }
    // A record younger than the attempt belongs to a later request, about which the worker has said nothing.
    const replica = worker.replicas.get(missingInput);
    if (decision.distrustInput && replica !== undefined && replica.sinceUs <= attempt.sentAtUs) {
      this.transfers.discard(replica);
    }
    return decision;
  }

  forget(task: TaskId): void {
    if (this.byTask.size > 0) {
      this.byTask.delete(task);
    }
  }

  private compareWithPeers(failed: Attempt): number {
    const { workers, attempts } = this.state;
    if (this.peers === undefined) {
      this.peers = new PeerComparison();
      for (const attempt of workers.all.flatMap((worker) => worker.attempts.list())) {
        this.started(attempt);
      }
    }
    return this.peers.failed(failed, this.failuresOf(failed.task), attempts.nextId);
  }

  private failuresOf(task: TaskId): number {
    return this.byTask.get(task)?.failures ?? 0;
  }

  private of(task: TaskId): TaskFailures {
    return getOrCreate(this.byTask, task, () => ({ failures: 0, otherSetbacks: 0, avoided: new Set<WorkerRecord>() }));
  }
}
