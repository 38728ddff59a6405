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

/** A row's series are its activities, its count of forsaken attempts, and then any groups. */
const FORSAKEN = Activity.FailedTransfer + 1;
const FIRST_GROUP = FORSAKEN + 1;

/** Sums any number of attempts and transfers by group of workers and bin of time, in fixed memory. */
export class TimelineAggregate {
  private readonly rowWorkers: number;
  private readonly rowCount: number;
  private readonly seriesPerRow: number;
  private readonly bins: TimeBins;
  /** 1 for each series that has had a change. */
  private readonly occurring: Uint8Array;
  private window: TimeWindow = { startUs: NONE, endUs: Infinity };

  constructor(workerCount: number, groupCount: number = 0) {
    this.seriesPerRow = FIRST_GROUP + groupCount;
    this.rowWorkers = Math.max(1, Math.ceil(workerCount / MAX_ROWS));
    this.rowCount = Math.max(1, Math.ceil(workerCount / this.rowWorkers));
    this.occurring = new Uint8Array(this.rowCount * this.seriesPerRow);
    this.bins = new TimeBins(this.rowCount * this.seriesPerRow);
  }

  /** The first call fixes the window. What lies outside it is left out. */
  begin(startUs: number, endUs: number = Infinity): void {
    if (this.window.startUs === NONE) {
      this.window = { startUs, endUs };
      this.bins.begin(startUs);
    }
  }

  addAttempt(attempt: AttemptTimes, group?: number): void {
    const first = this.firstSeriesOf(attempt.worker);
    const startUs = waitEndUs(attempt);
    this.addInterval(first + Activity.Waiting, attempt.sentUs, startUs, attempt.cores);
    this.addInterval(
      first + (group === undefined ? activityOf(attempt) : FIRST_GROUP + group),
      startUs,
      attempt.endUs,
      attempt.cores,
    );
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
        const activity: number = index % this.seriesPerRow;
        const series = seriesOf(bins, (bin) => (activity === FORSAKEN ? bin.changes : bin.means)[index] ?? 0);
        const kind =
          activity < FIRST_GROUP ? { activity } : { activity: Activity.Succeeded, group: activity - FIRST_GROUP };
        return { row: Math.floor(index / this.seriesPerRow), ...kind, series };
      });
    return {
      rowWorkers: this.rowWorkers,
      levels: all
        .filter(({ activity }) => activity !== FORSAKEN)
        .sort((a, b) => a.row - b.row || a.activity - b.activity),
      forsaken: all.filter(({ activity }) => activity === FORSAKEN).map(({ row, series }) => ({ row, series })),
    };
  }

  private firstSeriesOf(worker: number): number {
    return Math.min(Math.floor(worker / this.rowWorkers), this.rowCount - 1) * this.seriesPerRow;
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
