import { NONE } from '../../../src/protocol/ids.js';
import { TimeBins } from '../../run/output/time-bins.js';
import { seriesOf } from './series.js';
import { clampTo, type TimeWindow } from './time-axis.js';
import {
  Activity,
  type AttemptTimes,
  activityOf,
  Ending,
  type TimelineSums,
  type WorkerTransfer,
  waitEndUs,
} from './timeline-data.js';

const MAX_ROWS = 16;
const MAX_BINS = 2000;

/** A row's series are its activities, and then its count of forsaken attempts. */
const FORSAKEN = Activity.FailedTransfer + 1;
const SERIES_PER_ROW = FORSAKEN + 1;

/** Sums any number of attempts and transfers by group of workers and bin of time, in fixed memory. */
export class TimelineAggregate {
  private readonly rowWorkers: number;
  private readonly rowCount: number;
  private readonly bins: TimeBins;
  /** 1 for each series that has had a change. */
  private readonly occurring: Uint8Array;
  private window: TimeWindow = { startUs: NONE, endUs: Infinity };

  constructor(workerCount: number) {
    this.rowWorkers = Math.max(1, Math.ceil(workerCount / MAX_ROWS));
    this.rowCount = Math.max(1, Math.ceil(workerCount / this.rowWorkers));
    this.occurring = new Uint8Array(this.rowCount * SERIES_PER_ROW);
    this.bins = new TimeBins(this.rowCount * SERIES_PER_ROW);
  }

  /** The first call fixes the window. What lies outside it is left out. */
  begin(startUs: number, endUs: number = Infinity): void {
    if (this.window.startUs === NONE) {
      this.window = { startUs, endUs };
      this.bins.begin(startUs);
    }
  }

  addAttempt(attempt: AttemptTimes): void {
    const first = this.firstSeriesOf(attempt.worker);
    const startUs = waitEndUs(attempt);
    this.addInterval(first + Activity.Waiting, attempt.sentUs, startUs, attempt.cores);
    this.addInterval(first + activityOf(attempt), startUs, attempt.endUs, attempt.cores);
    if (attempt.ending === Ending.Forsaken && attempt.endUs === clampTo(this.window, attempt.endUs)) {
      this.occurring[first + FORSAKEN] = 1;
      this.bins.change(first + FORSAKEN, attempt.endUs, 1);
    }
  }

  addTransfer({ worker, activity, startUs, endUs }: WorkerTransfer): void {
    this.addInterval(this.firstSeriesOf(worker) + activity, startUs, Math.max(endUs, startUs + 1), 1);
  }

  sums(endUs: number, maxBins: number = MAX_BINS): TimelineSums {
    const bins = this.bins.cut(endUs, maxBins);
    const all = [...this.occurring.keys()]
      .filter((index) => this.occurring[index] === 1)
      .map((index) => {
        const activity: number = index % SERIES_PER_ROW;
        const series = seriesOf(bins, (bin) => (activity === FORSAKEN ? bin.changes : bin.means)[index] ?? 0);
        return { row: Math.floor(index / SERIES_PER_ROW), activity, series };
      });
    return {
      rowWorkers: this.rowWorkers,
      levels: all.filter(({ activity }) => activity !== FORSAKEN),
      forsaken: all.filter(({ activity }) => activity === FORSAKEN).map(({ row, series }) => ({ row, series })),
    };
  }

  private firstSeriesOf(worker: number): number {
    return Math.min(Math.floor(worker / this.rowWorkers), this.rowCount - 1) * SERIES_PER_ROW;
  }

  private addInterval(series: number, fromUs: number, toUs: number, amount: number): void {
    const startUs = clampTo(this.window, fromUs);
    const endUs = clampTo(this.window, toUs);
    if (endUs > startUs && series >= 0) {
      this.occurring[series] = 1;
      this.bins.change(series, startUs, amount);
      this.bins.change(series, endUs, -amount);
    }
  }
}
