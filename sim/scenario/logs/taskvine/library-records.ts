import { NONE } from '../../../../src/protocol/ids.js';
import type { LoggedAttempt } from '../history.js';

/** The libraries of one run. Each holds resources on a worker, and runs function calls with them. */
export class LibraryRecords {
  /** Those that a LIBRARY record names. */
  readonly ids: Set<string> = new Set();
  /** Of the tasks that were sent to a worker without having been queued. */
  private readonly stays: Map<string, LoggedAttempt> = new Map();
  private readonly recordCounts: Map<string, number> = new Map();

  dispatched(id: string, stay: LoggedAttempt): void {
    this.stays.set(id, stay);
    this.count(id);
  }

  /** Returns false for a task that was never sent. */
  left(id: string, timeUs: number): boolean {
    const stay = this.stays.get(id);
    if (stay === undefined) {
      return false;
    }
    stay.reportedUs = stay.reportedUs === NONE ? timeUs : stay.reportedUs;
    this.count(id);
    return true;
  }

  stayOf(id: string): LoggedAttempt | undefined {
    return this.stays.get(id);
  }

  /** How many records were taken for a library's, and were of some other task. */
  get strayRecordCount(): number {
    return [...this.recordCounts].reduce((sum, [id, count]) => sum + (this.ids.has(id) ? 0 : count), 0);
  }

  private count(id: string): void {
    this.recordCounts.set(id, (this.recordCounts.get(id) ?? 0) + 1);
  }
}
