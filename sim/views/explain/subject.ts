import type { TaskId } from '../../../src/protocol/ids.js';
import { resolveDependency } from '../../../src/protocol/task.js';
import type { Calendar } from '../../scenario/readers/job-log.js';
import type { Computation, Workload } from '../../scenario/workload/workload.js';
import { RECOVERY_MARK } from '../../trace/record.js';
import { calendarOf, historyOf, type LoggedWorkload, originOf, type TaskOrigin } from './task-facts.js';

/** Beyond this many, a story does not say which of the tasks that it waits for are unfinished. */
const MAX_PREREQUISITES = 100_000;

const RECOVERY_SUFFIX = new RegExp(`${RECOVERY_MARK}\\d+$`);

export type StoryWorkload = Pick<Workload, 'taskCount' | 'plans' | 'spec' | 'taskName' | 'fileName' | 'findTask'> &
  LoggedWorkload;

/** The task that a story is about, with what the trace does not say about it. */
export interface Subject {
  readonly task: string;
  readonly inputs: readonly string[];
  /** The tasks that it waits for. */
  readonly prerequisites: readonly string[];
  /** If so, its prerequisites are the tasks of its jobs. */
  readonly isComputation?: boolean;
  /** The computation, for a task of one of its jobs. */
  readonly partOf?: string | undefined;
  /** If so, the story has only what a real system's manager logged. */
  readonly isFromLog?: boolean;
  /** If so, the system may count tries without reporting them. */
  readonly isHosted?: boolean;
  /** For a job of an imported log. */
  readonly job?: { readonly origin: TaskOrigin; readonly calendar: Calendar | undefined } | undefined;
}

/** A computation's own task comes first, and those of its jobs follow without a gap. */
function computationAround({ plans }: StoryWorkload, task: TaskId): Computation | undefined {
  const plan = plans.find(({ first, taskCount }) => task >= first && task < first + taskCount);
  return plan?.kind === 'computations' ? plan.computations.findLast((candidate) => candidate.task <= task) : undefined;
}

/** The tasks that a task waits for. For a computation, they are the tasks of its jobs. */
export function awaitedRanges(
  workload: StoryWorkload,
  task: TaskId,
): readonly { readonly first: TaskId; readonly count: number }[] {
  const spec = workload.spec(task);
  const computation = computationAround(workload, task);
  return computation?.task === task
    ? computation.steps
    : spec.after.map((dependency) => resolveDependency(task, spec, dependency));
}

/** Undefined if the workload has neither this task nor, for a recovery task, its original. */
export function subjectIn(workload: StoryWorkload, task: string): Subject | undefined {
  const id = workload.findTask(task) ?? workload.findTask(task.replace(RECOVERY_SUFFIX, ''));
  if (id === undefined) {
    return undefined;
  }
  const spec = workload.spec(id);
  const computation = computationAround(workload, id);
  const isComputation = computation?.task === id;
  const ranges = awaitedRanges(workload, id);
  const isListable = ranges.reduce((total, range) => total + range.count, 0) <= MAX_PREREQUISITES;
  const prerequisites = (isListable ? ranges : []).flatMap(({ first, count }) =>
    Array.from({ length: count }, (_, offset) => workload.taskName(first + offset)),
  );
  return {
    task,
    inputs: spec.inputs.map((input) => workload.fileName(input.id)),
    prerequisites,
    isComputation,
    job: historyOf(workload, id) && { origin: originOf(workload, id), calendar: calendarOf(workload) },
    partOf: computation === undefined || isComputation ? undefined : workload.taskName(computation.task),
  };
}
