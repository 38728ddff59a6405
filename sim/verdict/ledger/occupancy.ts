/** Integrals over time, all in microseconds or core-microseconds. */
export interface OccupancyTotals {
  readonly upCoreUs: number;
  readonly busyCoreUs: number;
  /** Time during which some task was READY. */
  readonly waitingUs: number;
  /** Cores that ran nothing during that time. */
  readonly idleWhileWaitingCoreUs: number;
}

/** How many cores there are, how many run a process and how many tasks wait, and those integrated over time. */
export class Occupancy {
  upCores: number = 0;
  busyCores: number = 0;
  readyTasks: number = 0;
  /** `readyTasks` integrated over time. */
  readyTaskUs: number = 0;
  /** Since the warm-up. A task that starts in the instant in which it becomes ready does not count. */
  peakReadyTasks: number = 0;
  /** What had built up by its end. Absent if there is no warm-up, or while it lasts. */
  afterWarmUp: (OccupancyTotals & { readonly readyTaskUs: number }) | undefined = undefined;
  private lastUs: number = 0;
  private upCoreUs: number = 0;
  private busyCoreUs: number = 0;
  private waitingUs: number = 0;
  private idleWhileWaitingCoreUs: number = 0;
  /** Infinity unless a warm-up is under way. */
  private warmUpEndsUs: number = Infinity;

  warmUpUntil(endUs: number): void {
    this.warmUpEndsUs = endUs;
  }

  /** Call before changing a count. */
  advanceTo(nowUs: number): void {
    if (nowUs >= this.warmUpEndsUs) {
      this.endWarmUp();
    }
    const elapsedUs = nowUs - this.lastUs;
    if (elapsedUs <= 0) {
      return;
    }
    const { upCores, busyCores, readyTasks } = this;
    this.lastUs = nowUs;
    this.upCoreUs += upCores * elapsedUs;
    this.busyCoreUs += busyCores * elapsedUs;
    if (readyTasks > 0) {
      this.readyTaskUs += readyTasks * elapsedUs;
      this.waitingUs += elapsedUs;
      this.idleWhileWaitingCoreUs += (upCores - busyCores) * elapsedUs;
    }
    if (readyTasks > this.peakReadyTasks) {
      this.peakReadyTasks = readyTasks;
    }
  }

  totalsAt(nowUs: number): OccupancyTotals {
    this.advanceTo(nowUs);
    const { upCoreUs, busyCoreUs, waitingUs, idleWhileWaitingCoreUs } = this;
    return { upCoreUs, busyCoreUs, waitingUs, idleWhileWaitingCoreUs };
  }

  private endWarmUp(): void {
    const endUs = this.warmUpEndsUs;
    this.warmUpEndsUs = Infinity;
    const totals = this.totalsAt(endUs);
    this.afterWarmUp = { ...totals, readyTaskUs: this.readyTaskUs };
    this.peakReadyTasks = 0;
  }
}

export function occupancyBetween(earlier: OccupancyTotals, later: OccupancyTotals): OccupancyTotals {
  return {
    upCoreUs: later.upCoreUs - earlier.upCoreUs,
    busyCoreUs: later.busyCoreUs - earlier.busyCoreUs,
    waitingUs: later.waitingUs - earlier.waitingUs,
    idleWhileWaitingCoreUs: later.idleWhileWaitingCoreUs - earlier.idleWhileWaitingCoreUs,
  };
}
