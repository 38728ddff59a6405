import type { TaskCounts } from '../../verdict/result.js';
import type { AxisNames } from './axis-title.js';
import { type Grid, placeOfRun } from './grid.js';
import type { RunRow } from './row.js';
import type { Shard } from './shard.js';
import type { PointSummary } from './summary.js';
import type { Sweep } from './sweep.js';
import { addTasks, sumTasks } from './task-tally.js';
import type { View } from './view.js';

export const SWEEP_FORMAT_VERSION = 1;

const MOST_EXAMPLES = 5;

interface UnexpectedRun extends Pick<RunRow, 'run' | 'verdict' | 'reason'> {
  readonly point: number;
  readonly seed: number;
  /** Null for a run with no result. */
  readonly tasks: TaskCounts | null;
}

interface RunCounts {
  readonly runs: number;
  readonly verdicts: Readonly<Record<string, number>>;
  /** Summed over the runs. Null if none has a result. */
  readonly tasks: TaskCounts | null;
  /** How many runs did not go as the scenario expects, and the first with each of a few reasons. */
  readonly unexpectedRuns: number;
  readonly unexpected: readonly UnexpectedRun[];
  /** Runs with a result but no wait to measure, as when the warm-up outlasts the arrivals. */
  readonly unmeasuredRuns: number;
}

/** What `sweep --json` and `merge --json` print. */
export interface SweepReport extends Grid, RunCounts {
  readonly formatVersion: number;
  readonly version: string;
  readonly id: string;
  readonly name: string;
  readonly shard: Shard;
  readonly view: View;
  /** Empty for one shard of several. */
  readonly points: readonly PointSummary[];
}

export function countRuns(sweep: Sweep, rows: Iterable<RunRow>): RunCounts {
  const verdicts: Record<string, number> = {};
  const unexpected: UnexpectedRun[] = [];
  let tasks: TaskCounts | null = null;
  let runs = 0;
  let unexpectedRuns = 0;
  let unmeasuredRuns = 0;
  const measuredColumn = sweep.metrics.indexOf('measuredTasks');
  for (const row of rows) {
    const { run, verdict, expected, reason, figures } = row;
    tasks = addTasks(sweep, tasks, row);
    runs += 1;
    unmeasuredRuns += figures[measuredColumn] === 0 ? 1 : 0;
    verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
    unexpectedRuns += expected ? 0 : 1;
    // Each way of ending gets an example, however late it comes.
    const hasRoom = unexpected.length < MOST_EXAMPLES || verdicts[verdict] === 1;
    if (!expected && hasRoom && !unexpected.some((example) => example.reason === reason)) {
      unexpected.push({ run, ...placeOfRun(sweep, run), verdict, reason, tasks: sumTasks(sweep, [row]) });
    }
  }
  return { runs, verdicts, tasks, unexpectedRuns, unexpected, unmeasuredRuns };
}

export interface NamedReport {
  readonly report: SweepReport;
  readonly names: AxisNames;
}
