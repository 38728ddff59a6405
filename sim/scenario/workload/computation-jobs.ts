import type { TaskId } from '../../../src/protocol/ids.js';
import type { ClientPlan } from './workload.js';

/** Which tasks stand for a batch client's computations, and which are their jobs. */
export class Computations {
  private readonly jobs: Map<TaskId, readonly TaskId[]> = new Map();
  private readonly plans: readonly ClientPlan[];

  constructor(plans: readonly ClientPlan[]) {
    this.plans = plans.filter(({ kind }) => kind === 'computations');
    for (const { task, steps } of plans.flatMap((plan) => (plan.kind === 'computations' ? plan.computations : []))) {
      this.jobs.set(
        task,
        steps.flatMap(({ first, count }) => Array.from({ length: count }, (_, index) => first + index)),
      );
    }
  }

  get size(): number {
    return this.jobs.size;
  }

  /** Whether the task is a computation, or a job of one. */
  includes(task: TaskId): boolean {
    return this.plans.some(({ first, taskCount }) => task >= first && task < first + taskCount);
  }

  /** Undefined for a task that is no computation. */
  jobsOf(task: TaskId): readonly TaskId[] | undefined {
    return this.jobs.size === 0 ? undefined : this.jobs.get(task);
  }
}
