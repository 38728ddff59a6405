import { formatDuration } from '../../input/text/quantities.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { runTitle } from '../../run/output/run-report.js';
import { Throughput } from '../../run/output/throughput.js';
import type { RunResult } from '../../verdict/result.js';
import { type Gauge, GaugeTracks } from './gauge-tracks.js';
import { type Resolution, type Series, seriesOf, USUAL_BINS } from './series.js';
import type { TimeWindow } from './time-axis.js';
import { Timeline, type TimelineOptions } from './timeline.js';
import type { TimelineData } from './timeline-data.js';

/** Of a long stillness at the end, the charts show this much, as a part of the time before it. */
const STILLNESS_SHOWN = 0.2;

interface Load {
  readonly tasksPerSecond: Series;
  readonly readyTasks: Series;
  readonly runningTasks: Series;
  readonly busyCores: Series;
  readonly liveCores?: Series | undefined;
}

/** What the charts over time need of a run. It is plain data. */
export interface PlottedRun extends TimeWindow {
  readonly label: string;
  /** What every chart over time must say. */
  readonly notes: readonly string[];
  /** From when nothing changes, if the charts end before the run does. */
  readonly stillFromUs: number | undefined;
  readonly load: Load;
  readonly gauges: readonly Gauge[];
  readonly timeline: TimelineData;
}

/** Follows a run's load and attempts in bounded memory. Make it before the run begins. */
export class RunPlotter {
  readonly throughput: Throughput;
  private readonly timeline: Timeline;
  private readonly gauges: GaugeTracks;

  constructor(
    run: WatchedRun,
    options: TimelineOptions = {},
    private readonly bins: Resolution = USUAL_BINS,
  ) {
    this.throughput = new Throughput(run, bins.fine);
    this.gauges = new GaugeTracks(run);
    this.timeline = new Timeline(run, options);
  }

  /** Call it before `throughput.bins()`, which coarsens the bins to span the whole run. */
  finish(result: RunResult): PlottedRun {
    const { startUs, endUs: runEndUs, lastChangeUs } = this.throughput;
    const activeEndUs = Math.max(lastChangeUs, this.timeline.lastTransferUs);
    const activeUs = activeEndUs - startUs;
    const isCut = activeUs > 0 && runEndUs - activeEndUs > activeUs;
    const endUs = isCut ? activeEndUs + Math.ceil(activeUs * STILLNESS_SHOWN) : Math.max(runEndUs, activeEndUs);
    const bins = this.throughput.binsUntil(endUs, this.bins.kept);
    const stillness = `No task moves from ${formatDuration(activeEndUs)} until the run ends, at ${formatDuration(runEndUs)}`;
    return {
      label: runTitle(result),
      startUs,
      endUs,
      notes: isCut ? [`${stillness}; the axis stops short of that.`] : [],
      stillFromUs: isCut ? activeEndUs : undefined,
      load: {
        tasksPerSecond: seriesOf(bins, (bin) => bin.tasksPerSecond),
        readyTasks: seriesOf(bins, (bin) => bin.readyTasks),
        runningTasks: seriesOf(bins, (bin) => bin.runningTasks),
        busyCores: seriesOf(bins, (bin) => bin.busyCores),
      },
      gauges: this.gauges.finish(result.findings),
      timeline: this.timeline.finish(endUs, result.findings),
    };
  }
}
