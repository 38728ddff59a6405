import type { FileId, TaskId } from '../protocol/ids.js';
import type { SeamContext } from '../seams/context.js';
import type { RecoveryPolicy } from '../seams/recovery.js';
import type { SchedulerSettings } from '../settings.js';
import type { AttemptTable } from './attempt-table.js';
import type { Journal } from './journal/journal.js';
import type { ManagerOutbox } from './manager-outbox.js';
import type { ReadyTasks } from './ready-tasks.js';
import type { ReplicaTable } from './replica-table.js';
import type { TaskTable } from './task-table.js';
import type { WorkerPool } from './worker-pool.js';
import type { WorkerRecord } from './worker-record.js';

/** The tables that all parts of the manager share. */
export interface ManagerState {
  readonly settings: SchedulerSettings;
  readonly context: SeamContext;
  readonly outbox: ManagerOutbox;
  readonly tasks: TaskTable;
  readonly ready: ReadyTasks;
  readonly workers: WorkerPool;
  readonly attempts: AttemptTable;
  readonly replicas: ReplicaTable;
  readonly policy: RecoveryPolicy;
  /** Only a manager that can crash keeps one. */
  journal: Journal | undefined;
}

export function sendKill({ outbox }: ManagerState, worker: WorkerRecord, task: TaskId, attempt: number): void {
  if (worker.isConnected) {
    outbox.emit({ kind: 'kill', worker: worker.id, incarnation: worker.incarnation, task, attempt });
  }
}

export function sendEvict({ outbox }: ManagerState, worker: WorkerRecord, file: FileId): void {
  if (worker.isConnected) {
    outbox.emit({ kind: 'evict', worker: worker.id, incarnation: worker.incarnation, file });
  }
}
