import type { TaskId } from '../../../src/protocol/ids.js';
import { type Dependency, resolveDependency } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import type { Ledger } from '../ledger/ledger.js';

type Condition = 'holds' | 'open' | 'never';

/** Judges tasks' dependencies from the ledger's states, apart from the manager's own bookkeeping. */
export class Conditions {
  /** A whole array shares its dependencies, and a settled one never changes. */
  private readonly settledRanges: Map<Dependency, Condition> = new Map();

  /** With `isOver`, no state will change again, so open ranges are remembered too. */
  constructor(
    private readonly ledger: Ledger,
    private readonly isOver: boolean,
  ) {}

  /** The first of the task's dependencies that is in this condition. */
  find(task: TaskId, isWanted: (condition: Condition, dependency: Dependency) => boolean): Dependency | undefined {
    const program = this.ledger.tasks.program(task);
    const spec = this.ledger.spec(program);
    for (const declared of spec.after) {
      const dependency = resolveDependency(program, spec, declared);
      if (isWanted(this.conditionOf(dependency), dependency)) {
        return dependency;
      }
    }
    return undefined;
  }

  private conditionOf(dependency: Dependency): Condition {
    const condition = this.settledRanges.get(dependency) ?? this.evaluate(dependency);
    if (dependency.count > 1 && (condition !== 'open' || this.isOver)) {
      this.settledRanges.set(dependency, condition);
    }
    return condition;
  }

  private evaluate({ first, count, on }: Dependency): Condition {
    let isAnyOpen = false;
    let isAnyUnsuccessful = false;
    for (let parent = first; parent < first + count; parent++) {
      const state = this.ledger.tasks.state(parent);
      isAnyOpen ||= !isFinal(state);
      isAnyUnsuccessful ||= isFinal(state) && state !== TaskState.DONE;
    }
    if (on === 'success' && isAnyUnsuccessful) {
      return 'never';
    }
    if (isAnyOpen) {
      return 'open';
    }
    return on === 'failure' && !isAnyUnsuccessful ? 'never' : 'holds';
  }
}
