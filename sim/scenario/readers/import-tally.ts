import type { ImportReport } from './job-log.js';

/** Counts what a reader does with each record, so that none is dropped or changed in silence. */
export class ImportTally {
  private kept: number = 0;
  private readonly changed: Map<string, number> = new Map();
  private readonly dropped: Map<string, number> = new Map();

  constructor(private readonly format: string) {}

  keep(): void {
    this.kept += 1;
  }

  /** Call it for a record that is kept, once for each change. */
  change(reason: string): void {
    this.changed.set(reason, (this.changed.get(reason) ?? 0) + 1);
  }

  drop(reason: string): void {
    this.dropped.set(reason, (this.dropped.get(reason) ?? 0) + 1);
  }

  report(): ImportReport {
    const { format, kept } = this;
    const read = [...this.dropped.values()].reduce((sum, count) => sum + count, kept);
    return { format, read, kept, changed: Object.fromEntries(this.changed), dropped: Object.fromEntries(this.dropped) };
  }
}
