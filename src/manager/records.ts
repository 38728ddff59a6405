import { type AttemptId, NONE, type TaskId, type WorkerId } from '../protocol/ids.js';
import type { FileSpec, TaskSpec } from '../protocol/task.js';
import type { Listed } from '../support/attempt-list.js';
import type { Fifo } from '../support/fifo.js';
import type { WorkerRecord } from './worker-record.js';

export type Mutable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** One worker's part of a live attempt. */
export interface Attempt extends Listed<Attempt> {
  /** The id of rank 0, which all parts of one attempt share. */
  readonly leadId: AttemptId;
  readonly task: TaskId;
  readonly spec: TaskSpec;
  readonly worker: WorkerRecord;
  readonly cores: number;
  readonly sentAtUs: number;
  /** A part that has succeeded keeps its resources and outputs until the other parts have too. */
  hasSucceeded: boolean;
  /** Where `AttemptTable` keeps the task's live attempts. */
  readonly chain: number;
  /** Its neighbours among them. */
  previous: Attempt | undefined;
  next: Attempt | undefined;
}

export function blankAttempt(spec: TaskSpec, worker: WorkerRecord): Attempt {
  return {
    id: NONE,
    leadId: NONE,
    task: NONE,
    spec,
    worker,
    cores: 0,
    sentAtUs: 0,
    hasSucceeded: false,
    chain: NONE,
    previous: undefined,
    next: undefined,
    older: undefined,
    newer: undefined,
  };
}

/** The manager's record of one copy of a file on a worker. */
export interface Replica {
  readonly file: FileRecord;
  readonly worker: WorkerRecord;
  isReady: boolean;
  /** When the manager last asked for it or heard of it. */
  sinceUs: number;
  /** Fetches from this copy that failed in a row. */
  failures: number;
  /** Fetches from this copy that are under way. */
  readers: number;
  /** The transfer that is filling it, once a source has been chosen. */
  transfer: Transfer | undefined;
}

export interface Transfer {
  readonly id: number;
  readonly target: Replica;
  readonly source: FileSource;
  /** Absent when the manager is the source. */
  readonly sourceReplica: Replica | undefined;
}

/** A host's capacity to send files. */
export interface FileSource {
  readonly host: number;
  busySlots: number;
  restingUntilUs: number;
  /** Files that it has and that others wait for. */
  readonly wanted: Set<FileRecord>;
}

export interface FileRecord {
  readonly spec: FileSpec;
  readonly replicas: Map<WorkerId, Replica>;
  readyCount: number;
  isOnManager: boolean;
  /** Tasks that have yet to finish with it. */
  readersLeft: number;
  failedReplications: number;
  /** The workers whose copy was given up because nobody could fetch it. */
  unfetchableFrom: Set<WorkerRecord> | undefined;
  /** Pending copies that have no source yet. */
  unserved: Fifo<Replica> | undefined;
}

export function newFileSource(host: number): FileSource {
  return { host, busySlots: 0, restingUntilUs: 0, wanted: new Set() };
}
