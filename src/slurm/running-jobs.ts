import type { Run } from './job.js';

/** The running jobs, in the order in which they are due to end. */
export class RunningJobs {
  readonly byEnd: Run[] = [];
  /** Those of them that some job could preempt. */
  readonly preemptable: Set<Run> = new Set();

  add(run: Run): void {
    this.byEnd.splice(this.countEndingBefore(run.endUs + 1), 0, run);
    if (run.job.owner.preemptMode !== 'off') {
      this.preemptable.add(run);
    }
  }

  remove(run: Run): void {
    this.byEnd.splice(this.byEnd.indexOf(run, this.countEndingBefore(run.endUs)), 1);
    this.preemptable.delete(run);
  }

  endSooner(run: Run, endUs: number): void {
    this.remove(run);
    run.endUs = Math.min(run.endUs, endUs);
    this.add(run);
  }

  private countEndingBefore(timeUs: number): number {
    let [low, high] = [0, this.byEnd.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.byEnd[middle] as Run).endUs < timeUs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
