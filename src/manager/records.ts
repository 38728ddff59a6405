import { type AttemptId, type FileId, NONE, type TaskId, type WorkerId } from '../protocol/ids.js';
import {
  type BesideCores,
  type FileSpec,
  fitsBesideCores,
  needsOnlyCores,
  type Resources,
  type TaskSpec,
} from '../protocol/task.js';
import type { WorkerView } from '../seams/placement.js';
import { AttemptHolder, type Listed } from '../support/attempt-holder.js';
import type { Fifo } from '../support/fifo.js';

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
  /** The task's next live attempt. */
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

const NO_REPLICAS: ReadonlyMap<FileId, Replica> = new Map();
const NO_RESOURCES: Resources = { cores: 0, memoryBytes: 0, diskBytes: 0, gpus: 0 };

export enum Bar {
  Disconnected = 1,
  Draining = 2,
  Excluded = 4,
}

/** What the manager believes about one worker. The record outlives the worker's restarts. */
export class WorkerRecord extends AttemptHolder<Attempt> implements WorkerView {
  freeCores: number = 0;
  /** A bit for each reason why it takes no tasks. */
  private bars: number = Bar.Disconnected;
  incarnation: number = NONE;
  capacity: Resources = NO_RESOURCES;
  /** Most tasks need only cores, and never look here. */
  readonly freeBesideCores: Mutable<BesideCores> = { memoryBytes: 0, diskBytes: 0, gpus: 0 };
  /** Disk taken by its replicas, and set aside for the outputs of its attempts. */
  fileBytes: number = 0;
  // These are built on first use: most workers of a large run never hold a file.
  private lazyReplicas: Map<FileId, Replica> | undefined = undefined;
  private lazySource: FileSource | undefined = undefined;

  constructor(
    readonly id: WorkerId,
    /** Its place in the order of first joining. */
    readonly position: number,
    readonly features: readonly string[],
  ) {
    super();
  }

  get replicas(): ReadonlyMap<FileId, Replica> {
    return this.lazyReplicas ?? NO_REPLICAS;
  }

  get source(): FileSource {
    this.lazySource ??= newFileSource(this.id);
    return this.lazySource;
  }

  get free(): Resources {
    return { cores: this.freeCores, ...this.freeBesideCores };
  }

  set free({ cores, ...besideCores }: Resources) {
    this.freeCores = cores;
    Object.assign(this.freeBesideCores, besideCores);
  }

  get isConnected(): boolean {
    return (this.bars & Bar.Disconnected) === 0;
  }

  get isDraining(): boolean {
    return (this.bars & Bar.Draining) !== 0;
  }

  /** Whether it can be counted on for work, now or after an exclusion. */
  get isStaying(): boolean {
    return this.isConnected && !this.isDraining;
  }

  get takesTasks(): boolean {
    return this.bars === 0;
  }

  /** Whether it may have attempts whose cores will not be on offer when they end. */
  get isBarred(): boolean {
    return this.isConnected && !this.takesTasks;
  }

  bar(reason: Bar): void {
    this.bars |= reason;
  }

  unbar(reason: Bar): void {
    this.bars &= ~reason;
  }

  hasRoomFor(need: BesideCores, cores: number): boolean {
    const hasCores = this.takesTasks && cores <= this.freeCores;
    return hasCores && (needsOnlyCores(need) || fitsBesideCores(need, this.freeBesideCores));
  }

  hasReplica(file: FileId): boolean {
    return this.replicas.has(file);
  }

  addReplica(replica: Replica): void {
    this.lazyReplicas ??= new Map();
    this.lazyReplicas.set(replica.file.spec.id, replica);
  }

  removeReplica(file: FileId): void {
    this.lazyReplicas?.delete(file);
  }
}
