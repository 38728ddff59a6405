import type { LoggedJob } from '../../../scenario/readers/job-log.js';

/** A job as the real machine ran it. */
export interface RecordedJob {
  readonly user: string | undefined;
  readonly cores: number;
  readonly submitUs: number;
  readonly startUs: number;
  readonly endUs: number;
  /** When its limit, or its estimate, said that it would end. */
  readonly dueUs: number;
}

/** How many of the rising values are at most `most`. */
function countUpTo(values: Float64Array, most: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = (values[middle] as number) <= most ? [middle + 1, high] : [low, middle];
  }
  return low;
}

function runningTotals(jobs: readonly RecordedJob[]): Float64Array {
  const totals = new Float64Array(jobs.length + 1);
  for (const [index, { cores }] of jobs.entries()) {
    totals[index + 1] = (totals[index] as number) + cores;
  }
  return totals;
}

/** What a log says that its machine did. */
export class MachineRecord {
  readonly byStart: readonly RecordedJob[];
  readonly byEnd: readonly RecordedJob[];
  private readonly startsUs: Float64Array;
  private readonly endsUs: Float64Array;
  private readonly startedCores: Float64Array;
  private readonly endedCores: Float64Array;

  /** It knows only the jobs that started before `untilUs`. */
  constructor(
    jobs: readonly LoggedJob[],
    readonly cores: number,
    untilUs: number = Infinity,
  ) {
    const recorded = jobs.flatMap(
      ({ user, cores: held, submitUs, recordedWaitUs = Infinity, durationUs, limitUs, estimateUs }) => {
        const startUs = submitUs + recordedWaitUs;
        const [endUs, dueUs] = [startUs + durationUs, startUs + Math.max(durationUs, estimateUs ?? limitUs)];
        return startUs < untilUs && durationUs > 0 ? [{ user, cores: held, submitUs, startUs, endUs, dueUs }] : [];
      },
    );
    this.byStart = recorded.toSorted((a, b) => a.startUs - b.startUs || a.submitUs - b.submitUs);
    this.byEnd = recorded.toSorted((a, b) => a.endUs - b.endUs);
    this.startsUs = Float64Array.from(this.byStart, ({ startUs }) => startUs);
    this.endsUs = Float64Array.from(this.byEnd, ({ endUs }) => endUs);
    this.startedCores = runningTotals(this.byStart);
    this.endedCores = runningTotals(this.byEnd);
  }

  /** After all that happens at this time. */
  idleCoresAt(timeUs: number): number {
    const started = this.startedCores[countUpTo(this.startsUs, timeUs)] as number;
    return this.cores - started + (this.endedCores[countUpTo(this.endsUs, timeUs)] as number);
  }

  /** After one time, and up to another. */
  startedIn(afterUs: number, untilUs: number): readonly RecordedJob[] {
    return this.byStart.slice(countUpTo(this.startsUs, afterUs), countUpTo(this.startsUs, untilUs));
  }

  endedIn(afterUs: number, untilUs: number): readonly RecordedJob[] {
    return this.byEnd.slice(countUpTo(this.endsUs, afterUs), countUpTo(this.endsUs, untilUs));
  }
}
