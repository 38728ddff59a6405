import type { AttemptId, TaskId, WorkerId } from '../../protocol/ids.js';
import { MANAGER } from '../../protocol/ids.js';
import type { ReplicaBelief, TaskMoved, WorkerBelief } from '../../protocol/manager-io.js';
import type { Dispatch, Result, Submit } from '../../protocol/messages.js';
import { isFinal, TaskState } from '../../protocol/task-state.js';
import type { FailedAttempts } from '../failed-attempts.js';
import type { FileRecovery } from '../file-recovery.js';
import type { Lifecycle } from '../lifecycle.js';
import type { Membership } from '../membership.js';
import type { Outcomes } from '../outcomes.js';
import type { Attempt, FileRecord } from '../records.js';
import type { Speculation } from '../speculation.js';
import type { ManagerState } from '../state.js';
import type { Transfers } from '../transfers.js';
import type { WorkerRecord } from '../worker-record.js';
import type { JournalEntry } from './entries.js';

/** The parts of a manager that a restart sets up again. */
export interface RestartParts {
  readonly state: ManagerState;
  readonly lifecycle: Lifecycle;
  readonly outcomes: Outcomes;
  readonly transfers: Transfers;
  readonly failedAttempts: FailedAttempts;
  readonly recovery: FileRecovery;
  readonly membership: Membership;
  readonly speculation: Speculation | undefined;
}

/** The attempt that a task's state last turned on, and what became of it. */
export type LastAttempt = Pick<TaskMoved, 'attempt' | 'worker' | 'reason'>;

/** Rebuilds the manager's tables from its journal. It decides nothing, and its outputs are old news, to be discarded. */
export class Replay {
  lastEpoch: number = -1;
  /** In the order of their submission. */
  readonly unfinished: Map<TaskId, LastAttempt | undefined> = new Map();
  /** Of parts that are still live, because the rest of their attempt is or because the crash came first. */
  readonly successes: Map<AttemptId, Result> = new Map();
  readonly excluded: Set<WorkerId> = new Set();
  private lastPart: Attempt | undefined = undefined;

  constructor(private readonly parts: RestartParts) {}

  apply(entry: JournalEntry): void {
    const { state, transfers, recovery } = this.parts;
    switch (entry.kind) {
      case 'epoch':
        this.lastEpoch = entry.epoch;
        break;
      case 'submit':
        this.submitted(entry);
        break;
      case 'recovery':
        this.unfinished.set(recovery.addCopy(entry.original), undefined);
        break;
      case 'move':
        this.moved(entry);
        break;
      case 'dispatched':
        this.dispatched(entry.dispatch, entry.atUs);
        break;
      case 'kill':
      case 'result':
        this.attemptEnded(entry);
        break;
      case 'fetch':
      case 'upload':
        transfers.nextId = entry.transfer + 1;
        break;
      case 'hello':
        state.workers.join(entry.hello);
        break;
      case 'worker-belief':
        this.workerChanged(entry);
        break;
      case 'replica-belief':
        this.replicaChanged(entry);
    }
  }

  private submitted({ first, count, spec }: Submit): void {
    const { tasks, replicas } = this.parts.state;
    for (let task = first; task < first + count; task++) {
      tasks.add(task, spec);
      this.unfinished.set(task, undefined);
    }
    for (const file of [...spec.inputs, ...spec.outputs]) {
      replicas.recordOf(file);
    }
  }

  private moved(move: TaskMoved): void {
    const { state, lifecycle, failedAttempts } = this.parts;
    const { task, from, to, reason } = move;
    state.tasks.move(task, to, reason);
    this.unfinished.set(task, move);
    for (const attempt of to === TaskState.RUNNING ? [] : state.attempts.allOf(task)) {
      this.close(attempt);
    }
    if (to === TaskState.READY && from >= TaskState.RUNNING) {
      failedAttempts.count(task, reason);
    } else if (isFinal(to)) {
      this.unfinished.delete(task);
      lifecycle.letGo(task, to);
    }
  }

  private dispatched({ task, spec, worker, cores, attempt, rank }: Dispatch, atUs: number): void {
    const { attempts } = this.parts.state;
    attempts.nextId = attempt;
    this.lastPart = attempts.open(task, spec, this.worker(worker), cores, atUs, rank > 0 ? this.lastPart : undefined);
  }

  private attemptEnded(entry: Extract<JournalEntry, { kind: 'kill' | 'result' }>): void {
    const attempt = this.worker(entry.worker).attempts.find(entry.attempt);
    if (attempt === undefined) {
      return;
    }
    if (entry.kind === 'result' && entry.outcome === 'success') {
      this.successes.set(attempt.id, entry);
      return;
    }
    this.close(attempt);
    if (entry.kind === 'result') {
      this.unfinished.set(attempt.task, { attempt: attempt.id, worker: entry.worker, reason: entry.outcome });
    }
  }

  private workerChanged({ worker: id, belief }: WorkerBelief): void {
    const { workers, replicas } = this.parts.state;
    const worker = this.worker(id);
    if (belief === 'closed' || belief === 'silent') {
      workers.leave(worker, belief);
      for (const attempt of worker.attempts.list()) {
        this.close(attempt);
      }
      for (const replica of [...worker.replicas.values()]) {
        replicas.remove(replica);
      }
    } else if (belief === 'draining') {
      workers.drain(worker);
    } else if (belief !== 'joined') {
      this.excluded[belief === 'excluded' ? 'add' : 'delete'](id);
    }
  }

  private replicaChanged({ file: id, host, belief }: ReplicaBelief): void {
    const { replicas } = this.parts.state;
    const file = replicas.find(id) as FileRecord;
    const known = file.replicas.get(host);
    if (host === MANAGER) {
      replicas.markOnManager(file);
    } else if (belief === 'ready') {
      replicas.markReady(file, this.worker(host));
    } else if (belief === 'pending') {
      replicas.addPending(file, this.worker(host));
    } else if (known !== undefined) {
      replicas.remove(known);
    }
  }

  private close(attempt: Attempt): void {
    this.parts.state.attempts.close(attempt);
    this.successes.delete(attempt.id);
  }

  private worker(id: WorkerId): WorkerRecord {
    return this.parts.state.workers.get(id) as WorkerRecord;
  }
}
