import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import { type CriticalPath, PATH_PHASES, type PathRow } from '../charts/path-chart.js';
import { clampTo, type TimeWindow } from '../charts/time-axis.js';
import { awaitedRanges, type StoryWorkload } from '../explain/subject.js';

const MOST_ROWS = 30;

interface Stretch {
  readonly task: TaskId;
  readonly endUs: number;
}

/** Infinity for a task that never ended. */
function endOf(tasks: TaskLedger, task: TaskId): number {
  const endUs = tasks.endUs.get(task);
  return endUs === NONE ? Infinity : endUs;
}

/** Of the tasks in some ranges that ended by `limitUs`, the one that ended last. */
function latestIn(tasks: TaskLedger, ranges: readonly { first: number; count: number }[], limitUs: number): TaskId {
  let latest = NONE;
  for (const { first, count } of ranges) {
    for (let task = first; task < first + count; task++) {
      const endUs = endOf(tasks, task);
      if (endUs <= limitUs && tasks.submitUs.get(task) !== NONE && (latest === NONE || endUs > endOf(tasks, latest))) {
        latest = task;
      }
    }
  }
  return latest;
}

function chainTo(last: TaskId, tasks: TaskLedger, workload: StoryWorkload, window: TimeWindow): Stretch[] {
  const chain: Stretch[] = [];
  const seen = new Set<TaskId>();
  for (let task = last; task !== NONE && !seen.has(task); ) {
    seen.add(task);
    chain.push({ task, endUs: clampTo(window, endOf(tasks, task)) });
    task = latestIn(tasks, awaitedRanges(workload, task), endOf(tasks, task));
  }
  return chain.reverse();
}

/** Cuts the time from `startUs` to the task's end at its milestones. One that it never reached falls at the end. */
function phasesOf(tasks: TaskLedger, { task, endUs }: Stretch, startUs: number): number[] {
  const { eligibleUs, startUs: lastStartUs } = tasks.summary(task);
  const hasExited = lastStartUs !== NONE && tasks.processCounts.get(task) === 0;
  const exitUs = hasExited ? lastStartUs + tasks.ranUs.get(task) : NONE;
  let reachedUs = startUs;
  return [eligibleUs, tasks.firstStartUs.get(task), lastStartUs, exitUs, endUs].map((milestoneUs) => {
    const fromUs = reachedUs;
    reachedUs = milestoneUs === NONE ? endUs : clampTo({ startUs: fromUs, endUs }, milestoneUs);
    return reachedUs - fromUs;
  });
}

/** The chain of dependencies that held up the end of the run; or, if work is left, a task that never ended. */
export function criticalPath(
  tasks: TaskLedger,
  workload: StoryWorkload,
  featured: readonly string[],
  window: TimeWindow,
): CriticalPath | undefined {
  const stuck = featured
    .map((name) => workload.findTask(name))
    .find((task) => task !== undefined && endOf(tasks, task) === Infinity);
  const last = stuck ?? latestIn(tasks, [{ first: 0, count: tasks.count }], Infinity);
  if (last === NONE) {
    return undefined;
  }
  const chain = chainTo(last, tasks, workload, window);
  const rowTasks = Math.ceil(chain.length / MOST_ROWS);
  const rows: PathRow[] = [];
  let reachedUs = window.startUs;
  for (let first = 0; first < chain.length; first += rowTasks) {
    const stretches = chain.slice(first, first + rowTasks);
    const startUs = reachedUs;
    let phasesUs: number[] = PATH_PHASES.map(() => 0);
    for (const stretch of stretches) {
      const sumsUs = phasesUs;
      phasesUs = phasesOf(tasks, stretch, reachedUs).map((timeUs, phase) => timeUs + (sumsUs[phase] ?? 0));
      reachedUs = stretch.endUs;
    }
    rows.push({
      task: workload.taskName(stretches.at(-1)?.task ?? last),
      taskCount: stretches.length,
      startUs,
      phasesUs,
    });
  }
  return { rows, isFinished: endOf(tasks, last) !== Infinity };
}
