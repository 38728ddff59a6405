import { labelOf } from '../../../experiments/sweep/axis.js';
import { pointCount, valuesAt } from '../../../experiments/sweep/grid.js';
import type { RunSpec } from '../catalog.js';
import type { Sweep } from './lesson.js';

/** One run for each combination of values. */
export function runsOfSeed(base: RunSpec, { axes }: Sweep, seed: number): RunSpec[] {
  return Array.from({ length: pointCount(axes) }, (_, point) => {
    const values = valuesAt(axes, point).map(labelOf);
    const label = axes.map(({ path }, axis) => `${path.split('.').at(-1)} ${values[axis]}`).join(', ');
    const set = [...(base.set ?? []), ...axes.map(({ path }, axis) => `${path}=${values[axis]}`)];
    return { ...base, label, seed, set };
  });
}
