import { leastShare } from '../protocol/capacity.js';
import { type FileId, NONE, type TaskId } from '../protocol/ids.js';
import { ANY_WORKERS, hasFeatures, type Resources, type TaskSpec } from '../protocol/task.js';
import type { Candidates, WorkerView } from '../seams/placement.js';
import type { SourceView } from '../seams/recovery.js';
import { evictionsToFit } from './disk-space.js';
import type { RoomIndex } from './room-index.js';
import type { ManagerState } from './state.js';
import type { WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

/** While many workers have room, a blind pick finds one sooner than listing them. */
const BLIND_PICKS = 8;

/** Answers a placement policy's questions about one task. One instance serves every task in turn. */
export class CandidateSearch implements Candidates {
  task: TaskId = NONE;
  spec!: TaskSpec;
  /** Workers that were looked at for this task. */
  examined: number = 0;
  /** Whether some worker had room, but not the disk for the task's files. */
  wasShortOfDisk: boolean = false;
  /** Workers with room that were refused only because they are reserved. */
  reservedCount: number = 0;
  /** The reservations to keep clear of. */
  plan: WorkerPlan | undefined = undefined;
  avoided: ReadonlySet<WorkerRecord> | undefined = undefined;
  private need!: Resources;
  private index!: RoomIndex;

  constructor(
    private readonly state: ManagerState,
    private readonly sources: SourceView,
  ) {}

  begin(task: TaskId, spec: TaskSpec, avoided: ReadonlySet<WorkerRecord> | undefined): void {
    this.task = task;
    this.spec = spec;
    this.need = leastShare(spec);
    this.index = this.state.workers.indexFor(spec.features);
    this.avoided = avoided;
    this.examined = 0;
    this.reservedCount = 0;
    this.wasShortOfDisk = false;
  }

  first(): WorkerRecord | undefined {
    const position = this.next(this.need.cores, 0);
    return position === NONE ? undefined : this.index.members[position];
  }

  mostFree(): WorkerRecord | undefined {
    let best: WorkerRecord | undefined;
    let position = this.next(this.need.cores, 0);
    while (position !== NONE) {
      best = this.index.members[position] as WorkerRecord;
      position = this.next(best.freeCores + 1, position + 1);
    }
    return best;
  }

  random(): WorkerRecord | undefined {
    const { context } = this.state;
    const members = this.index.members;
    for (let pick = 0; pick < BLIND_PICKS && members.length > BLIND_PICKS; pick++) {
      const worker = members[Math.floor(context.random() * members.length)] as WorkerRecord;
      if (this.accepts(worker)) {
        return worker;
      }
    }
    const all = this.list();
    return all.length === 0 ? undefined : all[Math.floor(context.random() * all.length)];
  }

  list(limit: number = Infinity): WorkerRecord[] {
    const found: WorkerRecord[] = [];
    const cores = this.need.cores;
    let position = this.next(cores, 0);
    while (position !== NONE && found.push(this.index.members[position] as WorkerRecord) < limit) {
      position = this.next(cores, position + 1);
    }
    return found;
  }

  /** Puts the first candidates in `chosen`, and returns whether they are enough. */
  gather(chosen: WorkerRecord[]): boolean {
    const gathersCores = this.spec.workers === ANY_WORKERS;
    const cores = this.need.cores;
    let missing = gathersCores ? this.spec.cores : this.spec.workers;
    for (let position = this.next(cores, 0); position !== NONE; position = this.next(cores, position + 1)) {
      const worker = this.index.members[position] as WorkerRecord;
      chosen.push(worker);
      missing -= gathersCores ? this.coresOn(worker) : 1;
      if (missing <= 0) {
        return true;
      }
    }
    return false;
  }

  /** The cores that a worker with room can give this task. */
  coresOn(worker: WorkerRecord): number {
    return this.plan === undefined ? worker.freeCores : this.plan.coresNow(worker, this.spec);
  }

  *holdersOf(file: FileId): Generator<WorkerView> {
    for (const { worker } of this.state.replicas.find(file)?.replicas.values() ?? []) {
      if (this.accepts(worker)) {
        yield worker;
      }
    }
  }

  /** Whether any worker has the resources free, whatever else speaks against it. */
  anyHasRoom(): boolean {
    return this.index.nextWithRoom(this.need, this.need.cores, 0) !== NONE;
  }

  hasRoom(worker: WorkerRecord): boolean {
    const features = this.spec.features;
    const isSuited = features.length === 0 || hasFeatures(features, worker.features);
    return isSuited && worker.hasRoomFor(this.need, this.need.cores);
  }

  private accepts(worker: WorkerRecord): boolean {
    return this.hasRoom(worker) && this.isAllowed(worker);
  }

  private next(cores: number, from: number): number {
    let position = this.index.nextWithRoom(this.need, cores, from);
    while (position !== NONE && !this.isAllowed(this.index.members[position] as WorkerRecord)) {
      position = this.index.nextWithRoom(this.need, cores, position + 1);
    }
    return position;
  }

  private isAllowed(worker: WorkerRecord): boolean {
    this.examined += 1;
    if (this.plan !== undefined && this.plan.coresNow(worker, this.spec) < this.need.cores) {
      this.reservedCount += 1;
      return false;
    }
    if (this.avoided?.has(worker)) {
      return false;
    }
    if (evictionsToFit(this.spec, worker) === undefined) {
      this.wasShortOfDisk = true;
      return false;
    }
    return this.spec.inputs.length === 0 || (this.state.policy.admits?.(this.spec, worker, this.sources) ?? true);
  }
}
