import { InputError } from '../../input/input-error.js';
import { counted, formatCount } from '../../input/text/quantities.js';
import type { SeedRange } from '../explore/explorer.js';
import { type Axis, labelOf } from './axis.js';
import { SWEEP_LIMITS } from './limits.js';

/**
 * A point is one combination of values, and a run is a point with a seed. Both are numbered from 0: the last axis
 * changes fastest among points, and the seed among runs.
 */
export interface Grid {
  readonly axes: readonly Axis[];
  readonly seeds: SeedRange;
}

export function pointCount(axes: readonly Axis[]): number {
  return axes.reduce((product, { values }) => product * values.length, 1);
}

export function seedCount({ seeds }: Pick<Grid, 'seeds'>): number {
  return seeds.last - seeds.first + 1;
}

export function runCount(grid: Grid): number {
  return pointCount(grid.axes) * seedCount(grid);
}

export function placeOfRun(grid: Grid, run: number): { point: number; seed: number } {
  return { point: Math.floor(run / seedCount(grid)), seed: grid.seeds.first + (run % seedCount(grid)) };
}

/** How far apart two points are that differ by one step on this axis. */
export function strideOf(axes: readonly Axis[], axis: number): number {
  return pointCount(axes.slice(axis + 1));
}

/** For each axis, which of its values the point has. */
export function positionsAt(axes: readonly Axis[], point: number): number[] {
  return axes.map(({ values }, axis) => Math.floor(point / strideOf(axes, axis)) % values.length);
}

export function valuesAt(axes: readonly Axis[], point: number): unknown[] {
  return positionsAt(axes, point).map((position, axis) => axes[axis]?.values[position]);
}

/** Such as `scheduler.queue=easy, cluster.workers.0.count=4`. */
export function describePoint(axes: readonly Axis[], point: number): string {
  return valuesAt(axes, point)
    .map((value, axis) => `${axes[axis]?.path}=${labelOf(value)}`)
    .join(', ');
}

export function checkSize(grid: Grid): void {
  const sizes = [
    [grid.axes.length, SWEEP_LIMITS.axes, 'axes'],
    [pointCount(grid.axes), SWEEP_LIMITS.points, 'points'],
    [runCount(grid), SWEEP_LIMITS.runs, 'runs'],
  ] as const;
  for (const [size, limit, plural] of sizes) {
    if (size > limit) {
      throw new InputError(
        `the sweep has ${counted(size, plural, plural)}, which is more than the limit of ${formatCount(limit)}`,
        'Use fewer values or seeds, or make several sweeps.',
      );
    }
  }
}
