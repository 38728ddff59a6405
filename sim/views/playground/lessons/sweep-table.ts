import { labelOf } from '../../../experiments/sweep/axis.js';
import { positionsAt, strideOf } from '../../../experiments/sweep/grid.js';
import { metricTitle } from '../../../experiments/sweep/metric-title.js';
import { describeEstimate } from '../../../experiments/sweep/report-lines.js';
import { figureOf, METRIC_NAMES, type RunRow, rowOf } from '../../../experiments/sweep/row.js';
import { Sample } from '../../../experiments/sweep/statistics.js';
import { defaultView } from '../../../experiments/sweep/view.js';
import { formatNumber } from '../../../input/text/quantities.js';
import type { RunResult } from '../../../verdict/result.js';
import type { RunSpec } from '../catalog.js';
import type { Sweep } from './lesson.js';
import { runsOfSeed } from './seed-runs.js';

interface Table {
  readonly title: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export interface SweepTables {
  /** The means and, with several seeds, the differences that are paired by seed. */
  readonly summaries: readonly Table[];
  readonly bySeed: Table;
}

function estimateOf(figures: readonly (number | null)[], isSigned: boolean): string {
  const sample = new Sample();
  for (const figure of figures.filter((value) => value !== null)) {
    sample.add(figure);
  }
  return describeEstimate(sample.estimate(), isSigned);
}

function tally(rows: readonly RunRow[]): string {
  const verdicts = rows.map(({ verdict }) => verdict);
  return [...new Set(verdicts)].map((kind) => `${verdicts.filter((one) => one === kind).length} ${kind}`).join(', ');
}

/** Runs every combination under every seed, and gives the figures that `clustersim sweep` prints. */
export function runSweep(base: RunSpec, sweep: Sweep, run: (spec: RunSpec) => RunResult): SweepTables {
  const { axes, seeds, metrics } = sweep;
  const labels = runsOfSeed(base, sweep, 0).map(({ label }) => label);
  const bySeed = seeds.map((seed) => runsOfSeed(base, sweep, seed).map((spec) => rowOf(0, run(spec))));
  const rowsAt = (point: number): RunRow[] => bySeed.map((rows) => rows[point] as RunRow);
  const figure = (row: RunRow, metric: string): number | null => figureOf({ metrics: METRIC_NAMES }, row, metric);
  const figuresAt = (point: number, metric: string): (number | null)[] =>
    rowsAt(point).map((row) => figure(row, metric));
  const titles = metrics.map((metric) => metricTitle(metric, false));
  const summaries: Table[] = [
    {
      title: seeds.length === 1 ? 'Results' : `Means over ${seeds.length} seeds, each with its 95% interval`,
      header: ['Setting', ...titles, 'Verdicts'],
      rows: labels.map((label, point) => [
        label,
        ...metrics.map((metric) => estimateOf(figuresAt(point, metric), false)),
        tally(rowsAt(point)),
      ]),
    },
  ];
  const { baseline } = defaultView(axes);
  const doAllEnd = bySeed.flat().every((row) => figure(row, 'tasksUnfinished') === 0);
  if (baseline !== null && seeds.length > 1 && doAllEnd) {
    const rows = labels.flatMap((label, point) => {
      const partner = point - (positionsAt(axes, point)[baseline.axis] as number) * strideOf(axes, baseline.axis);
      const differences = metrics.map((metric) => {
        const partners = figuresAt(partner, metric);
        const paired = figuresAt(point, metric).map((own, seed) => {
          const other = partners[seed] ?? null;
          return own === null || other === null ? null : own - other;
        });
        return estimateOf(paired, true);
      });
      return partner === point ? [] : [[label, ...differences]];
    });
    const title = `Differences from ${labelOf(axes[baseline.axis]?.values[0])}, taken seed by seed`;
    summaries.push({ title, header: ['Setting', ...titles], rows });
  }
  const [first = ''] = metrics;
  const seedRows = bySeed.map((rows, position) => [
    String(seeds[position]),
    ...rows.map((row) => figure(row, first)).map((value) => (value === null ? '-' : formatNumber(value))),
  ]);
  return { summaries, bySeed: { title: `${titles[0]} under each seed`, header: ['Seed', ...labels], rows: seedRows } };
}
