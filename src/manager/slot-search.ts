import { NONE } from '../protocol/ids.js';
import { ANY_WORKERS, plannedUs, type TaskSpec } from '../protocol/task.js';
import { NodeSet } from '../support/node-set.js';
import type { Attempt } from './records.js';
import { expectedEndUs } from './timetable.js';
import type { Release, Share, WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * Finds the earliest time at which enough workers have room for one task until its limit. A worker gains room only
 * when something on it ends, so the search goes through the ends in order, and looks only at the workers of each.
 * It leaps over times at which all the workers together lack the cores, and looks at no worker while that is closed.
 * Its sets hold workers' positions.
 */
export class SlotSearch {
  /** How often it looked at a worker. */
  steps: number = 0;
  /** The workers that had cores for the task when last looked at. */
  private readonly giving: NodeSet;
  /** By position, what each of those could give then, which is at least what it can give later. */
  private readonly cores: number[];
  /** Workers that may have gained room, and are still to be looked at. */
  private readonly pending: NodeSet;
  private hasPending: boolean = true;
  /** For a start at `startUs`. */
  private readonly closed: NodeSet;
  private readonly scratch: NodeSet;
  /** These two are in cores for a task that gathers them, and else in workers. */
  private total: number = 0;
  private readonly needed: number;
  private startUs: number;
  private nextLead: number = 0;
  private nextRelease: number = 0;

  constructor(
    private readonly plan: WorkerPlan,
    private readonly leads: readonly Attempt[],
    private readonly spec: TaskSpec,
    private readonly avoided: ReadonlySet<WorkerRecord> | undefined,
  ) {
    const workerCount = plan.workers.length;
    this.giving = new NodeSet(workerCount);
    this.pending = new NodeSet(workerCount);
    this.closed = new NodeSet(workerCount);
    this.scratch = new NodeSet(workerCount);
    this.cores = new Array(workerCount);
    this.needed = spec.workers === ANY_WORKERS ? spec.cores : spec.workers;
    this.startUs = plan.nowUs;
  }

  /** Returns Infinity if there is no such time. */
  earliestUs(): number {
    this.plan.addWorkersWithRoom(this.spec, this.pending);
    for (let fromUs = this.startUs; fromUs !== Infinity; fromUs = this.nextEndUs()) {
      this.startUs = this.plan.firstChanceUs(this.spec, fromUs);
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
    const { plan, leads, giving } = this;
    const shares: Share[] = [];
    this.total = 0;
    while (this.total < this.needed && this.nextLead + this.nextRelease > 0) {
      const lead = this.nextLead > 0 ? leads[this.nextLead - 1] : undefined;
      const releaseUs = this.nextRelease > 0 ? (plan.releaseTimesUs[this.nextRelease - 1] as number) : -Infinity;
      if (lead !== undefined && expectedEndUs(lead, plan.nowUs) >= releaseUs) {
        this.nextLead -= 1;
        this.takeFromParts(lead, shares);
      } else {
        this.takeFromRelease(plan.releases[--this.nextRelease] as Release, shares);
      }
    }
    const idle = this.total < this.needed ? giving.members : [];
    for (const position of idle.reverse()) {
      this.takeFrom(plan.workers[position] as WorkerRecord, shares);
    }
    return shares;
  }

  private hasRoomAtStart(): boolean {
    while (this.nextEndUs() < this.startUs) {
      this.passNextEnd(false);
    }
    this.setClosedAside();
    this.lookAtPending();
    // Very many tasks may end at one time. Once they alone are enough, the rest of them can change nothing.
    const enoughWithoutEarlier = this.total + this.needed;
    while (this.nextEndUs() === this.startUs) {
      this.passNextEnd(true);
      if (this.total >= enoughWithoutEarlier && this.hasEnough()) {
        return true;
      }
    }
    return this.hasEnough();
  }

  private nextEndUs(): number {
    const { leads, plan } = this;
    const leadUs = this.nextLead < leads.length ? expectedEndUs(leads[this.nextLead] as Attempt, plan.nowUs) : Infinity;
    return Math.min(leadUs, this.nextReleaseUs());
  }

  private nextReleaseUs(): number {
    const { releaseTimesUs } = this.plan;
    return this.nextRelease < releaseTimesUs.length ? (releaseTimesUs[this.nextRelease] as number) : Infinity;
  }

  private passNextEnd(isAtStart: boolean): void {
    if (this.nextReleaseUs() === this.nextEndUs()) {
      const { shares, closed } = this.plan.releases[this.nextRelease++] as Release;
      // Those that were closed are pending already, if they have anything to give.
      for (const { worker } of closed === undefined ? shares : []) {
        this.noteFreed(worker, isAtStart);
      }
      return;
    }
    const lead = this.leads[this.nextLead++] as Attempt;
    for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
      this.noteFreed(part.worker, isAtStart);
    }
  }

  private noteFreed({ position }: WorkerRecord, isAtStart: boolean): void {
    if (isAtStart && !this.closed.has(position)) {
      this.lookAt(position);
    } else {
      this.pending.add(position);
      this.hasPending = true;
    }
  }

  private setClosedAside(): void {
    const { closures } = this.plan;
    if (closures.isEmpty) {
      return;
    }
    closures.collect(this.startUs, this.startUs + plannedUs(this.spec), this.closed);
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
        this.takeFrom((released[index] as Share).worker, shares);
      }
    }
  }

  private takeFromParts(lead: Attempt, shares: Share[]): void {
    const workers: WorkerRecord[] = [];
    for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
      if (this.giving.has(part.worker.position)) {
        workers.push(part.worker);
      }
    }
    for (const worker of workers.reverse()) {
      this.takeFrom(worker, shares);
    }
  }

  private takeFrom(worker: WorkerRecord, shares: Share[]): void {
    const { spec, needed, giving } = this;
    if (this.total < needed && giving.has(worker.position)) {
      const offered = this.cores[worker.position] as number;
      const cores = spec.workers === ANY_WORKERS ? Math.min(offered, needed - this.total) : spec.cores;
      giving.delete(worker.position);
      shares.push({ worker, cores });
      this.total += this.worthOf(cores);
    }
  }
}
