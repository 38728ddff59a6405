import { formatCount } from '../../input/text/quantities.js';
import type { Figure, Frame } from '../charts/figure.js';
import { type AxisUnit, seriesFigure } from '../charts/series-chart.js';
import type { TimeAxis } from '../charts/time-axis.js';
import type { RunData } from './run-data.js';

const RATE_UNITS: readonly string[] = ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s'];
const MACHINE = 'the whole machine';

function trafficAxis(peak: number): AxisUnit {
  const order = Math.min(RATE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, peak)) / 3));
  return { title: `Traffic (${RATE_UNITS[order]})`, size: Number(`1e${3 * order}`) };
}

export function linkFigure(runs: readonly RunData[], time: TimeAxis, frame: Frame): Figure {
  const panels = runs.map((run) => ({
    run,
    lines: run.links,
    notes: [
      "An estimate: each transfer counts at its mean rate, and the sum is cut off at the link's limit.",
      ...(run.linkCount > run.links.length
        ? [`The ${run.links.length} busiest of ${formatCount(run.linkCount)} links and directions.`]
        : []),
    ],
  }));
  return seriesFigure(
    { name: 'links', title: 'Link load', column: 'bytes_per_s', axis: trafficAxis },
    panels,
    time,
    frame,
  );
}

export function managerFigure(runs: readonly RunData[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'manager-load', title: "The manager's load", axis: 'Busy (% of time)', column: 'percent' };
  const notes = ["Work is spread evenly between the trace's samples."];
  const panels = runs.map((run) => ({ run, lines: run.managerLoad, notes }));
  return seriesFigure({ ...chart, isStacked: true, top: 100 }, panels, time, frame);
}

export function demandFigure(runs: readonly RunData[], time: TimeAxis, frame: Frame): Figure {
  const chart = { name: 'demand', title: "Queued demand against the machine's size", axis: 'Cores', column: 'cores' };
  const panels = runs.map((run) => {
    const lines = [
      { name: 'queued', series: run.jobs?.queuedCores },
      { name: 'queued, as recorded', series: run.jobs?.recordedQueuedCores },
      { name: MACHINE, series: run.load.liveCores },
    ].flatMap(({ name, series }) => (series === undefined ? [] : { name, series }));
    return {
      run,
      lines,
      notes: ["The cores that waiting jobs ask for. Above the machine's own, they would fill it again."],
    };
  });
  return seriesFigure({ ...chart, ceiling: MACHINE, heightPx: 180 }, panels, time, frame);
}
