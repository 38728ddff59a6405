import { type FileId, NONE, type WorkerId } from '../protocol/ids.js';
import { type BesideCores, fitsBesideCores, NO_RESOURCES, needsOnlyCores, type Resources } from '../protocol/task.js';
import type { WorkerView } from '../seams/placement.js';
import { AttemptList } from '../support/attempt-list.js';
import { type Attempt, type FileSource, type Mutable, newFileSource, type Replica } from './records.js';

const NO_REPLICAS: ReadonlyMap<FileId, Replica> = new Map();

export enum Bar {
  Disconnected = 1,
  Draining = 2,
  Excluded = 4,
  /** It has not reported since the manager restarted. */
  Unconfirmed = 8,
}

/** What the manager believes about one worker. The record outlives the worker's restarts. */
export class WorkerRecord implements WorkerView {
  readonly attempts: AttemptList<Attempt> = new AttemptList();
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
  ) {}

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

  set free({ cores, memoryBytes, diskBytes, gpus }: Resources) {
    this.freeCores = cores;
    this.freeBesideCores.memoryBytes = memoryBytes;
    this.freeBesideCores.diskBytes = diskBytes;
    this.freeBesideCores.gpus = gpus;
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
