import { counted } from '../../input/text/quantities.js';
import type { Axis } from '../sweep/axis.js';
import { placeOfRun } from '../sweep/grid.js';
import { shortLabel } from '../sweep/report-lines.js';
import { figureOf, type RowSource, type RunRow } from '../sweep/row.js';
import type { Sweep } from '../sweep/sweep.js';
import { describeNotDone, sumTasks } from '../sweep/task-tally.js';
import { UNDONE_COUNTS, type UndoneCount, UndoneWork } from '../sweep/undone-work.js';
import { type Goal, worseSign } from './goal.js';

/** Whether the goals say how much of this may be left undone. `tasksFailed>=0` does not, and `tasksDone>=90` does. */
function isBounded(count: UndoneCount, goals: readonly Goal[]): boolean {
  const bounds = (metric: string, sign: number): boolean =>
    goals.some((goal) => goal.metric === metric && (goal.operator === '==' || worseSign(goal) === sign));
  return bounds(count, 1) || bounds('tasksDone', -1);
}

/** Says which runs cannot count. Figures cover only the work that was done, so a run that does less can look better. */
export class RunJudge {
  private readonly undone: UndoneWork;
  private readonly unbounded: readonly UndoneCount[];

  constructor(
    private readonly sweep: Sweep,
    goals: readonly Goal[],
    private readonly rowOf: RowSource,
  ) {
    this.undone = new UndoneWork(sweep, rowOf);
    this.unbounded = UNDONE_COUNTS.filter((count) => !isBounded(count, goals));
  }

  undoneIn(row: RunRow): number {
    return this.undone.shortfallOf(row)?.tasks ?? 0;
  }

  /** Undefined if the run counts. */
  problemOf(row: RunRow): string | undefined {
    return this.badEnding(row) ?? this.shortfall(row) ?? this.lackOfTasks(row);
  }

  private count(row: RunRow, metric: string): number {
    return figureOf(this.sweep, row, metric) ?? 0;
  }

  private badEnding(row: RunRow): string | undefined {
    const { verdict, reason } = row;
    const allowsFailures = !this.unbounded.includes('tasksFailed');
    // This verdict ranks above "blocked" and "inconclusive", and would hide them.
    const isAllowed = verdict === 'tasks-failed' && allowsFailures && this.count(row, 'tasksUnfinished') === 0;
    if (verdict !== 'ok' && !isAllowed) {
      const notDone = describeNotDone(sumTasks(this.sweep, [row]));
      return verdict === 'unfit' ? reason : `${verdict}: ${reason}${notDone === '' ? '' : ` (${notDone})`}`;
    }
    const stranded = allowsFailures ? 0 : this.count(row, 'strandedTasks');
    return stranded > 0
      ? `${counted(stranded, 'task')} failed for want of a worker, its disk or a lost file`
      : undefined;
  }

  private shortfall(row: RunRow): string | undefined {
    const { tasks = 0, bestRun = row.run } = this.undone.shortfallOf(row) ?? {};
    if (tasks === 0) {
      return undefined;
    }
    const best = this.rowOf(bestRun);
    const excesses = this.unbounded.filter((count) => this.count(row, count) > this.count(best, count));
    if (excesses.length === 0) {
      return undefined;
    }
    const value = shortLabel((this.sweep.axes[0] as Axis).values[placeOfRun(this.sweep, bestRun).point]);
    const goals = excesses.map((count) => `--goal '${count}<=N'`).join(' ');
    return `it finishes ${counted(tasks, 'task')} fewer than ${value} does. To allow that, add ${goals}`;
  }

  private lackOfTasks(row: RunRow): string | undefined {
    if (figureOf(this.sweep, row, 'measuredTasks') === 0) {
      return 'no task that was submitted after the warm-up started';
    }
    const notDone = describeNotDone(sumTasks(this.sweep, [row]));
    return this.count(row, 'tasksDone') === 0 && notDone !== '' ? `it finishes no task (${notDone})` : undefined;
  }
}
