import { TaskState } from '../../../src/protocol/task-state.js';
import { toSeconds } from '../../input/text/quantities.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { WatchedRun } from '../observed-run.js';
import { TimeBins } from './time-bins.js';

/** With few tasks to a bin, the rate would show only where the edges fell. */
const TASKS_PER_BIN = 4;
const BIN_LIMIT = { lowest: 20, highest: 200 };

enum Series {
  Done,
  Ready,
  Running,
  BusyCores,
}

export interface ThroughputBin {
  readonly startUs: number;
  readonly endUs: number;
  readonly tasksDone: number;
  /** 0 in a run that takes no time. */
  readonly tasksPerSecond: number;
  /** These three are means over the bin. */
  readonly readyTasks: number;
  readonly runningTasks: number;
  readonly busyCores: number;
}

/** Follows a run's rate and load over time, from its first submission. */
export class Throughput {
  /** When a task last moved, or a process started or ended. */
  lastChangeUs: number = 0;
  private readonly series: TimeBins;

  constructor(
    private readonly run: WatchedRun,
    fineBins?: number,
  ) {
    this.series = new TimeBins(Series.BusyCores + 1, fineBins);
    const trace = run.trace;
    trace.on(RecordKind.Submitted, (record) => this.change(Series.Done, record, 0));
    trace.on(RecordKind.Move, (record) => this.moved(record));
    trace.on(RecordKind.ProcessStarted, (record) => this.change(Series.BusyCores, record, record.value));
    trace.on(RecordKind.ProcessEnded, (record) => this.change(Series.BusyCores, record, -record.code));
  }

  get startUs(): number {
    return this.series.startUs;
  }

  /** Where the run ends: at its last work, or, if work is left, when it was stopped. */
  get endUs(): number {
    return this.run.endedTasks < this.run.taskCount ? Math.max(this.run.nowUs, this.lastChangeUs) : this.lastChangeUs;
  }

  bins(): ThroughputBin[] {
    const maxBins = Math.min(BIN_LIMIT.highest, Math.max(BIN_LIMIT.lowest, this.run.taskCount / TASKS_PER_BIN));
    return this.binsUntil(this.endUs, maxBins);
  }

  /** `untilUs` must not be before the last change. */
  binsUntil(untilUs: number, maxBins: number): ThroughputBin[] {
    return this.series.cut(untilUs, maxBins).map(({ startUs, endUs, changes, means }) => {
      const tasksDone = changes[Series.Done] ?? 0;
      return {
        startUs,
        endUs,
        tasksDone,
        tasksPerSecond: endUs === startUs ? 0 : tasksDone / toSeconds(endUs - startUs),
        readyTasks: means[Series.Ready] ?? 0,
        runningTasks: means[Series.Running] ?? 0,
        busyCores: means[Series.BusyCores] ?? 0,
      };
    });
  }

  private moved(record: TraceRecord): void {
    this.countState(record.detail, record, -1);
    this.countState(record.code, record, 1);
    if (record.code === TaskState.DONE && record.task < this.run.taskCount) {
      this.change(Series.Done, record, 1);
    }
    this.lastChangeUs = record.timeUs;
  }

  private countState(state: TaskState, record: TraceRecord, amount: number): void {
    if (state === TaskState.READY) {
      this.change(Series.Ready, record, amount);
    } else if (state === TaskState.RUNNING) {
      this.change(Series.Running, record, amount);
    }
  }

  private change(series: Series, { timeUs }: TraceRecord, amount: number): void {
    this.series.change(series, timeUs, amount);
    this.lastChangeUs = timeUs;
  }
}
