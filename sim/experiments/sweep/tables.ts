import { escapeControls } from '../../input/quote.js';
import type { CsvRow } from '../../run/output/csv-rows.js';
import { labelOf } from './axis.js';
import { placeOfRun, seedCount, valuesAt } from './grid.js';
import type { RunRow } from './row.js';
import type { Estimate } from './statistics.js';
import type { PointSummary } from './summary.js';
import type { Sweep } from './sweep.js';
import type { Baseline } from './view.js';

const ESTIMATE_COLUMNS = ['n', 'mean', 'low', 'high', 'sd', 'min', 'max'] as const;

function axisColumns({ axes }: Sweep): string[] {
  return axes.map(({ path }) => escapeControls(path));
}

function valueCell(value: unknown): string | number {
  return typeof value === 'number' ? value : escapeControls(labelOf(value));
}

function estimateCells(estimate: Estimate | null): CsvRow {
  return ESTIMATE_COLUMNS.map((column) => estimate?.[column] ?? (column === 'n' ? 0 : ''));
}

export function runColumns(sweep: Sweep): CsvRow {
  return [
    'run',
    ...axisColumns(sweep),
    'seed',
    'verdict',
    'expected',
    ...sweep.metrics,
    'digest',
    'reason',
    'undoneTasks',
  ];
}

export function runCells(sweep: Sweep, row: RunRow, undoneTasks: number | undefined): CsvRow {
  const { run, verdict, expected, figures, digest, reason } = row;
  const { point, seed } = placeOfRun(sweep, run);
  return [
    run,
    ...valuesAt(sweep.axes, point).map(valueCell),
    seed,
    verdict,
    String(expected),
    ...sweep.metrics.map((_, column) => figures[column] ?? ''),
    digest ?? '',
    escapeControls(reason),
    undoneTasks ?? '',
  ];
}

export function summaryColumns(sweep: Sweep): CsvRow {
  return [
    ...axisColumns(sweep),
    'metric',
    ...ESTIMATE_COLUMNS,
    'runs',
    'okRuns',
    'failedTasks',
    'cancelledTasks',
    'undoneTasks',
  ];
}

export function summaryRows(sweep: Sweep, { point, metrics, verdicts, tasks, undoneTasks }: PointSummary): CsvRow[] {
  const values = valuesAt(sweep.axes, point).map(valueCell);
  const counts = [seedCount(sweep), verdicts.ok ?? 0, tasks?.failed ?? '', tasks?.cancelled ?? '', undoneTasks];
  return Object.entries(metrics).map(([name, estimate]) => [...values, name, ...estimateCells(estimate), ...counts]);
}

export function differenceColumns(sweep: Sweep): CsvRow {
  return [...axisColumns(sweep), 'baseline', 'metric', ...ESTIMATE_COLUMNS, 'comparable', 'undoneTasks'];
}

/** Such as `scheduler.queue=fifo`. */
export function describeBaseline({ axes }: Pick<Sweep, 'axes'>, { axis, value }: Baseline): string {
  return `${axes[axis]?.path}=${labelOf(axes[axis]?.values[value])}`;
}

export function differenceRows(sweep: Sweep, baseline: Baseline, summary: PointSummary): CsvRow[] {
  const { point, differences, comparable, undoneTasks } = summary;
  const values = [...valuesAt(sweep.axes, point), describeBaseline(sweep, baseline)].map(valueCell);
  return Object.entries(differences ?? {}).map(([name, estimate]) => [
    ...values,
    name,
    ...estimateCells(estimate),
    String(comparable),
    undoneTasks,
  ]);
}
