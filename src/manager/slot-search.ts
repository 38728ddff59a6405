import { NONE } from '../protocol/ids.js';
import { ANY_WORKERS, plannedUs, type TaskSpec } from '../protocol/task.js';
import { NodeSet } from '../support/node-set.js';
import { SlidingUnion } from '../support/sliding-union.js';
import type { Timetable } from './timetable.js';
import type { Release, Share, WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * Finds the earliest time at which enough workers have room for one task until its limit. A worker gains room only
 * when something on it ends, so the search goes through the ends in order, and looks only at the workers of each.
 * It leaps over times at which all the workers together lack the cores, and looks at no worker while that is closed.
 * One instance serves every search in turn. Its sets hold workers' positions.
 */
export class SlotSearch {
  /** How often the last search looked at a worker. */
  steps: number = 0;
  private plan!: WorkerPlan;
  private timetable!: Timetable;
  private spec!: TaskSpec;
  private avoided: ReadonlySet<WorkerRecord> | undefined = undefined;
  /** The workers that had cores for the task when last looked at. */
  private giving: NodeSet = new NodeSet(0);
  /** By position, what each of those could give then, which is at least what it can give later. */
  private cores: Float64Array = new Float64Array(0);
  /** Workers that may have gained room, and are still to be looked at. */
  private pending: NodeSet = new NodeSet(0);
  private hasPending: boolean = true;
  /** For a start at `startUs`. */
  private closed: NodeSet = new NodeSet(0);
  private closedWindow: SlidingUnion = new SlidingUnion(0);
  private scratch: NodeSet = new NodeSet(0);
  /** These two are in cores for a task that gathers them, and else in workers. */
  private total: number = 0;
  private needed: number = 0;
  private startUs: number = 0;
  private nextLead: number = 0;
  private nextRelease: number = 0;

  /** Returns Infinity if there is no such time. The caller may know that there is none before `notBeforeUs`. */
  earliestUs(
    plan: WorkerPlan,
    spec: TaskSpec,
    avoided: ReadonlySet<WorkerRecord> | undefined,
    notBeforeUs: number = plan.nowUs,
  ): number {
    this.plan = plan;
    this.timetable = plan.timetable;
    this.spec = spec;
    this.avoided = avoided;
    this.reset();
    plan.addWorkersWithRoom(spec, this.pending);
    for (let fromUs = notBeforeUs; fromUs !== Infinity; fromUs = this.nextEndUs()) {
      this.startUs = plan.firstChanceUs(spec, fromUs);
      if (this.startUs === Infinity || this.hasRoomAtStart()) {
        return this.startUs;
      }
    }
    return Infinity;
  }

  /**
   * For the time found, and only once. The workers that are the last to come free go first, which leaves idle ones
   * for backfilling.
   */
  divide(): Share[] {
    const { plan, timetable, giving } = this;
    const shares: Share[] = [];
    this.total = 0;
    while (this.total < this.needed && this.nextLead + this.nextRelease > 0) {
      const leadUs = this.nextLead > 0 ? timetable.endUsAt(this.nextLead - 1, plan.nowUs) : -Infinity;
      const releaseUs = this.nextRelease > 0 ? (plan.releaseTimesUs[this.nextRelease - 1] as number) : -Infinity;
      if (leadUs >= releaseUs) {
        this.takeFromLast(timetable.workersAt(--this.nextLead), shares);
      } else {
        this.takeFromRelease(plan.releases[--this.nextRelease] as Release, shares);
      }
    }
    if (this.total < this.needed) {
      this.takeFromLast(giving.members, shares);
    }
    return shares;
  }

  private reset(): void {
    const { spec } = this;
    const workerCount = this.plan.workers.length;
    if (this.cores.length !== workerCount) {
      this.cores = new Float64Array(workerCount);
      this.giving = new NodeSet(workerCount);
      this.pending = new NodeSet(workerCount);
      this.closed = new NodeSet(workerCount);
      this.closedWindow = new SlidingUnion(workerCount);
      this.scratch = new NodeSet(workerCount);
    }
    this.giving.clear();
    this.pending.clear();
    this.closed.clear();
    this.closedWindow.restart();
    this.hasPending = true;
    this.needed = spec.workers === ANY_WORKERS ? spec.cores : spec.workers;
    this.total = 0;
    this.steps = 0;
    this.nextLead = 0;
    this.nextRelease = 0;
  }

  private hasRoomAtStart(): boolean {
    this.passEarlierEnds();
    this.setClosedAside();
    this.lookAtPending();
    // Very many tasks may end at one time. Once they alone are enough, the rest of them can change nothing.
    const enoughWithoutEarlier = this.total + this.needed;
    while (this.nextEndUs() === this.startUs) {
      this.passEndAtStart();
      if (this.total >= enoughWithoutEarlier && this.hasEnough()) {
        return true;
      }
    }
    return this.hasEnough();
  }

  private nextEndUs(): number {
    return Math.min(this.timetable.endUsAt(this.nextLead, this.plan.nowUs), this.nextReleaseUs());
  }

  private nextReleaseUs(): number {
    const { releaseTimesUs } = this.plan;
    return this.nextRelease < releaseTimesUs.length ? (releaseTimesUs[this.nextRelease] as number) : Infinity;
  }

  private passEarlierEnds(): void {
    const { timetable, plan, pending, startUs } = this;
    while (timetable.endUsAt(this.nextLead, plan.nowUs) < startUs) {
      pending.addEach(timetable.workersAt(this.nextLead++));
      this.hasPending = true;
    }
    while (this.nextReleaseUs() < startUs) {
      pending.addEach(this.passRelease());
      this.hasPending = true;
    }
  }

  private passEndAtStart(): void {
    const isRelease = this.nextReleaseUs() === this.startUs;
    for (const position of isRelease ? this.passRelease() : this.timetable.workersAt(this.nextLead++)) {
      if (this.closed.has(position)) {
        this.pending.add(position);
      } else {
        this.lookAt(position);
      }
    }
  }

  /** Returns the workers that gain by it. Those that were closed are pending already, if they have anything to give. */
  private passRelease(): readonly number[] {
    return (this.plan.releases[this.nextRelease++] as Release).gainers;
  }

  private setClosedAside(): void {
    const { closures } = this.plan;
    if (closures.isEmpty) {
      return;
    }
    closures.collect(this.startUs, plannedUs(this.spec), this.closedWindow, this.closed);
    const lost = this.scratch.setToBoth(this.giving, this.closed);
    for (let position = lost.next(0); position !== NONE; position = lost.next(position + 1)) {
      this.total -= this.worthOf(this.cores[position] as number);
    }
    this.giving.subtract(lost);
    this.pending.addAll(lost);
    this.hasPending = true;
  }

  private lookAtPending(): void {
    if (this.hasPending) {
      this.hasPending = false;
      this.lookAtAll(this.scratch.setToDifference(this.pending, this.closed));
      this.pending.setToBoth(this.pending, this.closed);
    }
  }

  /** A later start may run into a booking that an earlier one did not, so the workers need a second look. */
  private hasEnough(): boolean {
    if (this.total >= this.needed && this.plan.hasBookings) {
      this.lookAtAll(this.giving);
    }
    return this.total >= this.needed;
  }

  private lookAtAll(positions: NodeSet): void {
    for (let position = positions.next(0); position !== NONE; position = positions.next(position + 1)) {
      this.lookAt(position);
    }
  }

  private lookAt(position: number): void {
    const { giving, plan } = this;
    const worker = plan.workers[position] as WorkerRecord;
    const cores = this.avoided?.has(worker) ? 0 : plan.coresFrom(worker, this.spec, this.startUs);
    const worth = this.worthOf(cores);
    this.steps += 1;
    this.total += worth - (giving.has(position) ? this.worthOf(this.cores[position] as number) : 0);
    this.cores[position] = cores;
    if (worth > 0) {
      giving.add(position);
    } else {
      giving.delete(position);
    }
  }

  private worthOf(cores: number): number {
    if (this.spec.workers === ANY_WORKERS) {
      return cores;
    }
    return cores >= this.spec.cores ? 1 : 0;
  }

  private takeFromRelease({ shares: released, closed }: Release, shares: Share[]): void {
    if (closed === undefined || closed.shares(this.giving)) {
      for (let index = released.length - 1; index >= 0 && this.total < this.needed; index--) {
        this.takeFrom((released[index] as Share).worker.position, shares);
      }
    }
  }

  private takeFromLast(positions: readonly number[], shares: Share[]): void {
    for (let index = positions.length - 1; index >= 0; index--) {
      this.takeFrom(positions[index] as number, shares);
    }
  }

  private takeFrom(position: number, shares: Share[]): void {
    const { spec, needed, giving } = this;
    if (giving.has(position) && this.total < needed) {
      const offered = this.cores[position] as number;
      const cores = spec.workers === ANY_WORKERS ? Math.min(offered, needed - this.total) : spec.cores;
      giving.delete(position);
      shares.push({ worker: this.plan.workers[position] as WorkerRecord, cores });
      this.total += this.worthOf(cores);
    }
  }
}
