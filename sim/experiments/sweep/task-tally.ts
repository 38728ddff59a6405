import { counted, formatCount } from '../../input/text/quantities.js';
import type { TaskCounts } from '../../verdict/result.js';
import { figureOf, type RunRow } from './row.js';
import type { Sweep } from './sweep.js';

/** The counts of tasks, summed over some runs. Null if none of them has a result. */
export function sumTasks(sweep: Pick<Sweep, 'metrics'>, rows: Iterable<RunRow>): TaskCounts | null {
  let sums: TaskCounts | null = null;
  for (const row of rows) {
    sums = addTasks(sweep, sums, row);
  }
  return sums;
}

export function addTasks(sweep: Pick<Sweep, 'metrics'>, sums: TaskCounts | null, row: RunRow): TaskCounts | null {
  if (figureOf(sweep, row, 'tasksTotal') === null) {
    return sums;
  }
  const plus = (key: keyof TaskCounts, metric: string): number =>
    (sums?.[key] ?? 0) + (figureOf(sweep, row, metric) ?? 0);
  return {
    total: plus('total', 'tasksTotal'),
    done: plus('done', 'tasksDone'),
    failed: plus('failed', 'tasksFailed'),
    cancelled: plus('cancelled', 'tasksCancelled'),
    unfinished: plus('unfinished', 'tasksUnfinished'),
  };
}

/** Such as "3 failed, 90 cancelled". Empty if every task is done. */
export function describeNotDone(tasks: TaskCounts | null): string {
  return (['failed', 'cancelled', 'unfinished'] as const)
    .flatMap((key) => (tasks === null || tasks[key] === 0 ? [] : [`${formatCount(tasks[key])} ${key}`]))
    .join(', ');
}

/** To follow a verdict: "; of 100 tasks, 90 cancelled". Empty if every task is done. */
export function besideVerdict(tasks: TaskCounts | null): string {
  const notDone = describeNotDone(tasks);
  return tasks === null || notDone === '' ? '' : `; of ${counted(tasks.total, 'task')}, ${notDone}`;
}
