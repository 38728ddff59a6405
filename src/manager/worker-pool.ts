import { couldRun, type WorkerKind } from '../protocol/capacity.js';
import type { TimerId, WorkerId } from '../protocol/ids.js';
import type { WorkerBelief } from '../protocol/manager-io.js';
import { hasFeatures, needsOnlyCores, type Resources, type TaskSpec } from '../protocol/task.js';
import { append, getOrCreate } from '../support/maps.js';
import type { Hello } from './journal/entries.js';
import type { ManagerOutbox } from './manager-outbox.js';
import { RoomIndex } from './room-index.js';
import { Bar, WorkerRecord } from './worker-record.js';

interface Membership {
  readonly index: RoomIndex;
  readonly position: number;
}

/** The workers that have some features. */
interface FeatureGroup {
  readonly index: RoomIndex;
  readonly stayingKinds: CountedKind[];
}

interface CountedKind extends WorkerKind {
  count: number;
}

function adjustBesideCores({ freeBesideCores: free }: WorkerRecord, need: Resources, sign: 1 | -1): void {
  free.memoryBytes += sign * need.memoryBytes;
  free.diskBytes += sign * need.diskBytes;
  free.gpus += sign * need.gpus;
}

/** The workers that the manager knows, and the room that each has left. */
export class WorkerPool {
  /** Over the workers that take tasks. */
  freeCores: number = 0;
  /** Workers that are connected, but draining or excluded. */
  barredCount: number = 0;
  /** How often a worker has begun or ceased to take tasks. */
  changeCount: number = 0;
  readonly everyone: RoomIndex = new RoomIndex([]);
  private readonly records: (WorkerRecord | undefined)[] = [];
  /** A worker's places in the indexes by feature. */
  private readonly memberships: Map<WorkerRecord, Membership[]> = new Map();
  private readonly groups: Map<string, FeatureGroup> = new Map();
  /** The tasks of a source share one list, which is quicker to look up than to spell out. */
  private readonly groupsByList: WeakMap<readonly string[], FeatureGroup> = new WeakMap();
  private readonly stayingKinds: Map<string, CountedKind> = new Map();
  /** Like workers join in a row. */
  private lastKind: CountedKind | undefined = undefined;
  private readonly exclusionTimers: Map<WorkerId, TimerId> = new Map();

  constructor(private readonly outbox: ManagerOutbox) {}

  /** In order of first joining, including those that have left. */
  get all(): readonly WorkerRecord[] {
    return this.everyone.members;
  }

  get(worker: WorkerId): WorkerRecord | undefined {
    return this.records[worker];
  }

  /** The index of the workers that have these features. */
  indexFor(features: readonly string[]): RoomIndex {
    return features.length === 0 ? this.everyone : this.groupWith(features).index;
  }

  /** Whether the workers that are here to stay could run the task once they are free. */
  couldRun(spec: TaskSpec): boolean {
    const { features } = spec;
    return couldRun(spec, features.length === 0 ? this.stayingKinds.values() : this.groupWith(features).stayingKinds);
  }

  join(hello: Hello): WorkerRecord {
    const worker = this.records[hello.worker] ?? this.enrol(hello);
    this.change(worker, 'joined', () => {
      worker.incarnation = hello.incarnation;
      worker.capacity = hello.capacity;
      worker.free = hello.capacity;
      worker.unbar(Bar.Disconnected);
      worker.unbar(Bar.Draining);
    });
    this.countKind(worker, 1);
    return worker;
  }

  leave(worker: WorkerRecord, belief: 'closed' | 'silent'): void {
    this.countKind(worker, worker.isStaying ? -1 : 0);
    this.change(worker, belief, () => worker.bar(Bar.Disconnected));
  }

  drain(worker: WorkerRecord): void {
    this.countKind(worker, -1);
    this.change(worker, 'draining', () => worker.bar(Bar.Draining));
  }

  setConfirmed(worker: WorkerRecord, isConfirmed: boolean): void {
    this.change(worker, undefined, () => worker[isConfirmed ? 'unbar' : 'bar'](Bar.Unconfirmed));
  }

  /** A new exclusion replaces one that is in force. */
  exclude(worker: WorkerRecord, durationUs: number): void {
    const earlierTimer = this.exclusionTimers.get(worker.id);
    if (earlierTimer === undefined) {
      this.change(worker, 'excluded', () => worker.bar(Bar.Excluded));
    } else {
      this.outbox.cancel(earlierTimer);
    }
    const timer = this.outbox.after(durationUs, () => {
      this.exclusionTimers.delete(worker.id);
      this.change(worker, 'readmitted', () => worker.unbar(Bar.Excluded));
    });
    this.exclusionTimers.set(worker.id, timer);
  }

  /** Takes (`sign` -1) or gives back (`sign` 1) an attempt's resources. */
  adjustRoom(worker: WorkerRecord, need: Resources, cores: number, sign: 1 | -1): void {
    worker.freeCores += sign * cores;
    if (!needsOnlyCores(need)) {
      adjustBesideCores(worker, need, sign);
    }
    if (worker.takesTasks) {
      this.freeCores += sign * cores;
      this.reindex(worker);
    }
  }

  private change(worker: WorkerRecord, belief: WorkerBelief['belief'] | undefined, mutate: () => void): void {
    this.freeCores -= worker.takesTasks ? worker.freeCores : 0;
    this.barredCount -= worker.isBarred ? 1 : 0;
    mutate();
    this.changeCount += 1;
    this.barredCount += worker.isBarred ? 1 : 0;
    this.freeCores += worker.takesTasks ? worker.freeCores : 0;
    this.reindex(worker);
    if (belief !== undefined) {
      this.outbox.emit({ kind: 'worker-belief', worker: worker.id, belief });
    }
  }

  private reindex(worker: WorkerRecord): void {
    this.everyone.update(worker, worker.position);
    if (this.memberships.size > 0) {
      this.reindexByFeature(worker);
    }
  }

  private reindexByFeature(worker: WorkerRecord): void {
    for (const { index, position } of this.memberships.get(worker) ?? []) {
      index.update(worker, position);
    }
  }

  private enrol(hello: Hello): WorkerRecord {
    const worker = new WorkerRecord(hello.worker, this.all.length, hello.features);
    this.records[worker.id] = worker;
    this.everyone.add(worker);
    for (const { index } of this.groups.values()) {
      this.addIfSuited(worker, index);
    }
    return worker;
  }

  private groupWith(features: readonly string[]): FeatureGroup {
    let group = this.groupsByList.get(features);
    if (group === undefined) {
      group = getOrCreate(this.groups, JSON.stringify(features), () => this.newGroup(features));
      this.groupsByList.set(features, group);
    }
    return group;
  }

  private newGroup(features: readonly string[]): FeatureGroup {
    const index = new RoomIndex(features);
    for (const worker of this.all) {
      this.addIfSuited(worker, index);
    }
    const stayingKinds = [...this.stayingKinds.values()].filter((kind) => hasFeatures(features, kind.features));
    return { index, stayingKinds };
  }

  private addIfSuited(worker: WorkerRecord, index: RoomIndex): void {
    if (hasFeatures(index.features, worker.features)) {
      append(this.memberships, worker, { index, position: index.add(worker) });
    }
  }

  private countKind({ capacity, features }: WorkerRecord, change: number): void {
    if (this.lastKind?.capacity !== capacity || this.lastKind.features !== features) {
      const key = JSON.stringify([capacity, features]);
      this.lastKind = getOrCreate(this.stayingKinds, key, () => this.newKind(capacity, features));
    }
    this.lastKind.count += change;
  }

  private newKind(capacity: Resources, features: readonly string[]): CountedKind {
    const kind = { capacity, features, count: 0 };
    for (const { index, stayingKinds } of this.groups.values()) {
      if (hasFeatures(index.features, features)) {
        stayingKinds.push(kind);
      }
    }
    return kind;
  }
}
