import type { ManagerCpu } from '../../../scenario/system.js';
import type { Stretch } from '../real-manager.js';

const QUARTERS = 4;

/** Sums the real CPU time of the manager's process, without that of its exchanges with the simulation. */
export class CpuMeter {
  private waitingMs: number = 0;
  private submittingMs: number = 0;
  private submittedCount: number = 0;
  /** `waitingMs` at the end of each task. */
  private readonly marksMs: number[] = [0];

  add({ cpuMs, news }: Stretch): void {
    const count = news.submitted?.length ?? 0;
    this.submittedCount += count;
    this.submittingMs += count > 0 ? cpuMs : 0;
    this.waitingMs += count > 0 ? 0 : cpuMs;
  }

  taskEnded(): void {
    this.marksMs.push(this.waitingMs);
  }

  report(): ManagerCpu {
    const endedCount = this.marksMs.length - 1;
    const bound = (quarter: number): number => Math.round((quarter * endedCount) / QUARTERS);
    const perTask = (_: unknown, quarter: number): number => {
      const [from, to] = [bound(quarter), bound(quarter + 1)];
      return ((this.marksMs[to] as number) - (this.marksMs[from] as number)) / (to - from);
    };
    return {
      seconds: (this.waitingMs + this.submittingMs) / 1000,
      msPerSubmission: this.submittingMs / Math.max(1, this.submittedCount),
      msPerTaskByQuarter: endedCount < QUARTERS ? [] : Array.from({ length: QUARTERS }, perTask),
    };
  }
}
