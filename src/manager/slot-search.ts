import { ANY_WORKERS, type TaskSpec } from '../protocol/task.js';
import type { Attempt } from './records.js';
import { expectedEndUs } from './timetable.js';
import type { Share, WorkerPlan } from './worker-plan.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * Finds the earliest time at which enough workers have room for one task until its limit. A worker gains room only
 * when something on it ends, so the search goes through the ends in order, and looks only at the workers of each.
 */
export class SlotSearch {
  /** How often it looked at a worker. */
  steps: number = 0;
  /** What each worker could give when last looked at, which is at least what it can give later. */
  private readonly shares: Map<WorkerRecord, number> = new Map();
  private total: number = 0;
  /** In cores for a task that gathers them, and else in workers. */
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
    this.needed = spec.workers === ANY_WORKERS ? spec.cores : spec.workers;
    this.startUs = plan.nowUs;
  }

  /** For the time found. The workers that are the last to come free go first, which leaves idle ones for backfilling. */
  divide(): Share[] {
    return this.plan.divide(this.spec, this.startUs, [...this.shares.keys()].reverse()) as Share[];
  }

  /** Returns Infinity if there is no such time. */
  earliestUs(): number {
    for (const worker of this.plan.workersWithRoom(this.spec)) {
      this.lookAt(worker, 0);
    }
    const enoughWithoutIdle = this.total + this.needed;
    for (;;) {
      const nextUs = Math.min(this.nextLeadEndUs(), this.nextReleaseUs());
      const mayStop = nextUs > this.startUs || this.total >= enoughWithoutIdle;
      if (mayStop && this.hasEnough()) {
        return this.startUs;
      }
      if (nextUs === Infinity) {
        return Infinity;
      }
      this.startUs = nextUs;
      this.passNextEnd();
    }
  }

  private nextLeadEndUs(): number {
    const lead = this.leads[this.nextLead];
    return lead === undefined ? Infinity : expectedEndUs(lead, this.plan.nowUs);
  }

  private nextReleaseUs(): number {
    return this.plan.releaseTimesUs[this.nextRelease] ?? Infinity;
  }

  private passNextEnd(): void {
    if (this.nextReleaseUs() === this.startUs) {
      for (const { worker } of this.plan.releasedShares[this.nextRelease++] as readonly Share[]) {
        this.lookAtFreed(worker);
      }
      return;
    }
    const lead = this.leads[this.nextLead++] as Attempt;
    for (let part: Attempt | undefined = lead; part?.leadId === lead.id; part = part.next) {
      this.lookAtFreed(part.worker);
    }
  }

  /** A later start may run into a reservation that an earlier one did not, so the shares need a second look. */
  private hasEnough(): boolean {
    if (this.total >= this.needed) {
      for (const [worker, share] of this.shares) {
        this.lookAt(worker, share);
      }
    }
    return this.total >= this.needed;
  }

  private lookAtFreed(worker: WorkerRecord): void {
    const earlierShare = this.shares.get(worker);
    if (earlierShare !== undefined) {
      this.total -= earlierShare;
      this.shares.delete(worker);
    }
    this.lookAt(worker, 0);
  }

  private lookAt(worker: WorkerRecord, earlierShare: number): void {
    const share = this.shareOf(worker);
    this.steps += 1;
    this.total += share - earlierShare;
    if (share === earlierShare) {
      return;
    }
    if (share > 0) {
      this.shares.set(worker, share);
    } else {
      this.shares.delete(worker);
    }
  }

  private shareOf(worker: WorkerRecord): number {
    const spec = this.spec;
    const cores = this.avoided?.has(worker) ? 0 : this.plan.coresFrom(worker, spec, this.startUs);
    if (spec.workers === ANY_WORKERS) {
      return cores;
    }
    return cores >= spec.cores ? 1 : 0;
  }
}
