import type { TaskCounts } from '../../verdict/result.js';
import { pointCount, positionsAt, seedCount, strideOf, valuesAt } from './grid.js';
import type { RowSource } from './row.js';
import { type Estimate, Sample } from './statistics.js';
import type { Sweep } from './sweep.js';
import { addTasks } from './task-tally.js';
import { UNDONE_COUNTS, UndoneWork } from './undone-work.js';
import type { Baseline } from './view.js';

/** By metric. Null where no run gave a figure. */
type Estimates = Readonly<Record<string, Estimate | null>>;

export interface PointSummary {
  readonly point: number;
  /** By the paths of the axes. */
  readonly values: Readonly<Record<string, unknown>>;
  /** How many runs ended in each way. */
  readonly verdicts: Readonly<Record<string, number>>;
  /** Summed over the runs. Null if none has a result. */
  readonly tasks: TaskCounts | null;
  /** Those that another point finishes and this one does not, summed over the runs. */
  readonly undoneTasks: number;
  readonly metrics: Estimates;
  /** Of this point's figure less its baseline's, seed by seed. Null at a baseline, and if the sweep has none. */
  readonly differences: Estimates | null;
  /** False if it and its baseline leave unlike amounts undone. Only the counts of tasks then have differences. */
  readonly comparable: boolean;
}

/** These say how much was done, so they alone can be compared between points that did unlike amounts. */
const WORK_COUNTS: ReadonlySet<string> = new Set(['tasksTotal', 'tasksDone', 'strandedTasks', ...UNDONE_COUNTS]);

function baselineOf({ axes }: Sweep, baseline: Baseline | null, point: number): number {
  if (baseline === null) {
    return point;
  }
  const position = positionsAt(axes, point)[baseline.axis] as number;
  return point + (baseline.value - position) * strideOf(axes, baseline.axis);
}

function summarizePoint(
  sweep: Sweep,
  point: number,
  baselinePoint: number,
  rowOf: RowSource,
  undone: UndoneWork,
): PointSummary {
  const seeds = seedCount(sweep);
  const samples = sweep.metrics.map((name) => ({ name, own: new Sample(), paired: new Sample() }));
  const verdicts: Record<string, number> = {};
  let tasks: TaskCounts | null = null;
  let undoneTasks = 0;
  let comparable = true;
  for (let offset = 0; offset < seeds; offset++) {
    const row = rowOf(point * seeds + offset);
    const { verdict, figures } = row;
    const partnerRow = baselinePoint === point ? undefined : rowOf(baselinePoint * seeds + offset);
    const partners = partnerRow?.figures ?? [];
    const [shortfall, partnerShortfall] = [undone.shortfallOf(row), partnerRow && undone.shortfallOf(partnerRow)];
    tasks = addTasks(sweep, tasks, row);
    undoneTasks += shortfall?.tasks ?? 0;
    comparable &&=
      shortfall === undefined || partnerShortfall === undefined || shortfall.tasks === partnerShortfall.tasks;
    verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
    for (const [column, { own, paired }] of samples.entries()) {
      const [figure, partner] = [figures[column], partners[column]];
      if (typeof figure === 'number') {
        own.add(figure);
      }
      if (typeof figure === 'number' && typeof partner === 'number') {
        paired.add(figure - partner);
      }
    }
  }
  const differences = samples.map(({ name, paired }) => [
    name,
    comparable || WORK_COUNTS.has(name) ? paired.estimate() : null,
  ]);
  return {
    point,
    values: Object.fromEntries(valuesAt(sweep.axes, point).map((value, axis) => [sweep.axes[axis]?.path, value])),
    verdicts,
    tasks,
    undoneTasks,
    metrics: Object.fromEntries(samples.map(({ name, own }) => [name, own.estimate()])),
    differences: baselinePoint === point ? null : Object.fromEntries(differences),
    comparable,
  };
}

/** Takes the runs in a fixed order, so that the figures do not depend on which finished first. */
export function* summarize(sweep: Sweep, baseline: Baseline | null, rowOf: RowSource): Generator<PointSummary> {
  const undone = new UndoneWork(sweep, rowOf);
  for (let point = 0; point < pointCount(sweep.axes); point++) {
    yield summarizePoint(sweep, point, baselineOf(sweep, baseline, point), rowOf, undone);
  }
}

export function withOnly(metrics: readonly string[], summary: PointSummary): PointSummary {
  const pick = (all: Estimates): Estimates => Object.fromEntries(metrics.map((name) => [name, all[name] ?? null]));
  return { ...summary, metrics: pick(summary.metrics), differences: summary.differences && pick(summary.differences) };
}
