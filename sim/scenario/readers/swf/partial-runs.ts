import type { SwfRecord } from './record.js';

const CONTINUED = 2;
const LAST_FAILED = 4;

/** A job that was swapped out has a line for each run: status 2 for all but the last, which has 3 or 4. */
export function isPartialRun({ status }: SwfRecord): boolean {
  return status >= CONTINUED && status <= LAST_FAILED;
}

/** Adds up the partial runs of each job. All but its run time comes from the first. */
export class PartialRuns {
  readonly jobs: SwfRecord[] = [];
  lineCount: number = 0;
  /** The positions in `jobs` of those whose last run is still to come. */
  private readonly unfinished: Map<string, number> = new Map();

  add(run: SwfRecord): void {
    this.lineCount += 1;
    const position = this.unfinished.get(run.id) ?? this.jobs.length;
    const soFar = this.jobs[position];
    this.jobs[position] = soFar ? { ...soFar, runUs: Math.max(0, soFar.runUs) + Math.max(0, run.runUs) } : run;
    if (run.status === CONTINUED) {
      this.unfinished.set(run.id, position);
    } else {
      this.unfinished.delete(run.id);
    }
  }
}
