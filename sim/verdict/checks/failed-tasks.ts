import type { TaskId } from '../../../src/protocol/ids.js';
import { resolveDependency } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { append, getOrCreate, takeAll } from '../../../src/support/maps.js';
import { counted, formatCount, formatDuration, listSome } from '../../input/text/quantities.js';
import { RecordKind } from '../../trace/record.js';
import type { DeclaredWork } from '../ledger/facts.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { Conditions } from './conditions.js';
import { nameTasks } from './finding.js';
import type { SiteLimits } from './site-limits.js';
import { siteLimitsOf } from './site-limits.js';

const TASKS_SHOWN = 4;

/** The reason given for a task that had been dispatched, and that the scheduler then cancelled of its own accord. */
export const CANCELLED_UNASKED = 'cancelled-unasked';

/** Finds the tasks that ended without their work done, though the workload did not ask for that. */
export class FailedTasksCheck {
  private readonly site: SiteLimits | undefined;
  private readonly cancelRequests: Set<TaskId> = new Set();

  constructor(
    private readonly ledger: Ledger,
    private readonly declared: DeclaredWork,
  ) {
    this.site = siteLimitsOf(ledger);
    ledger.trace.on(RecordKind.CancelRequested, ({ task }) => this.cancelRequests.add(task));
  }

  finding(): Finding | undefined {
    const failed = this.failedTasks();
    const expected = this.expectedAmong(failed);
    const unexpected = failed.filter((task) => !expected.has(task));
    return unexpected.length === 0 ? undefined : this.describe(unexpected, failed.length - unexpected.length);
  }

  /** A scheduler that cancels a task of its own accord has given it up just the same. */
  private failedTasks(): TaskId[] {
    const { tasks } = this.ledger;
    const failed: TaskId[] = [];
    for (let task = 0; task < tasks.count; task++) {
      const state = tasks.state(task);
      if (state === TaskState.FAILED || (state === TaskState.CANCELLED && !this.isCancelledByClient(task))) {
        failed.push(task);
      }
    }
    return failed;
  }

  private isCancelledByClient(task: TaskId): boolean {
    const { tasks, computations } = this.ledger;
    return tasks.state(task) === TaskState.CANCELLED && (this.cancelRequests.has(task) || computations.includes(task));
  }

  /** Those that must fail, and all that needed the success of one of them or of a cancelled task. */
  private expectedAmong(failed: readonly TaskId[]): Set<TaskId> {
    const conditions = new Conditions(this.ledger, true);
    const isUnneededHandler = (task: TaskId): boolean =>
      conditions.find(task, (condition, { on }) => condition === 'never' && on === 'failure') !== undefined;
    const expected = new Set(
      failed.filter((task) => this.mustFail(task) || isUnneededHandler(task) || this.isExpectedOfComputation(task)),
    );
    const groupsByParent = this.dependentGroups(failed.filter((task) => !expected.has(task)));
    for (const parent of groupsByParent.keys()) {
      if (this.isCancelledByClient(parent)) {
        expected.add(parent);
      }
    }
    for (const parent of expected) {
      for (const dependent of takeAll(groupsByParent, parent).flatMap((group) => group.splice(0))) {
        expected.add(dependent);
      }
    }
    return expected;
  }

  /** Tasks that wait for the same range share a group, so that an array after an array costs their sum. */
  private dependentGroups(dependents: readonly TaskId[]): Map<TaskId, TaskId[][]> {
    const groupsByRange = new Map<string, TaskId[]>();
    const groupsByParent = new Map<TaskId, TaskId[][]>();
    for (const task of dependents) {
      const spec = this.ledger.spec(task);
      for (const declared of spec.after.filter(({ on }) => on === 'success')) {
        const { first, count } = resolveDependency(task, spec, declared);
        const newGroup = (): TaskId[] => {
          const group: TaskId[] = [];
          for (let parent = first; parent < first + count; parent++) {
            if (this.ledger.tasks.state(parent) !== TaskState.DONE) {
              append(groupsByParent, parent, group);
            }
          }
          return group;
        };
        getOrCreate(groupsByRange, `${first} ${count}`, newGroup).push(task);
      }
    }
    return groupsByParent;
  }

  private mustFail(task: TaskId): boolean {
    const { workload, maxFailures } = this.declared;
    const { tasks } = this.ledger;
    if (workload.durationUs(task) > this.ledger.spec(task).limitUs || this.site?.endsTask(task, tasks.reason(task))) {
      return true;
    }
    // A user's scheduler has its own number of retries, which shows once a task has used them up.
    const failedRuns = tasks.failedRuns.get(task);
    const usedUpRetries = failedRuns > 0 && ['task-failed', 'none'].includes(tasks.reason(task));
    return workload.failingRuns(task) >= (usedUpRetries ? failedRuns : maxFailures + 1);
  }

  /** The client cancels a failed computation's other jobs, so only a cancel from outside accounts for the failure. */
  private isExpectedOfComputation(task: TaskId): boolean {
    const { computations, tasks } = this.ledger;
    const accountsForIt = (job: TaskId): boolean =>
      tasks.state(job) !== TaskState.DONE && (this.mustFail(job) || this.cancelRequests.has(job));
    return computations.jobsOf(task)?.some(accountsForIt) ?? false;
  }

  private describe(unexpected: readonly TaskId[], expectedCount: number): Finding {
    const { tasks, names } = this.ledger;
    const reasonOf = (task: TaskId): string =>
      tasks.state(task) === TaskState.CANCELLED && tasks.summary(task).attempts > 0
        ? CANCELLED_UNASKED
        : tasks.reason(task);
    const rankOf = (task: TaskId): number =>
      Number(reasonOf(task) === 'dependency-failed') - Number(reasonOf(task) === CANCELLED_UNASKED);
    const ordered = unexpected.toSorted((a, b) => rankOf(a) - rankOf(b) || tasks.endUs.get(a) - tasks.endUs.get(b));
    const reasons: Record<string, number> = {};
    for (const reason of ordered.map(reasonOf)) {
      reasons[reason] = (reasons[reason] ?? 0) + 1;
    }
    const named = nameTasks(this.ledger, ordered);
    const reason = reasonOf(ordered[0] as TaskId);
    const { state, endUs, attempts, worker } = tasks.summary(ordered[0] as TaskId);
    const past = attempts === 0 ? '' : `, after ${counted(attempts, 'attempt')}, last on ${names.host(worker)}`;
    const byReason = Object.entries(reasons).map(([name, count]) => `${formatCount(count)} ${name}`);
    return {
      kind: 'tasks-failed',
      message: `${counted(ordered.length, 'task')} failed that the workload does not make fail: ${listSome(named, TASKS_SHOWN, ordered.length)}.`,
      tasks: named,
      evidence: [
        `By reason: ${byReason.join(', ')}.`,
        `${named[0]} was counted ${TaskState[state]} (${reason}) at ${formatDuration(endUs)}${past}.`,
        ...(expectedCount === 0 ? [] : [`${counted(expectedCount, 'other task')} failed as the workload asks.`]),
      ],
      details: { count: ordered.length, reason, reasons },
    };
  }
}
