import type { AttemptId, FileId, TaskId } from '../protocol/ids.js';
import type { Result } from '../protocol/messages.js';
import type { Eviction, Reason } from '../protocol/reasons.js';
import { isFinal, TaskState } from '../protocol/task-state.js';
import type { RetryDecision } from '../seams/recovery.js';
import type { FailedAttempts } from './failed-attempts.js';
import type { Lifecycle } from './lifecycle.js';
import type { Attempt } from './records.js';
import { replicate } from './replication.js';
import { Retrievals } from './retrievals.js';
import type { Speculation } from './speculation.js';
import { type ManagerState, sendEvict, sendKill } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

/** Takes tasks out of RUNNING: to a final state, or back to READY for another try. */
export class Outcomes {
  readonly retrievals: Retrievals;
  /** For attempts that span workers, by the id of rank 0: how many parts have yet to succeed. */
  private readonly partsLeft: Map<AttemptId, number> = new Map();

  constructor(
    private readonly state: ManagerState,
    private readonly lifecycle: Lifecycle,
    private readonly transfers: Transfers,
    private readonly failedAttempts: FailedAttempts,
    private readonly speculation: Speculation | undefined,
  ) {
    this.retrievals = new Retrievals(state, transfers, (attempt, succeeded) => {
      if (succeeded) {
        this.completeWithOutputs(attempt);
      } else {
        this.retry(attempt, 'retrieval-failed');
      }
    });
  }

  /** A result for an attempt that is no longer live is late or repeated, and changes nothing. */
  result(result: Result): void {
    const { worker, attempt: id, outcome, file } = result;
    const attempt = this.state.workers.get(worker)?.attempts.find(id);
    if (attempt === undefined || attempt.hasSucceeded) {
      return;
    }
    this.state.journal?.write(result);
    if (outcome === 'success') {
      this.partSucceeded(attempt);
    } else {
      this.state.attempts.close(attempt);
      this.partFailed(attempt, outcome, file, true);
    }
  }

  /** Gives up an attempt about which its worker will say no more. */
  lose(attempt: Attempt, reason: 'worker-lost' | 'unanswered'): void {
    this.kill(attempt);
    this.partFailed(attempt, reason, undefined, false);
  }

  /** For an attempt that is closed already. Its task fails if it is out of retries. */
  retry(attempt: Attempt, reason: Reason): void {
    this.retryOrFail(attempt, reason, this.failedAttempts.record(attempt, reason));
  }

  workerLost(worker: WorkerRecord): void {
    for (const attempt of worker.attempts.list()) {
      this.lose(attempt, 'worker-lost');
    }
    for (const attempt of this.retrievals.from(worker)) {
      this.retrievals.abandon(attempt.task);
      this.retry(attempt, 'worker-lost');
    }
  }

  cancel(task: TaskId): void {
    const tasks = this.state.tasks;
    if (!tasks.isKnown(task) || isFinal(tasks.state(task))) {
      return;
    }
    if (tasks.state(task) === TaskState.RUNNING) {
      this.stopRunning(task);
    }
    this.retrievals.abandon(task);
    this.lifecycle.end(task, TaskState.CANCELLED, 'cancelled');
  }

  /** Stops a running task through no fault of its own, so that it uses up no retry. */
  evict(task: TaskId, reason: Eviction, requeues: boolean): void {
    const { attempts, tasks, ready } = this.state;
    const lead = attempts.firstOf(task);
    this.stopRunning(task);
    if (requeues) {
      tasks.move(task, TaskState.READY, reason, lead);
      ready.enqueue(task);
    } else {
      this.lifecycle.end(task, TaskState.FAILED, reason, lead);
    }
  }

  private partSucceeded(part: Attempt): void {
    const { attempts, tasks } = this.state;
    this.failedAttempts.succeeded(part);
    part.hasSucceeded = true;
    const lead = part.spec.workers === 1 ? part : this.leadOnceAllSucceeded(part);
    if (lead === undefined) {
      return;
    }
    attempts.close(lead);
    this.speculation?.succeeded(lead);
    this.stopRunning(lead.task);
    tasks.move(lead.task, TaskState.WAITING_RETRIEVAL, 'none', lead);
    if (lead.spec.outputs.length === 0) {
      this.complete(lead);
    } else {
      this.collectOutputs(lead);
    }
  }

  /** When the last part has succeeded, closes all the parts but rank 0, and returns that. */
  private leadOnceAllSucceeded(part: Attempt): Attempt | undefined {
    if (part.id === part.leadId && part.next?.leadId !== part.leadId) {
      return part;
    }
    const partsLeft = (this.partsLeft.get(part.leadId) ?? this.partsOf(part).length) - 1;
    if (partsLeft > 0) {
      this.partsLeft.set(part.leadId, partsLeft);
      return undefined;
    }
    this.partsLeft.delete(part.leadId);
    const [lead, ...others] = this.partsOf(part);
    for (const other of others) {
      this.state.attempts.close(other);
    }
    return lead;
  }

  private partsOf({ task, leadId }: Attempt): Attempt[] {
    return this.state.attempts.allOf(task).filter((other) => other.leadId === leadId);
  }

  collectOutputs(attempt: Attempt): void {
    for (const output of attempt.spec.outputs) {
      this.transfers.confirm(this.state.replicas.recordOf(output), attempt.worker);
    }
    const returning = attempt.spec.outputs.filter((output) => output.returned);
    if (returning.length === 0) {
      this.completeWithOutputs(attempt);
    } else {
      this.retrievals.start(attempt, returning);
    }
  }

  private complete(attempt: Attempt): void {
    this.state.tasks.move(attempt.task, TaskState.RETRIEVED, 'none', attempt);
    this.lifecycle.end(attempt.task, TaskState.DONE, 'none', attempt);
  }

  private completeWithOutputs(attempt: Attempt): void {
    this.complete(attempt);
    for (const output of attempt.spec.outputs) {
      replicate(this.state, this.transfers, this.state.replicas.recordOf(output));
    }
  }

  private partFailed(part: Attempt, reason: Reason, missingInput: FileId | undefined, wasReported: boolean): void {
    const { attempts, tasks } = this.state;
    this.partsLeft.delete(part.leadId);
    for (const other of this.partsOf(part)) {
      this.kill(other);
    }
    const decision = this.failedAttempts.record(part, reason, missingInput);
    if (attempts.firstOf(part.task) !== undefined) {
      return;
    }
    this.stopRunning(part.task);
    if (wasReported) {
      tasks.move(part.task, TaskState.WAITING_RETRIEVAL, reason, part);
    }
    this.retryOrFail(part, reason, decision);
  }

  private retryOrFail(attempt: Attempt, reason: Reason, decision: RetryDecision): void {
    const { tasks, ready } = this.state;
    if (!decision.retry) {
      this.lifecycle.end(attempt.task, TaskState.FAILED, reason, attempt);
      return;
    }
    tasks.move(attempt.task, TaskState.READY, reason, attempt, decision.triesLeft);
    if (decision.delayUs > 0) {
      ready.backOff(attempt.task, decision.delayUs);
    } else {
      ready.enqueue(attempt.task);
    }
  }

  private stopRunning(task: TaskId): void {
    const { attempts, ready } = this.state;
    for (let attempt = attempts.firstOf(task); attempt !== undefined; attempt = attempts.firstOf(task)) {
      this.partsLeft.delete(attempt.leadId);
      this.kill(attempt);
    }
    ready.stopped(task);
  }

  private kill(attempt: Attempt): void {
    const { worker, spec } = attempt;
    this.state.attempts.close(attempt);
    sendKill(this.state, worker, attempt.task, attempt.id);
    // It may have finished before the kill arrives, and its outputs would then fill the disk unrecorded.
    for (const output of spec.outputs) {
      if (!worker.hasReplica(output.id)) {
        sendEvict(this.state, worker, output.id);
      }
    }
  }
}
