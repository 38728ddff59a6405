import type { AttemptId, TaskId } from '../protocol/ids.js';
import { type TaskSpec, totalBytes } from '../protocol/task.js';
import { SparseColumn } from '../support/sparse-column.js';
import type { Attempt, Mutable } from './records.js';
import { Timetable } from './timetable.js';
import type { WorkerPool } from './worker-pool.js';
import type { WorkerRecord } from './worker-record.js';

const NO_CHAIN = -1;

/** The attempts that the manager believes to be live, and the resources that they hold. */
export class AttemptTable {
  size: number = 0;
  /** The id that the next attempt will get. */
  nextId: AttemptId = 0;
  /** Each running task has a chain of attempts. Chains are reused, so the array is as long as the busiest moment. */
  private readonly chains: (Attempt | undefined)[] = [];
  private readonly unusedChains: number[] = [];
  private readonly chainOfTask: SparseColumn = new SparseColumn(NO_CHAIN);
  /** Kept only once a queue has asked for a reservation. */
  private timetable: Timetable | undefined = undefined;

  constructor(private readonly workers: WorkerPool) {}

  /** The first of the task's live attempts; the others follow through `next`. */
  firstOf(task: TaskId): Attempt | undefined {
    const chain = this.chainOfTask.get(task);
    return chain === NO_CHAIN ? undefined : this.chains[chain];
  }

  allOf(task: TaskId): Attempt[] {
    const attempts: Attempt[] = [];
    for (let attempt = this.firstOf(task); attempt !== undefined; attempt = attempt.next) {
      attempts.push(attempt);
    }
    return attempts;
  }

  byExpectedEnd(): Timetable {
    if (this.timetable === undefined) {
      this.timetable = new Timetable();
      for (const first of this.chains) {
        for (let attempt = first; attempt !== undefined; attempt = attempt.next) {
          this.updateTimetable(this.timetable, attempt, -1);
        }
      }
    }
    return this.timetable;
  }

  /** `previous` is the attempt's part of the rank before. Parts are chained by rank. */
  open(
    task: TaskId,
    spec: TaskSpec,
    worker: WorkerRecord,
    cores: number,
    nowUs: number,
    previous: Attempt | undefined,
  ): Attempt {
    const id = this.nextId++;
    const leadId = previous === undefined ? id : previous.leadId;
    const attempt: Attempt = {
      id,
      leadId,
      task,
      spec,
      worker,
      cores,
      sentAtUs: nowUs,
      hasSucceeded: false,
      chain: this.chainOfTask.get(task),
      previous: undefined,
      next: undefined,
      older: undefined,
      newer: undefined,
    };
    if (attempt.chain === NO_CHAIN) {
      this.beginChain(attempt);
    } else {
      this.link(attempt, previous);
    }
    worker.attempts.add(attempt);
    this.account(attempt, -1);
    return attempt;
  }

  close(attempt: Attempt): void {
    if (attempt.previous === undefined && attempt.next === undefined) {
      this.endChain(attempt);
    } else {
      this.join(attempt.chain, attempt.previous, attempt.next);
    }
    attempt.worker.attempts.remove(attempt);
    this.account(attempt, 1);
  }

  private account(attempt: Attempt, sign: 1 | -1): void {
    const { worker, spec } = attempt;
    this.size -= sign;
    this.workers.adjustRoom(worker, spec, attempt.cores, sign);
    if (spec.outputs.length > 0 && attempt.id === attempt.leadId) {
      worker.fileBytes -= sign * totalBytes(spec.outputs);
    }
    if (this.timetable !== undefined) {
      this.updateTimetable(this.timetable, attempt, sign);
    }
  }

  private updateTimetable(timetable: Timetable, attempt: Attempt, sign: 1 | -1): void {
    if (attempt.id !== attempt.leadId) {
      return;
    }
    if (sign === -1) {
      timetable.add(attempt);
    } else {
      timetable.remove(attempt);
    }
  }

  private beginChain(attempt: Mutable<Attempt>): void {
    const chain = this.unusedChains.pop() ?? this.chains.length;
    attempt.chain = chain;
    this.chains[chain] = attempt;
    this.chainOfTask.set(attempt.task, chain);
  }

  private endChain({ task, chain }: Attempt): void {
    this.chains[chain] = undefined;
    this.chainOfTask.set(task, NO_CHAIN);
    this.unusedChains.push(chain);
  }

  private link(attempt: Attempt, previous: Attempt | undefined): void {
    const next = previous === undefined ? this.chains[attempt.chain] : previous.next;
    this.join(attempt.chain, previous, attempt);
    this.join(attempt.chain, attempt, next);
  }

  private join(chain: number, earlier: Attempt | undefined, later: Attempt | undefined): void {
    if (earlier === undefined) {
      this.chains[chain] = later;
    } else {
      earlier.next = later;
    }
    if (later !== undefined) {
      later.previous = earlier;
    }
  }
}
