import {
  counted,
  formatCount,
  formatDuration,
  formatNumber,
  listSome,
  toSeconds,
} from '../../input/text/quantities.js';
import type { DataRow } from './figure.js';
import type { Gauge } from './gauge-tracks.js';
import type { PlottedRun } from './run-plotter.js';
import type { Look } from './timeline-bars.js';
import { ACTIVITY_LABELS, type Incident } from './timeline-data.js';
import { SYMBOL_STYLES } from './timeline-layers.js';
import type { TimelinePicture } from './timeline-picture.js';

const MAX_KINDS_NAMED = 8;

/** What one run's panel of a timeline has in it. */
export interface Drawn {
  readonly run: PlottedRun;
  readonly picture: TimelinePicture;
  readonly incidents: readonly Incident[];
  /** Whether some in the window are left out for lack of room. */
  readonly isThinned: boolean;
  /** The one that is drawn in the rows. */
  readonly gauge: Gauge | undefined;
}

function describeFullRow({ rowCapacities, aggregation }: TimelinePicture, rowCores: readonly number[]): string {
  const [first = 1] = rowCores;
  const isWhole = rowCapacities?.every((cores, row) => cores === rowCores[row]) === true;
  if (rowCores.every((cores) => cores === first)) {
    return `a full row is ${isWhole && first > 1 ? 'all ' : ''}${formatNumber(first)}`;
  }
  return `a full row is all that its ${(aggregation?.rowWorkers ?? 1) === 1 ? 'worker has' : 'workers have'}`;
}

export function notesOn(
  { run, picture, incidents: marks, isThinned, gauge }: Drawn,
  rowCores: readonly number[],
): string[] {
  const { aggregation, bars, crosses, strips } = picture;
  const { attemptCount, featuredLeftOut, incidents } = run.timeline;
  const { kept, total, faultKinds } = incidents;
  const { binUs = 0, rowWorkers = 1 } = aggregation ?? {};
  const fullRow = describeFullRow(picture, rowCores);
  const notes: [boolean, string][] = [
    [aggregation === undefined, `A bar is an attempt, as high as its cores; ${fullRow}.`],
    [
      aggregation !== undefined,
      `Aggregated: the run's ${formatCount(attemptCount)} attempts, in bins of ${formatDuration(binUs)}. Height is the mean number of cores held; ${fullRow}.`,
    ],
    [rowWorkers > 1, `A row is ${counted(rowWorkers, 'worker')}, named by the first.`],
    [
      gauge !== undefined,
      `The lane on top of a row is the worker's ${gauge?.label}${gauge?.fullCount ? ', full and dark red at the limit' : ''}.`,
    ],
    [strips.length > 0, 'Transfers are under the row that receives them, or that sends them to the manager.'],
    [bars.some((bar) => bar.isFeatured), 'Outlined bars are of tasks that a finding names.'],
    [crosses.some((cross) => cross.isFeatured), 'Heavy red crosses are of tasks that a finding names.'],
    [
      featuredLeftOut > 0,
      `Of those tasks, ${counted(featuredLeftOut, 'attempt')} between the first and the last are only in the sums.`,
    ],
    [faultKinds.length > 0, `Faults: ${listSome(faultKinds, MAX_KINDS_NAMED)}.`],
    [marks.some(({ worker }) => worker < 0), 'A mark on the top edge belongs to no worker.'],
    [isThinned, 'Where marks of faults would cover one another, one stands for all.'],
    [
      kept.length < total,
      `Only the first faults and cancels are marked: ${formatCount(kept.length)} of ${formatCount(total)}.`,
    ],
  ];
  return [...notes.filter(([applies]) => applies).map(([, note]) => note), ...run.notes];
}

export function rowsOf({ picture, incidents, run }: Drawn, look: Look): DataRow[] {
  const row = (worker: string | undefined, what: string, startUs: number, endUs: number): DataRow => {
    return { worker: worker ?? '', what, task: '', start_s: toSeconds(startUs), end_s: toSeconds(endUs), cores: '' };
  };
  const { rowLabels, bars, sums, strips, crosses, aggregation } = picture;
  return [
    ...[...sums, ...bars].map((bar) => ({
      ...row(rowLabels[bar.row], look.shadeOf(bar).label, bar.startUs, bar.endUs),
      task: bar.task ?? '',
      cores: aggregation !== undefined && bar.task !== undefined ? '' : Number((bar.high - bar.low).toPrecision(5)),
    })),
    ...strips.map((strip) => row(rowLabels[strip.row], ACTIVITY_LABELS[strip.activity], strip.startUs, strip.endUs)),
    ...crosses.map(({ timeUs, task = '', ...cross }) => {
      return { ...row(rowLabels[cross.row], SYMBOL_STYLES.forsaken.label, timeUs, timeUs), task };
    }),
    ...incidents.map(({ worker, phase, timeUs }) => {
      return row(run.timeline.workerNames[worker], SYMBOL_STYLES[phase].label, timeUs, timeUs);
    }),
  ];
}
