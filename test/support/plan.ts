import { join } from 'node:path';
import { conclude } from '../../sim/experiments/plan/conclude.js';
import { Curve, smallestFirst } from '../../sim/experiments/plan/curve.js';
import { parseGoal } from '../../sim/experiments/plan/goal.js';
import { defineSweep } from '../../sim/experiments/sweep/node/define.js';
import { folderWith } from './cli.js';
import { axisOf, rowsOnThisThread } from './sweep.js';

/** Plans on this thread, with no baseline. */
export function planFor(document, vary, goals, { price = undefined, seeds = undefined } = {}) {
  const scenario = typeof document === 'string' ? document : join(folderWith(document), 's.json');
  const { sweep, logPoint } = defineSweep({ scenario, axes: [smallestFirst(axisOf(vary))], seeds });
  const rows = rowsOnThisThread(sweep);
  return conclude(
    new Curve(
      sweep,
      goals.map(parseGoal),
      () => ({ perWorkerHour: price }),
      (run) => rows[run],
    ),
    logPoint !== undefined,
    null,
  );
}
