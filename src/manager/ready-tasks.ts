import { type FileId, NONE, type TaskId, type TimerId } from '../protocol/ids.js';
import type { Reason } from '../protocol/reasons.js';
import { TaskState } from '../protocol/task-state.js';
import type { Offer, Queue } from '../seams/queue.js';
import { ByteColumn } from '../support/columns.js';
import { append, takeAll } from '../support/maps.js';
import type { ManagerOutbox } from './manager-outbox.js';
import type { TaskTable } from './task-table.js';

/** The READY tasks: those in the queue, and those held out of it until something happens. */
export class ReadyTasks {
  queuedCount: number = 0;
  private readonly isQueued: ByteColumn;
  private readonly backoffTimers: Map<TaskId, TimerId> = new Map();
  private readonly awaitingFile: Map<FileId, TaskId[]> = new Map();
  private readonly awaitingWorker: TaskId[] = [];
  /** A queue is never changed under its own feet, so tasks that turn up during a pass wait here. */
  private readonly arrivedDuringPass: TaskId[] = [];
  /** Running since before a restart, and unknown to a queue that cannot be told of them. */
  private readonly unannounced: Set<TaskId> = new Set();
  private isInPass: boolean = false;

  constructor(
    readonly queue: Queue,
    private readonly tasks: TaskTable,
    private readonly outbox: ManagerOutbox,
  ) {
    this.isQueued = new ByteColumn(0, tasks.firstOwnTask);
  }

  /** Does nothing for a task that was cancelled while it was held. */
  enqueue(task: TaskId): void {
    if (this.isInPass) {
      this.arrivedDuringPass.push(task);
    } else if (this.tasks.state(task) === TaskState.READY) {
      this.isQueued.set(task, 1);
      this.queuedCount += 1;
      this.queue.add(task, this.tasks.spec(task), this.tasks.order(task));
    }
  }

  holds(task: TaskId): boolean {
    return this.isQueued.get(task) === 1;
  }

  /** Notes that the queue has let go of a task that it offered. */
  dequeued(task: TaskId): void {
    this.isQueued.set(task, 0);
    this.queuedCount -= 1;
  }

  withdraw(task: TaskId): void {
    if (this.holds(task)) {
      this.dequeued(task);
      this.queue.remove(task, this.tasks.spec(task), this.tasks.order(task));
    }
    this.outbox.cancel(this.backoffTimers.get(task) ?? NONE);
    this.backoffTimers.delete(task);
  }

  /** For a task that an earlier incarnation of the manager started. */
  adopt(task: TaskId): void {
    if (this.queue.adopt === undefined) {
      this.unannounced.add(task);
    } else {
      this.queue.adopt(task, this.tasks.spec(task), this.tasks.order(task));
    }
  }

  stopped(task: TaskId): void {
    if (this.queue.stopped !== undefined && !this.unannounced.delete(task)) {
      this.queue.stopped(task, this.tasks.spec(task));
    }
  }

  /** Returns whether more tasks became ready meanwhile. */
  makeOffer(offer: Offer): boolean {
    this.isInPass = true;
    this.queue.schedule(offer);
    this.isInPass = false;
    if (this.arrivedDuringPass.length === 0) {
      return false;
    }
    this.enqueueAll(this.arrivedDuringPass.splice(0));
    return true;
  }

  backOff(task: TaskId, delayUs: number): void {
    this.announceHold(task, 'backoff', NONE, this.outbox.nowUs + delayUs);
    const timer = this.outbox.after(delayUs, () => {
      this.backoffTimers.delete(task);
      this.enqueue(task);
    });
    this.backoffTimers.set(task, timer);
  }

  holdForFile(task: TaskId, file: FileId): void {
    this.announceHold(task, 'input-lost', file, NONE);
    append(this.awaitingFile, file, task);
  }

  holdForWorker(task: TaskId): void {
    this.announceHold(task, 'no-worker', NONE, NONE);
    this.awaitingWorker.push(task);
  }

  /** The file is back, or never will be. Either way its readers need another look. */
  wakeReadersOf(file: FileId): void {
    if (this.awaitingFile.size > 0) {
      this.enqueueAll(takeAll(this.awaitingFile, file));
    }
  }

  workerJoined(): void {
    this.enqueueAll(this.awaitingWorker.splice(0));
  }

  private enqueueAll(tasks: readonly TaskId[]): void {
    for (const task of tasks) {
      this.enqueue(task);
    }
  }

  private announceHold(task: TaskId, reason: Reason, file: FileId, untilUs: number): void {
    this.outbox.emit({ kind: 'held', task, reason, file, untilUs });
  }
}
