import type { TaskId, TimerId, TransferId } from '../protocol/ids.js';
import type { StreamEnded, StreamStarted } from '../protocol/machine.js';
import type { FileSpec } from '../protocol/task.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

interface Retrieval {
  readonly attempt: Attempt;
  readonly uploads: Set<TransferId>;
}

interface PendingUpload {
  readonly retrieval: Retrieval;
  readonly file: FileSpec;
  readonly deadline: TimerId;
}

/** Brings the outputs that return to the manager, while their task is in WAITING_RETRIEVAL. */
export class Retrievals {
  private readonly byTask: Map<TaskId, Retrieval> = new Map();
  private readonly uploads: Map<TransferId, PendingUpload> = new Map();

  constructor(
    private readonly state: ManagerState,
    private readonly transfers: Transfers,
    private readonly onEnded: (attempt: Attempt, succeeded: boolean) => void,
  ) {}

  get size(): number {
    return this.byTask.size;
  }

  start(attempt: Attempt, files: readonly FileSpec[]): void {
    const { outbox, settings } = this.state;
    const { id: worker, incarnation } = attempt.worker;
    const retrieval: Retrieval = { attempt, uploads: new Set() };
    this.byTask.set(attempt.task, retrieval);
    for (const file of files) {
      const transfer = this.transfers.newId();
      const deadline = outbox.after(settings.requestTimeoutUs, () => this.fail(retrieval));
      retrieval.uploads.add(transfer);
      this.uploads.set(transfer, { retrieval, file, deadline });
      outbox.emit({ kind: 'upload', worker, incarnation, transfer, file: file.id });
    }
  }

  streamStarted({ transfer }: StreamStarted): void {
    const upload = this.uploads.get(transfer);
    if (upload === undefined) {
      this.state.outbox.emit({ kind: 'abort-stream', transfer });
    } else {
      this.state.outbox.cancel(upload.deadline);
    }
  }

  streamEnded({ transfer, failure }: StreamEnded): void {
    const upload = this.uploads.get(transfer);
    if (upload === undefined) {
      return;
    }
    const { retrieval, file } = upload;
    if (failure !== undefined) {
      this.fail(retrieval);
      return;
    }
    const replicas = this.state.replicas;
    replicas.markOnManager(replicas.recordOf(file));
    this.uploads.delete(transfer);
    retrieval.uploads.delete(transfer);
    if (retrieval.uploads.size === 0) {
      this.byTask.delete(retrieval.attempt.task);
      this.onEnded(retrieval.attempt, true);
    }
  }

  /** The attempts whose outputs are still to come from this worker. */
  from(worker: WorkerRecord): Attempt[] {
    return [...this.byTask.values()].map(({ attempt }) => attempt).filter((attempt) => attempt.worker === worker);
  }

  abandon(task: TaskId): void {
    const outbox = this.state.outbox;
    for (const transfer of this.byTask.get(task)?.uploads ?? []) {
      outbox.cancel((this.uploads.get(transfer) as PendingUpload).deadline);
      outbox.emit({ kind: 'abort-stream', transfer });
      this.uploads.delete(transfer);
    }
    this.byTask.delete(task);
  }

  private fail({ attempt }: Retrieval): void {
    this.abandon(attempt.task);
    this.onEnded(attempt, false);
  }
}
